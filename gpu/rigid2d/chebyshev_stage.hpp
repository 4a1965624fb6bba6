#pragma once

// The Chebyshev pass on one query, of any shapes. Bodies that are apart first touch where a vertex of one
// reaches a face or a corner of the other. Hierarchies find the features that may, span by span.

#include "gpu/rigid2d/arrays.hpp"
#include "gpu/rigid2d/chebyshev.hpp"
#include "gpu/rigid2d/placed_shape.hpp"

namespace osculate::detail::device {

class FirstTouch {
 public:
  /// `column` has been through `prepare`.
  OSCULATE_PORTABLE FirstTouch(const Column& column, const PlacedShape& a, const PlacedShape& b,
                               double separation)
      : column_(column), a_(a), b_(b), separation_(separation) {}

  /// Whether every piece of one body is proved to be apart from every piece of the other.
  OSCULATE_PORTABLE bool starts_apart() {
    const double start = column_[row::start];
    const SpanBounds span(column_, start, start);
    limit_ = out_of_reach;
    return walk(
        Tree::solid, start,
        [&](const ConvexSet& a, const ConvexSet& b, double t) {
          return work_.spend(a.count + b.count) && are_apart(span, as_set_pair(a, b, separation_), t) ? limit_
                                                                                                      : t;
        },
        [](const Pair&, const ConvexSet&, const ConvexSet&) { return false; });
  }

  /// Searches on from a time at which the bodies are apart.
  OSCULATE_PORTABLE Verdict search(double from) {
    const double end = column_[row::end];
    const double tolerance = column_[row::tolerance];
    while (from < end) {
      const double to = minimum(from + 1 / (size_of(get_vector(column_, row::spin)) + 1e-60), end);
      const SpanBounds span(column_, from, to);
      // A hit just before the span's end needs its rivals ruled out a little beyond.
      limit_ = minimum(to + tolerance, end);

      hit_ = {RootResult::Kind::clear, out_of_reach, out_of_reach};
      rival_from_ = out_of_reach;
      if (!(tolerance < to - from || to == end) || !search_span(span, from))
        return verdict_at(from, Outcome::undecided);
      // Every other feature is clear up to the limit, which has only fallen.
      const bool unrivalled = hit_.hi <= limit_ && hit_.hi < rival_from_;
      if (unrivalled && column_[row::start] < hit_.lo) return describe();
      const double clear_until = minimum(hit_.lo, rival_from_);
      if (clear_until <= to) return verdict_at(clear_until, Outcome::undecided);
      from = to;
    }
    return verdict_at(end, Outcome::miss);
  }

 private:
  /// A node of each body. They are apart up to `from`.
  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
    double from;
  };

  /// More than the depths of two balanced trees of the largest shapes.
  static constexpr int most_pairs = 48;

  OSCULATE_PORTABLE const PlacedShape& shape(int body) const { return body == 0 ? a_ : b_; }

  /// Goes through the pairs of nodes that may touch before the limit. `clear_until` gives a time up to which
  /// two sets stay apart, and `visit` is called for two leaves. False if that returned false, or the
  /// allowed work ran out.
  template <class Clear, class Visit>
  OSCULATE_PORTABLE bool walk(Tree tree, double from, Clear clear_until, Visit visit) {
    for (std::uint32_t i = 0; i < a_.root_count(tree); ++i) {
      for (std::uint32_t j = 0; j < b_.root_count(tree); ++j) {
        if (!walk_below(tree, {a_.root(tree, i), b_.root(tree, j), from}, clear_until, visit)) return false;
      }
    }
    return true;
  }

  /// Of two children, the one that may touch sooner goes first, so that the limit falls early.
  template <class Clear, class Visit>
  OSCULATE_PORTABLE bool walk_below(Tree tree, Pair roots, Clear clear_until, Visit visit) {
    const auto advanced = [&](std::uint32_t a, std::uint32_t b, double from) {
      return Pair{a, b, clear_until(a_.bound(tree, a), b_.bound(tree, b), from)};
    };
    Pair stack[most_pairs];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
    stack[0] = advanced(roots.a, roots.b, roots.from);
    for (int size = 1; size > 0;) {
      if (size == most_pairs || !work_.spend(1)) return false;
      const Pair pair = stack[--size];
      if (pair.from >= limit_) continue;
      const ConvexSet a = a_.bound(tree, pair.a);
      const ConvexSet b = b_.bound(tree, pair.b);
      if (a_.is_leaf(pair.a) && b_.is_leaf(pair.b)) {
        if (!visit(pair, a, b)) return false;
        continue;
      }
      const bool split_a = b_.is_leaf(pair.b) || (!a_.is_leaf(pair.a) && extent(a) > extent(b));
      const auto child = [&](std::uint32_t k) {
        return advanced(split_a ? a_.item(pair.a) + k : pair.a, split_a ? pair.b : b_.item(pair.b) + k,
                        pair.from);
      };
      const Pair one = child(0);
      const Pair other = child(1);
      stack[size++] = one.from < other.from ? other : one;
      stack[size++] = one.from < other.from ? one : other;
    }
    return true;
  }

  OSCULATE_PORTABLE static double extent(const ConvexSet& set) {
    return size_of(set.second - set.first) + 2 * set.radius;
  }

  OSCULATE_PORTABLE bool search_span(const SpanBounds& span, double from) {
    return walk(
        Tree::outline, from,
        [&](const ConvexSet& a, const ConvexSet& b, double t) {
          return apart_until(span, as_set_pair(a, b, separation_), t, limit_);
        },
        [&](const Pair& pair, const ConvexSet& a, const ConvexSet& b) {
          try_faces(span, pair, a, b);
          return true;
        });
  }

