#include "ccd/rigid2d/candidates/candidate_search.hpp"

#include "ccd/rigid2d/gap/proximity.hpp"
#include "numeric/rounding.hpp"
#include "roots/chebyshev/isolate.hpp"
#include "roots/exact/exp_poly_roots.hpp"

namespace osculate::detail {
namespace {

using Kind = FeaturePair::Kind;

// How cells are split affects only the cost. In local time, a window is between 1/2 and 1 long.
constexpr double shortest_node_span = 0x1p-40;
constexpr double shortest_straight_span = 0x1p-6;
constexpr std::size_t work_before_skipping = 2000;
/// Estimates of the memory of a candidate, and of the function that defines it.
constexpr std::size_t candidate_bytes = sizeof(Instant) + 128;
constexpr std::size_t function_bytes = 3000;

bool may_be_zero(Interval x) { return !(x.lo > 0 || x.hi < 0); }

}  // namespace

CandidateSearch::CandidateSearch(BodyPair& bodies, Instant start, Interval span, TraceRecorder* recorder,
                                 First sought)
    : bodies_(bodies),
      recorder_(recorder),
      found_(std::move(start), bodies.budget()),
      depth_(bodies.allowed_depth().enclosure().hi),
      end_(span.hi),
      searched_until_(span.lo),
      no_candidate_before_(span.lo),
      next_skip_(bodies.budget().spent() + work_before_skipping),
      lines_(bodies, sought) {
  // With a slop the seams are searched too, because a seam can set a piece's depth, though never its
  // distance.
  std::array<std::vector<std::uint32_t>, 2> roots;
  for (const int body : {0, 1}) {
    const ConvexPieces& shape = bodies.shape(body);
    roots[body] = shape.outline_roots;
    if (depth_ > 0) roots[body].insert(roots[body].end(), shape.seam_roots.begin(), shape.seam_roots.end());
  }
  for (const std::uint32_t a : roots[0]) {
    for (const std::uint32_t b : roots[1]) cells_.push({{a, b}, span});
  }
}

Instant* CandidateSearch::next() {
  const auto is_wanted = [this](Interval bracket, NodePair leaves) {
    return bracket.hi >= no_candidate_before_ && std::min(bracket.hi, end_) > lines_.separated_until(leaves);
  };
  Instant* first = nullptr;
  while (first == nullptr) {
    while (!cells_.empty() && (found_.empty() || cells_.top().span.lo <= found_.first_bracket().hi)) {
      note_progress();
      if (bodies_.budget().spent() > next_skip_) skip_ahead();
      Cell cell = cells_.top();
      cells_.pop();
      if (cell.span.lo >= no_candidate_before_) {
        examine(cell);
      } else if (cell.span.hi >= no_candidate_before_) {
        cell.span.lo = no_candidate_before_;
        cells_.push(cell);
      }
    }
    if (found_.empty()) return nullptr;
    note_progress();
    first = found_.take_earliest(is_wanted);
  }
  seeking_first_ = false;
  note_memory();
  return first;
}

double CandidateSearch::earliest_left() const {
  return std::min(cells_.empty() ? infinity : cells_.top().span.lo,
                  found_.empty() ? infinity : found_.first_bracket().lo);
}

void CandidateSearch::note_progress() {
  searched_until_ = earliest_left();
  note_memory();
}

// While a queue grows it holds both its old and its new array, so the cells count twice.
void CandidateSearch::note_memory() const {
  bodies_.budget().hold(BudgetMeter::Store::search, 2 * sizeof(Cell) * cells_.size() + found_.bytes());
}

// Conservative advancement, in or out of contact. Outlines that are deep in each other cross all the time, to
// no effect. But the gap changes no faster than the bodies move, so one measurement of it clears a span of
// time. Each measurement must be earned by ordinary work, which bounds its share of the cost.
void CandidateSearch::skip_ahead() {
  const std::size_t before = bodies_.budget().spent();
  const double now = std::max(no_candidate_before_, earliest_left());
  // The distance between two large outlines is expensive to measure, and the traversal of their hierarchies
  // already exploits it. So for those, only an overlap is measured.
  const bool large = depth_ == 0 && bodies_.shape(0).pieces.size() * bodies_.shape(1).pieces.size() > 1000;
  const std::vector<PairGap> nearest =
      nearest_pairs(bodies_, bodies_.motion_bounds({now, now}), large ? 0 : infinity);
  const Interval gap = nearest.empty() ? Interval{0, infinity} : nearest.front().value;
  const double clear = std::max(gap.lo, -gap.hi);
  const double quiet = below(
      now + clear / inflated(bodies_.motion_bounds({now, std::max(now, end_)}).speed() + underflow_pad));
  if (clear > 0 && quiet > now) no_candidate_before_ = std::min(quiet, 8.0);
  const std::size_t cost = bodies_.budget().spent() - before;
  const bool helped = (gap.hi < 0 || depth_ > 0) && quiet > now + (end_ - now) / 1024;
  next_skip_ = bodies_.budget().spent() + std::max(work_before_skipping, helped ? cost / 4 : 8 * cost);
}

void CandidateSearch::examine(Cell cell) {
  bodies_.budget().spend(1);
  const Node& a = bodies_.shape(0).nodes[cell.node[0]];
  const Node& b = bodies_.shape(1).nodes[cell.node[1]];
  if (is_separated(cell, a.leaf && b.leaf)) return;
  const MotionBounds motion_bounds = bodies_.motion_bounds(cell.span);
  // The distance between two features that touch is the absolute value of their clearance.
  const double reach = std::max(bodies_.max_clearance(a, b), depth_);
  if (least_distance(a, b, motion_bounds) > reach) return;
  if (motion_bounds.spin() > 1 &&
      (try_disc(cell, 0, motion_bounds, reach) || try_disc(cell, 1, motion_bounds, reach)))
    return;
  // The time well after the best candidate so far may never be needed, so split it off.
  if (seeking_first_ && !found_.empty() && found_.first_bracket().hi < middle(cell.span) &&
      radius(cell.span) > 0x1p-20 && cells_.size() > 64) {
    return split_time(cell);
  }
  if (a.leaf && b.leaf) return examine_faces(cell, a, b, motion_bounds);

  const int owner = owner_of(a, b);
  const Node& own = owner == 0 ? a : b;
  const Capsule& other = owner == 0 ? b.bound : a.bound;
  double travel = std::max(motion_bounds.travel(owner, other.from), motion_bounds.travel(owner, other.to));
  if (own.half_plane) {
    const Vec2 outward = -perpendicular(own.direction);
    const Interval from = motion_bounds.along(owner, outward, other.from);
    const Interval to = motion_bounds.along(owner, outward, other.to);
    if (std::max(from.hi, to.hi) - dot(outward, own.bound.from) < -inflated(other.thickness + depth_)) return;
    travel = std::max(radius(from), radius(to));  // Motion along a half-plane's line changes nothing.
  }
  const int split = larger_of(a, b);
  const Node& larger = split == 0 ? a : b;
  const double size = std::max({larger.size(), own.size() / 4, reach / 16, 4 * motion_bounds.error()});
  if (radius(cell.span) > shortest_node_span &&
      (travel > size || (travel > std::max(reach / 16, 4 * motion_bounds.error()) &&
                         slide_past_sideways(cell, split, motion_bounds, reach)))) {
    return split_time(cell);
  }
  split_node(cell, split);
}

bool CandidateSearch::is_separated(Cell cell, bool leaves) {
  if (leaves) {
    // No cell or candidate that is left is before this time.
    const double now = std::min(cell.span.lo, found_.empty() ? infinity : found_.first_bracket().lo);
    lines_.consider({bodies_.shape(0).nodes[cell.node[0]].item, bodies_.shape(1).nodes[cell.node[1]].item},
                    {now, end_});
  }
  const double until = lines_.separated_until(cell.node);
  if (cell.span.lo < until && until < cell.span.hi)
    cells_.push({cell.node, {until, cell.span.hi}, cell.level});
  return cell.span.lo < until || cell.span.hi <= until;
}

// The teeth of a fine gear are long and close together, so a node over some of them hardly shrinks when it is
// split: its children lie side by side. If two such nodes move sideways past each other within a span, every
// tooth of one is paired with every tooth of the other. Motion along the teeth does no such harm. Time is
// split only to find when the nodes meet, and hardly at all if they have few leaves.
bool CandidateSearch::slide_past_sideways(Cell cell, int body, const MotionBounds& motion_bounds,
                                          double reach) const {
  std::array<Vec2, 2> across;
  double pitch = 0;
  double finest = 1;
  for (const int i : {0, 1}) {
    const Hierarchy& nodes = bodies_.shape(i).nodes;
    const Node& node = nodes[cell.node[i]];
    if (node.leaf || node.bound.thickness > node.length / 4) return false;
    const Capsule& first = nodes[node.item].bound;
    const Capsule& second = nodes[node.item + 1].bound;
    across[i] = 0.5 * (second.from + second.to) - 0.5 * (first.from + first.to);
    if (length(across[i]) > node.length / 4) return false;
    pitch = std::max({pitch, length(across[i]), node.bound.thickness});
    finest /= node.leaf_count;
  }
  const Node& a = bodies_.shape(0).nodes[cell.node[0]];
  const Node& b = bodies_.shape(1).nodes[cell.node[1]];
  const Node& larger = body == 0 ? a : b;
  const Vec2 axis = motion_bounds.direction(1 - body, unit(across[body]));
  const double sideways = std::max(radius(motion_bounds.along(1 - body, axis, larger.bound.from)),
                                   radius(motion_bounds.along(1 - body, axis, larger.bound.to)));
  return sideways > std::max(2 * pitch, finest * finest * larger.length) + 4 * motion_bounds.error() &&
         least_distance(a, b, bodies_.motion_bounds({cell.span.lo, cell.span.lo})) > reach;
}

// However a body spins, a node stays in a disc about the centre of rotation.
bool CandidateSearch::try_disc(Cell cell, int body, const MotionBounds& motion_bounds, double reach) {
  const Node& spinning = bodies_.shape(body).nodes[cell.node[body]];
  const Node& other = bodies_.shape(1 - body).nodes[cell.node[1 - body]];
  if (spinning.half_plane) return false;
  const Vec2 centre = bodies_.body(body).motion.centre;
  const double arm = std::max(length(spinning.bound.from - centre), length(spinning.bound.to - centre)) +
                     spinning.bound.thickness;
  const double size =
      inflated(std::min(arm, ShapeData::of(bodies_.body(body).shape).reach() + length(centre)));
  const Node disc = make_leaf({centre, centre, size}, 0, 0, false);
  if ((body == 0 ? least_distance(disc, other, motion_bounds) : least_distance(other, disc, motion_bounds)) >
      reach)
    return true;
  // A curved wall around the disc can be clear of it although the wall's capsule is not, so split the wall.
  const Vec2 hub = motion_bounds.position(1 - body, centre);
  if (other.leaf || motion_bounds.travel(1 - body, centre) > other.size() / 8 ||
      std::max(length(other.bound.from - hub), length(other.bound.to - hub)) + other.bound.thickness < size)
    return false;
  split_node(cell, 1 - body);
  return true;
}

void CandidateSearch::split_node(Cell cell, int body) {
  ++cell.level;
  cell.node[body] = bodies_.shape(body).nodes[cell.node[body]].item;
  cells_.push(cell);
  ++cell.node[body];
  cells_.push(cell);
}

void CandidateSearch::split_time(Cell cell) {
  const double cut = cut_point(cell.span);
  cells_.push({cell.node, {cell.span.lo, cut}, cell.level + 1});
  cells_.push({cell.node, {cut, cell.span.hi}, cell.level + 1});
}

/// Each vertex starts one face. So a pair of faces stands for the first vertex of each, tested against the
/// other.
void CandidateSearch::examine_faces(Cell cell, const Node& a, const Node& b,
                                    const MotionBounds& motion_bounds) {
  const FeaturePair of_a{Kind::height, 0, a.item, b.item};
  const FeaturePair of_b{Kind::height, 1, b.item, a.item};
  const PiecePair pair = bodies_.pieces(of_a);
  const Clearance clearance = bodies_.clearance(pair);
  const std::array<bool, 2> point{bodies_.piece(pair, 0).form == Form::point,
                                  bodies_.piece(pair, 1).form == Form::point};
  const bool corners = !a.half_plane && !b.half_plane && (clearance.sign > 0 || (point[0] && point[1]));

  std::array<FeaturePair, 3> feature_pairs;
  std::size_t count = 0;
  if (!point[0] && !b.half_plane && may_touch(of_a, motion_bounds)) feature_pairs[count++] = of_a;
  if (!point[1] && !a.half_plane && may_touch(of_b, motion_bounds)) feature_pairs[count++] = of_b;
  if (corners && clearance.sign >= 0 && may_touch(of_a.as(Kind::corners), motion_bounds))
    feature_pairs[count++] = of_a.as(Kind::corners);

  const double size = std::max({a.length, b.length, std::abs(clearance.value)});
  for (const FeaturePair feature_pair : std::span(feature_pairs).first(count)) {
    const Vec2 vertex = bodies_.vertex(feature_pair);
    const bool turns_far = motion_bounds.spin() > 1 && motion_bounds.bend(feature_pair.owner, vertex) > 0;
    const bool travels_far = motion_bounds.travel(feature_pair.owner, vertex) > size / 2 &&
                             radius(cell.span) > shortest_straight_span;
    if (turns_far || travels_far) return split_time(cell);
  }
  for (const FeaturePair feature_pair : std::span(feature_pairs).first(count)) {
    if (!bodies_.gap(feature_pair).function()->is_zero()) {
      add_roots(feature_pair, feature_pair, cell);
    } else if (feature_pair.kind == Kind::height &&
               bodies_.piece(pair, feature_pair.owner).form != Form::half_plane) {
      add_roots(feature_pair, feature_pair.as(Kind::past_start), cell);
      add_roots(feature_pair, feature_pair.as(Kind::before_end), cell);
    }
  }
}

bool CandidateSearch::may_touch(FeaturePair feature_pair, const MotionBounds& motion_bounds) const {
  if (!may_be_zero(bodies_.estimate(feature_pair, motion_bounds))) return false;
  const Form form = bodies_.piece(bodies_.pieces(feature_pair), feature_pair.owner).form;
  if (form == Form::half_plane || form == Form::point) return true;
  const Interval past_start = bodies_.estimate(feature_pair.as(Kind::past_start), motion_bounds);
  if (feature_pair.kind == Kind::corners) return !(past_start.lo > 0);
  return !(past_start.hi < 0 || bodies_.estimate(feature_pair.as(Kind::before_end), motion_bounds).hi < 0);
}

/// Adds the roots of the function of `zero` at which the features of `touch` may touch.
void CandidateSearch::add_roots(FeaturePair touch, FeaturePair zero, Cell cell) {
  const Interval span = cell.span;
  if (!may_be_zero(bodies_.estimate(zero, bodies_.motion_bounds(span)))) return;
  const std::shared_ptr<const ExpPoly> f = bodies_.gap(zero).function();
  if (f->is_zero()) return;
  // If only the cache and `f` refer to the function, its first root will keep it alive, so that root is
  // charged for it.
  std::size_t bytes = candidate_bytes + (f.use_count() <= 2 ? function_bytes : 0);
  for (Instant& root : recorder_ == nullptr ? find_roots(f, span, bodies_.budget())
                                            : traced_roots(*recorder_, bodies_, zero, span)) {
    if (!may_touch(touch, bodies_.motion_bounds(root.bounds()))) continue;
    // A `Snapshot` bounds the poses over the bracket, so the bracket must be narrow.
    if (radius(root.bounds()) > 0x1p-40) root.refine(56, bodies_.budget());
    found_.add(std::move(root), cell.node, std::exchange(bytes, candidate_bytes));
  }
}

}  // namespace osculate::detail
