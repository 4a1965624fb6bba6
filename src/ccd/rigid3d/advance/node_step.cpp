#include "ccd/rigid3d/advance/node_step.hpp"

#include "ccd/rigid3d/advance/hill_climbing.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// Beyond this many vertices, climbing along the edges is faster than reading them all.
constexpr std::size_t most_read = 48;

/// A vertex of each set, in the frame of a.
struct Chord {
  Vec3 on_b;
  Vec3 across;  ///< From the vertex of a.
};

/// The simplex of GJK. It only proposes an axis, so nothing here needs a proof.
struct Chords {
  std::array<Chord, 3> chords;
  int count;
  Vec3 direction;  ///< Of its nearest point. It comes from cross products, so it is accurate at any distance.
  double square;   ///< Of its distance.
};

/// The simplex, among those that `newest` makes with up to two chords of `last`, that is nearest the origin.
Chords nearest_chords(const Chords& last, const Chord& newest) {
  const Vec3 p = newest.across;
  Chords best{{newest}, 1, p, dot(p, p)};
  for (int i = 0; i < last.count; ++i) {
    const Vec3 q = last.chords[i].across;
    const Vec3 edge = q - p;
    const Vec3 moment = cross(p, edge);
    if (dot(p, edge) < 0 && dot(q, edge) > 0) {
      const double square = dot(moment, moment) / dot(edge, edge);
      if (square <= best.square) best = {{newest, last.chords[i]}, 2, cross(edge, moment), square};
    }
    for (int j = 0; j < i; ++j) {
      const Vec3 r = last.chords[j].across;
      const Vec3 normal = cross(edge, r - p);
      if (!(dot(normal, moment) > 0 && dot(normal, cross(r, p - r)) > 0 && dot(normal, cross(q, r - q)) > 0))
        continue;
      const double height = dot(normal, p);
      const double square = height * height / dot(normal, normal);
      if (square <= best.square)
        best = {{newest, last.chords[i], last.chords[j]}, 3, height < 0 ? -normal : normal, square};
    }
  }
  return best;
}

/// Runs GJK, and leaves a direction of unit length.
Chords find_axis(const RelativePose& pose, NodeHull& a, NodeHull& b, double clearance, double error) {
  const auto lowest_of_b = [&](Vec3 n) { return pose.placed(b.top(-pose.turn.turned_back(n))); };
  if (a.part != nullptr && a.part->half_space) {
    const Vec3 normal = a.part->faces[0].normal;
    return {{Chord{lowest_of_b(normal), {}}}, 1, normal, 0};
  }
  constexpr int most_iterations = 48;
  Chords simplex{{}, 0, unit(pose.placed(b.middle) - a.middle), infinity};
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Vec3 on_b = lowest_of_b(simplex.direction);
    const Chord newest{on_b, on_b - a.top(simplex.direction)};
    const double distance = std::sqrt(simplex.square);
    if (iteration > 0 &&
        distance - dot(simplex.direction, newest.across) <= (std::abs(distance - clearance) + error) / 64)
      break;
    const Chords next = nearest_chords(simplex, newest);
    if (!(next.square < simplex.square)) break;
    simplex = next;
    simplex.direction = unit(simplex.direction);
  }
  return simplex;
}

/// The velocity of the axis's tip with which it stays normal to the simplex, to first order.
Vec3 swing_of(const Chords& simplex, Vec3 spin) {
  if (simplex.count < 2) return {};
  const Vec3 n = simplex.direction;
  const auto& [p, q, r] = simplex.chords;
  const Vec3 tilt = cross(spin, n);
  const Vec3 first = q.across - p.across;
  const Vec3 second = simplex.count == 3 ? r.across - p.across : cross(n, first);
  const double along_second = simplex.count == 3 ? dot(tilt, r.on_b - p.on_b) : 0;
  const Vec3 swing =
      1 / dot(n, cross(first, second)) * cross(dot(tilt, q.on_b - p.on_b) * second - along_second * first, n);
  return taxicab(swing) < largest_input ? swing : Vec3{};
}

/// The gap along the axis n + h m, at the time h after a pose.
class AxisGap {
 public:
  AxisGap(const RelativePath& path, const RelativePose& pose, NodeHull& a, NodeHull& b, double level)
      : path_(path),
        pose_(pose),
        a_(a),
        b_(b),
        clearance_(a.radius + b.radius + path.separation + level),
        simplex_(find_axis(pose, a, b, clearance_, path.error)),
        gap_(least_of_b(axis()) - a.height(axis()) - clearance_) {}

  [[nodiscard]] Vec3 axis() const { return simplex_.direction; }
  [[nodiscard]] double gap() const { return gap_; }
  [[nodiscard]] Vec3 following_swing() const { return swing_of(simplex_, pose_.spin); }
  /// An estimate of the speed at which the gap falls.
  [[nodiscard]] double closing(Vec3 swing) const {
    const Chord& chord = simplex_.chords[0];
    return -dot(swing, chord.across) - dot(axis(), pose_.velocity_at(chord.on_b));
  }

