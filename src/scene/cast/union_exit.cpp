#include "scene/cast/union_exit.hpp"

#include "scene/slide/recovery.hpp"

namespace osculate::detail::scene {

std::optional<Vec3> exit_from_union(const SceneIndex& scene, const BodyFilter& filter, const PlacedBody& body,
                                    Vec3 proposal) {
  BudgetMeter budget;
  Surroundings around(
      {scene, filter, Among::standing, body.shape, body.path, body.slop, 0, budget, body.separation});
  const Vec3 position = body.path.position_at(body.t);
  around.begin(position, {body.t, body.t}, Box{position, position}.swept(proposal));
  // A thin body is thickened there, so it is tried a little beyond the proposal.
  const Moment proposed{position + proposal + (proposal == Vec3{} ? 0 : 8 * around.skin()) * unit(proposal)};
  if (!around.deepest(proposed, -2 * around.skin()) && !around.is_in_a_solid_mesh(proposed))
    return std::nullopt;
  const std::optional<Vec3> out = way_out(around, {position}, proposal, Walls::ignored);
  return out && (proposal == Vec3{} || length(*out - proposal) > 0x1p12 * around.skin()) ? out : std::nullopt;
}

}  // namespace osculate::detail::scene
