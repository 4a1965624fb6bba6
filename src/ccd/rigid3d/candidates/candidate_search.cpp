#include "ccd/rigid3d/candidates/candidate_search.hpp"

#include "ccd/rigid3d/motion/shared_spin.hpp"
#include "roots/exact/exp_poly_roots.hpp"

namespace osculate::detail::rigid3d {
namespace {

// How cells are halved affects only the cost. Local windows are between 1/2 and 1 long.
constexpr double shortest_span = 0x1p-44;
constexpr double most_half_turn = 0.25;
constexpr std::size_t few_vertex_pairs = 64;
/// Building an exact gap costs as much as hundreds of estimates, so halving a few more times pays.
constexpr int most_halvings = 10;
/// About the memory of a candidate, with the function that defines it.
constexpr std::size_t candidate_bytes = 8000;

/// Whether a shorter span would leave far fewer features to pair, or would leave out a stretch in which the
/// pieces are deep in each other.
bool has_too_many_features(const BodyPair& bodies, PiecePair pair, const Separation& separation,
                           double time) {
  const double clearance = bodies.clearance(pair).rounded.value;
  const auto count_at = [&](double gap) {
    const double depth = std::max(0.0, std::abs(clearance) - gap);
    return separation.cap(0, depth).size() * separation.cap(1, depth).size();
  };
  const Interval gap = separation.gap();
  const std::size_t count = count_at(gap.lo);
  if (count <= few_vertex_pairs) return false;
  // Halving cannot narrow the part of the bound that comes from rounding.
  const MotionBounds at_instant = bodies.motion_bounds({time, time});
  if (radius(gap) < 4 * radius(Separation(bodies.pieces(pair), at_instant, bodies.budget()).gap()))
    return false;
  const double sunk = clearance - middle(gap);
  return count > 2 * count_at(middle(gap)) || (sunk > radius(gap) / 4 && sunk < 4 * radius(gap));
}

/// Whether a triangle is so far from the other piece, at the middle of a span, that a few halvings will do.
/// Most of the triangles near a contact are.
bool is_soon_ruled_out(const Pieces& pieces, Interval gap, double level) {
  return (pieces[0]->mesh != nullptr || pieces[1]->mesh != nullptr) &&
         middle(gap) - level > radius(gap) / 8 && radius(gap) > 0x1p-20 * (pieces[0]->size + pieces[1]->size);
}

}  // namespace

CandidateSearch::CandidateSearch(BodyPair& bodies, Instant start, Interval span, TraceRecorder* recorder)
    : bodies_(bodies),
      own_motion_(without_shared_spin(bodies.motion(), bodies.body(0).motion, bodies.body(1).motion)),
      recorder_(recorder),
      searched_until_(span.lo),
      found_(std::move(start), bodies.budget()) {
  for (const NodePair roots : root_pairs(bodies)) cells_.push({roots, span});
}

Instant* CandidateSearch::next() {
  Instant* first = nullptr;
  while (first == nullptr) {
    while (!cells_.empty() && (found_.empty() || cells_.top().span.lo <= found_.first_bracket().hi)) {
      note_progress();
      Cell cell = cells_.top();
      cells_.pop();
      examine(std::move(cell));
    }
    if (found_.empty()) return nullptr;
    note_progress();
    first = found_.take_earliest([](Interval, PiecePair) { return true; });
  }
  return first;
}

void CandidateSearch::note_progress() {
  searched_until_ = std::min(cells_.empty() ? infinity : cells_.top().span.lo,
                             found_.empty() ? infinity : found_.first_bracket().lo);
  bodies_.budget().hold(BudgetMeter::Store::search, 2 * sizeof(Cell) * cells_.size() + found_.bytes());
}

void CandidateSearch::examine(Cell cell) {
  const MotionBounds motion_bounds = bounds_over(cell.span);
  const std::optional<PiecePair> pair = pieces_of(bodies_, cell.nodes);
  if (!cell.axes && !bodies_.is_one_pair_of_pieces()) {
    const NodeGap gap = gap_of_nodes(bodies_, cell.nodes, motion_bounds);
    if (gap.least > 0) return;
    if (!pair && gap.is_blurred && radius(cell.span) > shortest_span) return halve(std::move(cell));
  }
  if (pair) return examine_pieces(std::move(cell), *pair, motion_bounds);
  for (const NodePair children : children_of(bodies_, cell.nodes)) cells_.push({children, cell.span});
}

void CandidateSearch::examine_pieces(Cell cell, PiecePair pair, const MotionBounds& motion_bounds) {
  bodies_.budget().spend(8);
  if (!cell.axes && bodies_.are_spheres_apart(pair, motion_bounds)) return;
  AxisFinder finder(bodies_, pair, motion_bounds, bodies_.clearance(pair),
                    AxisFinder::Wanted::equal_to_level);
  std::optional<std::vector<Axis>> axes = cell.axes ? *cell.axes : list_axes(pair, motion_bounds, finder);
  if (!axes) return halve(std::move(cell));
  const std::size_t before = axes->size();
  std::erase_if(*axes, [&](const Axis& axis) {
    return (cell.axes && !finder.may_matter(axis)) || finder.is_always_zero({axis, Measure::Kind::gap});
  });
  if (axes->empty()) return;
  // Axes that no halving has ruled out are likely to be near zero throughout, and then more halvings gain
  // nothing.
  cell.halvings += !cell.axes || axes->size() < before ? 1 : 2;
  if (cell.halvings > most_halvings || radius(cell.span) < shortest_span) {
    // An axis can have a root while another one holds the pieces apart.
    if (Separation(bodies_.pieces(pair), motion_bounds, bodies_.budget()).gap().lo >
        range_of(bodies_.clearance(pair).rounded).hi)
      return;
    for (const Axis& axis : *axes) add_roots(axis, cell.span);
    return;
  }
  cell.axes = std::make_shared<const std::vector<Axis>>(std::move(*axes));
  halve(std::move(cell));
}

std::optional<std::vector<Axis>> CandidateSearch::list_axes(PiecePair pair, const MotionBounds& motion_bounds,
                                                            AxisFinder& finder) {
  const Pieces pieces = bodies_.pieces(pair);
  const Clearance clearance = bodies_.clearance(pair);
  const Interval level = range_of(clearance.rounded);
  const Separation separation(pieces, motion_bounds, bodies_.budget());
  const bool has_half_space = pieces[0]->half_space || pieces[1]->half_space;
  if (separation.gap().lo > level.hi || (has_half_space && separation.gap().hi < level.lo))
    return std::vector<Axis>();
  if (radius(motion_bounds.span()) > shortest_span &&
      (turns_far(pieces, motion_bounds) || is_soon_ruled_out(pieces, separation.gap(), level.hi) ||
       has_too_many_features(bodies_, pair, separation, middle(motion_bounds.span())))) {
    return std::nullopt;
  }
  return finder.find(separation, magnitude(level), needs_vertex_axes(pieces, clearance));
}

// A sphere that turns about its own centre is the same at any angle.
bool CandidateSearch::turns_far(const Pieces& pieces, const MotionBounds& motion_bounds) const {
  return std::ranges::any_of(std::array{0, 1}, [&](int body) {
    const bool is_centred =
        pieces[body]->dimension == 0 && pieces[body]->vertices[0] == bodies_.motion().rotation[body].centre;
    return !is_centred && motion_bounds.half_turn(body) > most_half_turn;
  });
}

void CandidateSearch::halve(Cell cell) {
  const double cut = cut_point(cell.span);
  cells_.push({cell.nodes, {cell.span.lo, cut}, cell.axes, cell.halvings});
  cells_.push({cell.nodes, {cut, cell.span.hi}, std::move(cell.axes), cell.halvings});
}

void CandidateSearch::add_roots(const Axis& axis, Interval span) {
  const std::shared_ptr<const ExpPoly> f = bodies_.function({axis, Measure::Kind::gap}).f;
  for (Instant& root : recorder_ == nullptr ? find_roots(f, span, bodies_.budget())
                                            : traced_roots(*recorder_, bodies_, axis, span)) {
    // A snapshot places the bodies by the bracket, so that must be narrow.
    if (radius(root.bounds()) > 0x1p-40) root.refine(56, bodies_.budget());
    const MotionBounds at_root = bounds_over(root.bounds());
    if (AxisFinder(bodies_, axis.pair, at_root, bodies_.clearance(axis.pair),
                   AxisFinder::Wanted::equal_to_level)
            .may_matter(axis))
      found_.add(std::move(root), axis.pair, candidate_bytes);
  }
}

}  // namespace osculate::detail::rigid3d