  /// For how long, up to `left`, the gap is proved to be positive. Nothing if it is not even at the pose.
  [[nodiscard]] std::optional<double> time_apart(Vec3 swing, double left) const {
    const double first = gap_ - path_.error;
    if (!(first > 0)) return std::nullopt;
    const double rate = inflated(length(swing));
    double h = left;
    if (const double fastest = std::max(rate, path_.relative_rate); fastest * h > 1) h = 1 / fastest;
    if (const double speed = closing(swing); speed * h > 1.1 * gap_) h = 1.1 * gap_ / speed;

    const Vec3 n = axis();
    const Vec3 moved = n + h * swing;
    // A box may hold pieces with larger radii than its own.
    const double widest = clearance_ + path_.bodies[0].shape->rounding() + path_.bodies[1].shape->rounding();
    const double last = least_of_b(moved + h * cross(n, pose_.spin)) + h * dot(n, pose_.velocity_at({})) -
                        a_.height(moved) - clearance_ - widest * h * std::abs(dot(n, swing)) -
                        2 * (path_.error + h * path_.speed_error);
    const double speed =
        length(pose_.velocity) + path_.relative_rate * path_.bodies[1].arm + path_.speed_error;
    const double bend = inflated(
        h * h *
        (rate * speed + ((1 + rate * h) * path_.acceleration_near(pose_, h) + widest * rate * rate) / 2));

    // The bound is first + slope s - bend s² for s up to 1. That is concave, so its ends decide its sign.
    if (last > bend) return h;
    const double slope = last - first;
    const double root = std::sqrt(slope * slope + 4 * bend * first);
    const double s =
        std::min(slope < 0 ? 2 * first / (root - slope) : (root + slope) / (2 * bend), 1.0) * (1 - 0x1p-30);
    return first + s * (slope - s * bend) > 0 ? std::max(s * h - path_.tolerance / 4, 0.0) : 0;
  }

 private:
  [[nodiscard]] double least_of_b(Vec3 direction) const {
    return dot(direction, pose_.offset) - b_.height(-pose_.turn.turned_back(direction));
  }

  const RelativePath& path_;
  const RelativePose& pose_;
  const NodeHull& a_;
  const NodeHull& b_;
  double clearance_;
  Chords simplex_;
  double gap_;
};

}  // namespace

NodeHull::NodeHull(const ShapeData& shape, const BoxNode& node)
    : radius(shape.least_rounding()), middle(node.centre) {
  if (node.is_leaf == 0) {
    const Axes edges{node.half.x * node.axis(0), node.half.y * node.axis(1), node.half.z * node.axis(2)};
    const auto side = [this](std::size_t bit) { return (count_ & bit) != 0 ? 1.0 : -1.0; };
    for (; count_ < corners_.size(); ++count_)
      corners_[count_] = node.centre + edges.turned({side(1), side(2), side(4)});
  } else if (node.index < shape.convex_pieces().size()) {
    part = &shape.convex_pieces()[node.index];
    radius = part->radius;
  } else {
    shape.visit_vertices(node.index, [this](Vec3 vertex, double rounding) {
      corners_[count_++] = vertex;
      radius = rounding;
    });
  }
}

Vec3 NodeHull::top(Vec3 direction) {
  const std::span<const Vec3> all = vertices();
  if (all.size() > most_read) return all[last_top_ = climb(*part, direction, last_top_)];
  const Vec3* best = all.data();
  double highest = dot(direction, *best);
  for (const Vec3& vertex : all.subspan(1)) {
    const double own = dot(direction, vertex);
    best = own > highest ? &vertex : best;
    highest = std::max(highest, own);
  }
  return *best;
}

double NodeHull::height(Vec3 direction) const {
  if (part != nullptr && part->half_space) return part->faces[0].offset;
  if (part != nullptr && part->vertices.size() > most_read) return climb_to_top(*part, direction, last_top_);
  double highest = -infinity;
  for (const Vec3 vertex : vertices()) highest = std::max(highest, dot(direction, vertex));
  return highest;
}

NodeStep step_nodes(const RelativePath& path, const RelativePose& pose, NodeHull& a, NodeHull& b, double end,
                    double level) {
  const AxisGap gap(path, pose, a, b, level);
  NodeStep step{.until = pose.t, .is_clear = false, .is_near = false, .gap = gap.gap(), .axis = gap.axis()};
  const double left = end - pose.t;
  std::optional<double> time = gap.time_apart({}, left);
  if (time != left) {
    // A fixed axis converges only linearly on a face that turns.
    const Vec3 swing = gap.following_swing();
    step.is_near = gap.gap() + 2 * path.error < 0.8 * path.tolerance * gap.closing(swing);
    if (swing != Vec3{}) time = std::max(time, gap.time_apart(swing, left));
  }
  step.is_clear = time == left;
  step.until = std::min(pose.t + time.value_or(0), end);
  return step;
}

}  // namespace osculate::detail::rigid3d
