#include "ccd/rigid2d/advance/outline_candidates.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// One vertex or one edge of a leaf, wrapped as a `Hull`.
class FeatureHull {
 public:
  FeatureHull(const CapsuleBlock& leaf, int i, bool is_edge) {
    const Vec2 from = leaf.from(i);
    const Vec2 to = is_edge ? leaf.to(i) : from;
    const Vec2 normal{leaf.tangent_y[i], -leaf.tangent_x[i]};
    HullCorners::write(numbers_.data(), Hull::few_corners, 0, {from.x, from.y, normal.x, normal.y});
    // The SIMD scan of a small hull reads four corners, so all four are filled.
    for (int k = 1; k < 4; ++k)
      HullCorners::write(numbers_.data(), Hull::few_corners, k, {to.x, to.y, -normal.x, -normal.y});
    hull_ = {{numbers_.data(), Hull::few_corners},
             from == to ? 1 : 2,
             false,
             false,
             leaf.radius[i],
             std::max(taxicab(from), taxicab(to)) * (1 + 0x1p-40)};
  }
  FeatureHull(const FeatureHull&) = delete;
  FeatureHull(FeatureHull&&) = delete;
  FeatureHull& operator=(const FeatureHull&) = delete;
  FeatureHull& operator=(FeatureHull&&) = delete;
  ~FeatureHull() = default;

  [[nodiscard]] const Hull& hull() const { return hull_; }

 private:
  std::array<double, HullCorners::rows * Hull::few_corners> numbers_;
  Hull hull_;
};

/// Renumbers a hit's sites from the candidate's two hulls to the outlines.
void renumber(const Candidate& candidate, OutlineVerdict& hit) {
  const CapsuleBlock& leaf = *candidate.edge_leaf;
  const int i = candidate.edge;
  Site& edge = hit.contacts[0].site[candidate.owner];
  if (edge.on_face && edge.index == 1) edge.along = length(leaf.to(i) - leaf.from(i)) - edge.along;
  edge.index = static_cast<int>(!edge.on_face && edge.index == 1 ? leaf.next_corner(i) : leaf.corner[i]);
  hit.contacts[0].site[1 - candidate.owner].index =
      static_cast<int>(candidate.vertex_leaf->corner[candidate.vertex]);
  hit.part[candidate.owner] = leaf.part[i];
  hit.part[1 - candidate.owner] = candidate.vertex_leaf->part[candidate.vertex];
}

/// Whether two hits have the same features. Two rounded corners that meet are found by up to four candidates,
/// one for each edge that ends at either corner.
bool is_same_contact(const OutlineVerdict& x, const OutlineVerdict& y) {
  const auto same_site = [&](int body) {
    const Site& one = x.contacts[0].site[body];
    const Site& other = y.contacts[0].site[body];
    return one.index == other.index && one.on_face == other.on_face;
  };
  return x.outcome == Outcome::hit && y.outcome == Outcome::hit && x.part == y.part && same_site(0) &&
         same_site(1);
}

}  // namespace

void Candidates::start_span(double end) {
  count_ = 0;
  limit_ = end;
  first_.outcome = Outcome::miss;
  first_.lo = second_ = never;
}

void Candidates::test_waiting() {
  const std::span waiting = std::span(waiting_).first(std::exchange(count_, 0));
  while (!waiting.empty()) {
    Candidate& next = *std::ranges::min_element(waiting, {}, &Candidate::earliest);
    if (!(next.earliest <= limit_)) return;
    test(next);
    next.earliest = never;
  }
}

void Candidates::test(const Candidate& candidate) {
  ++tested_;
  const FeatureHull vertex(*candidate.vertex_leaf, candidate.vertex, false);
  const FeatureHull edge(*candidate.edge_leaf, candidate.edge, true);
  const Hull* const whole_owner = whole_.hull[candidate.owner];
  Task task = whole_;
  task.hull[candidate.owner] = whole_owner->half_plane ? whole_owner : &edge.hull();
  task.hull[1 - candidate.owner] = &vertex.hull();
  // The window must have room for a bracket.
  task.start =
      std::max(whole_.start, std::min(candidate.earliest - whole_.tolerance, limit_ - 4 * whole_.tolerance));
  task.end = limit_;
  // The safe time must hold for all candidates at once. So each first advances only while its gap exceeds the
  // pose error, and goes on without that margin only if it must.
  task.margin = pose_error_;
  OutlineVerdict found;
  filter_(task, found);
  if (found.outcome == Outcome::miss) return;
  safe_ = std::min(safe_, found.lo);
  if (found.outcome == Outcome::undecided && found.lo > whole_.start) {
    task.start = found.lo;
    task.margin = 0;
    filter_(task, found);
    if (found.outcome == Outcome::miss) return;
  }
  if (found.outcome == Outcome::hit) renumber(candidate, found);
  keep(found);
}

void Candidates::keep(const OutlineVerdict& found) {
  if (is_same_contact(found, first_) && std::abs(found.lo - first_.lo) < whole_.tolerance) return;
  second_ = std::min(second_, std::max(first_.lo, found.lo));
  if (found.lo >= first_.lo) return;
  first_ = found;
  limit_ = std::min(limit_, found.lo + 2 * whole_.tolerance);
}

bool Candidates::finish_span(double end, OutlineVerdict& verdict) {
  test_waiting();
  if (safe_ > end) safe_ = never;  // The next span searches the time after `end` again.
  if (first_.lo > end) return false;
  verdict = first_;
  verdict.safe = safe_;
  if (first_.outcome != Outcome::hit || !(first_.hi < second_) || whole_.ignores_slop)
    verdict.outcome = Outcome::undecided;
  return true;
}

}  // namespace osculate::detail