  /// Each vertex starts one face of the outline, so a pair of faces has one vertex of each to try.
  OSCULATE_PORTABLE void try_faces(const SpanBounds& span, const Pair& pair, const ConvexSet& a,
                                   const ConvexSet& b) {
    const double clearance = a.radius + b.radius + separation_;
    bool both_points = true;
    for (int owner = 0; owner < 2; ++owner) {
      const ConvexSet& own = owner == 0 ? a : b;
      const ConvexSet& other = owner == 0 ? b : a;
      const std::uint32_t corners =
          shape(owner).piece_of(shape(owner).item(owner == 0 ? pair.a : pair.b)).count;
      if (corners == 1 && !own.half_plane) continue;
      both_points = false;
      if (other.half_plane) continue;
      const Vector normal{own.corners[0].normal_x, own.corners[0].normal_y};
      try_gap(span, pair,
              {owner, other.first, own.first, clearance, false, normal, own.half_plane ? -out_of_reach : 0,
               own.half_plane ? out_of_reach : cross(normal, own.second - own.first),
               corners == 2 && clearance == 0});
    }
    // Sharp corners meet at the end of a face, unless there is none.
    if ((clearance > 0 || both_points) && !a.half_plane && !b.half_plane)
      try_gap(span, pair, {0, b.first, a.first, clearance});
  }

  /// Keeps the earliest hit, and the earliest time after which any other feature may touch.
  OSCULATE_PORTABLE void try_gap(const SpanBounds& span, const Pair& pair, const FeatureGap& gap) {
    const RootResult result = first_root(span, gap, pair.from, limit_, work_);
    if (result.kind == RootResult::Kind::clear) return;
    const bool leads = result.kind == RootResult::Kind::hit && result.lo < hit_.lo;
    rival_from_ = minimum(rival_from_, leads ? hit_.lo : result.lo);
    if (leads) {
      hit_ = result;
      gap_ = gap;
      face_ = shape(gap.owner).item(gap.owner == 0 ? pair.a : pair.b);
      vertex_ = shape(1 - gap.owner).item(gap.owner == 0 ? pair.b : pair.a);
    }

    limit_ = minimum(limit_, minimum(hit_.hi, rival_from_));
  }

  /// The vertex's place is from its body's centre of rotation.
  OSCULATE_PORTABLE Verdict describe() const {
    const RelativePose pose = relative_pose_at(column_, gap_.owner, hit_.root);
    const Vector way = pose.place(gap_.vertex) - gap_.from;
    const Vector normal =
        rotated(gap_.at_corner ? 1 / square_root(dot(way, way)) * way : gap_.normal, pose.own_turn);
    const Vector arm = rotated(rotated(gap_.vertex, pose.turn), pose.own_turn);
    const auto path = [&](int which) {
      return pick(gap_.owner == 0, get_vector(column_, row::paths + 6 + which),
                  get_vector(column_, row::paths + which));
    };
    const double back = shape(1 - gap_.owner).piece_of(vertex_).radius + separation_ / 2;
    const Vector point = path(0) + hit_.root * (path(2) + hit_.root / 2 * path(4)) + arm - back * normal;
    const double sign = gap_.owner == 0 ? 1 : -1;
    Verdict hit = verdict_at(hit_.lo, Outcome::hit);
    hit.hi = hit_.hi;
    hit.normal = {sign * normal.x, sign * normal.y};
    hit.contact_count = 1;
    set_contact(hit.contacts[0], {point.x, point.y}, gap_.owner,
                {static_cast<int>(face_), !gap_.at_corner, cross(gap_.normal, way)},
                {static_cast<int>(vertex_), false, 0});
    return hit;
  }

  const Column& column_;
  PlacedShape a_;
  PlacedShape b_;
  double separation_;
  WorkLimit work_;
  double limit_ = 0;       ///< No time after this can hold the first touch.
  double rival_from_ = 0;  ///< Every feature but that of `hit_` is proved clear up to this time.
  RootResult hit_{};
  FeatureGap gap_{};
  std::uint32_t face_ = 0;
  std::uint32_t vertex_ = 0;
};

/// @pre The filter left the query for this stage.
OSCULATE_PORTABLE void run_item(RigidChebyshev /*kernel*/, const RigidJob& job, std::uint32_t i) {
  const auto [index, a, b] = read_question(job, i);
  const ShapeRecord& shape_a = job.shapes[a.shape];
  const ShapeRecord& shape_b = job.shapes[b.shape];
  // Bodies that never touch are a miss whatever the slop. If they do, the slop is the CPU's business.
  Request request = load_request(job, i);
  const bool has_slop = request.slop > 0;
  request.slop = 0;
  const Task task = task_of(shape_a.hull, shape_b.hull, a.motion, b.motion, request);

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array's members are host functions
  double rows[row::total] = {};
  const Column column{rows, 1};
  HullPair pair;
  fill(task, column, pair);
  prepare(column);
  skip_by_circles(column);
  if (column[row::flag] == flag::missed) return write_device_miss(job, i, task.end, Stage::filter);
  if (column[row::flag] == flag::gave_up)
    return write_progress(job.results, i, Progress::undecided, task.start);

  FirstTouch touch(column, {shape_a, a.motion.centre}, {shape_b, b.motion.centre}, request.separation);
  const double from = maximum(job.results.t_safe[i], column[row::time]);
  if (from == task.start && !touch.starts_apart())
    return write_progress(job.results, i, Progress::undecided, task.start);
  const Verdict verdict = touch.search(from);
  if (verdict.outcome == Outcome::miss) return write_device_miss(job, i, task.end, Stage::spectral);
  if (verdict.outcome != Outcome::hit || has_slop)
    return write_progress(job.results, i, Progress::undecided, verdict.lo);
  write_found(job, i, verdict, Stage::spectral);
}

}  // namespace osculate::detail::device
