#include "contact/slop_report.hpp"

#include "contact/body_touch.hpp"
#include "contact/proximity.hpp"
#include "contact/report.hpp"
#include "numeric/rounding.hpp"
#include "roots/precise.hpp"

namespace osculate::detail {
namespace {

/// Where one pair of features sets the depth, the gap is theirs, and so is its leading term.
void set_leading_term(Scene& scene, Probe probe, Interval bracket, Touch& touch) {
  if (probe.kind == Probe::Kind::corners && scene.clearance(scene.pieces(probe)).sign <= 0) return;
  const FeatureGap gap = scene.gap(probe);
  if (gap.function()->range(1, bracket).hi < 0 || gap.function()->is_zero()) return;
  for (Instant& root : find_roots(gap.function(), bracket, scene.budget())) {
    const Germ germ = gap.germ(root, scene.budget());
    if (germ.sign >= 0) continue;
    touch.order = germ.order;
    return;
  }
}

/// For a search that found no way out to describe: the deepest pair of pieces.
void describe_deepest_pair(const Scene& scene, const Dyadic& u, Touch& touch) {
  const Passage passage = scene.passage(u.enclosure());
  const Probe probe = nearest_pairs(scene, passage, infinity).front().nearest;
  const std::array<Feature, 2> features = scene.features(probe, passage);
  touch.point = passage.world_position(1 - probe.owner, scene.vertex(probe));
  touch.normal = world_normal(scene, probe, passage);
  touch.features = probe.kind == Probe::Kind::corners ? Features::vertex_vertex : Features::vertex_edge;
  touch.contacts = Contacts(Contact{touch.point, touch.normal, features[0], features[1]});
}

bool describe_freed(const Scene& scene, const DepthSample& sample, int bits, Touch& touch) {
  if (sample.way.kind != WayOut::Kind::shortest) return false;
  const PreciseMove& move = sample.way.move;
  // Each body takes half of the move. Then the contacts are halfway between the surfaces, and their speeds
  // are the same whichever body is the first.
  const Complex half = Dyadic(0.5) * move.middle;
  const Shift shared{.fixed = {half, in_frame(1, scene, sample.time, half, bits)}};
  Placement freed(scene, sample.time, shared, move.error + move.most.scaled(-bits), bits);
  std::vector<PairTouch> touches = freed.touch().touches;
  // Beside a very sharp corner, pieces can be within the error of each other with no vertex as near to a
  // face.
  std::erase_if(touches,
                [&](const PairTouch& pair) { return spots_of(freed.now(), pair, Side::at).empty(); });
  if (touches.empty()) return false;
  report_contacts(freed.now(), touches, touch);
  return true;
}

}  // namespace

void describe_sinking(Scene& scene, const DepthSample& sample, Interval bracket, int bits, Touch& touch) {
  touch.before = State::apart;
  touch.after = State::penetrating;
  touch.transition = Transition::entering;
  if (!describe_freed(scene, sample, bits, touch)) describe_deepest_pair(scene, sample.time, touch);
  touch.order = 1;
  touch.sign = -1;
  if (sample.way.first && !sample.way.second) set_leading_term(scene, *sample.way.first, bracket, touch);
}

}  // namespace osculate::detail
