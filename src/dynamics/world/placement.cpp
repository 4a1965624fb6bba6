#include "dynamics/world/placement.hpp"

namespace osculate::world::detail {
namespace {

/// Moves one of two bodies off the other if they need a skin and have hardly any. Returns the one that it
/// moved.
std::optional<std::uint32_t> lift_off(EventLoop& world, std::uint32_t a, std::uint32_t b) {
  WorldState& state = world.state;
  const PairTolerances tolerances(state.bodies[a], state.bodies[b]);
  if (tolerances.skin == 0 || !state.collide(a, b)) return std::nullopt;
  std::vector<ManifoldPoint> points;
  find_manifold_points(PosedBody::of(state, a), PosedBody::of(state, b), -0.8 * tolerances.skin, points);
  if (points.empty()) return std::nullopt;
  const ManifoldPoint& point =
      *std::ranges::min_element(points, {}, [](const ManifoldPoint& p) { return p.now.gap; });
  const Vec2 gravity = state.settings.gravity;
  // Of two free bodies, the upper one moves.
  const bool moves_b =
      !state.bodies[b].fixed && (state.bodies[a].fixed || dot(point.now.normal, gravity) <= 0);
  // The move is short, so that it cannot bury a body that lies on this one.
  Vec2 move = (moves_b ? -1 : 1) * std::max(point.now.gap + 0.7 * tolerances.skin, -0.3 * tolerances.skin) *
              point.now.normal;
  // A thin body that lies exactly on a segment and is not leaving it could go to either side. It is put on
  // top.
  const bool either_side = state.bodies[a].has_thin_piece && state.bodies[b].has_thin_piece &&
                           point.now.gap < -0.999 * tolerances.skin &&
                           std::abs(point.closing) <= tolerances.creep_speed();
  if (either_side && dot(move, gravity) > 0) move = -move;

  WorldBody& mover = state.bodies[moves_b ? b : a];
  const Pose pose = mover.path.pose(state.now);
  mover.fly(state.now, {pose.position + move, pose.angle}, mover.path.twist(state.now), gravity);
  world.replan(moves_b ? b : a);
  ++world.schedule.tally.depenetrations;
  world.schedule.tally.depenetration_distance += length(move);
  return moves_b ? b : a;
}

/// A joint that the moves would pull apart.
std::optional<std::uint32_t> broken_joint(const WorldState& state, const MovedBodies& moved) {
  const auto frame_of = [&](std::uint32_t id) {
    const auto found = moved.find(id);
    return Frame((found == moved.end() ? state.bodies[id] : found->second).path.pose(state.now));
  };
  for (const auto& entry : moved) {
    for (const std::uint32_t k : entry.second.joints) {
      const WorldJoint& joint = state.joints[k];
      if (joint.error(frame_of(joint.a), frame_of(joint.b)) > entry.second.max_depth) return k;
    }
  }
  return std::nullopt;
}

}  // namespace

MovedBodies move_with_joints(const WorldState& state, std::uint32_t id, Pose pose) {
  const BodyState lead = state.bodies[id].state(state.now);
  const Frame turn({{}, pose.angle - lead.angle});
  MovedBodies moved;
  const auto move = [&](std::uint32_t member) {
    WorldBody& body = moved.emplace(member, state.bodies[member]).first->second;
    BodyState place = body.state(state.now);
    place.position = pose.position + rotated(place.position - lead.position, turn.rotation);
    place.angle = pose.angle + (place.angle - lead.angle);
    body.fly(state.now, place, state.settings.gravity);
  };
  move(id);
  if (!broken_joint(state, moved)) return moved;
  for (std::vector<std::uint32_t> open{id}; !open.empty();) {
    const std::uint32_t member = open.back();
    open.pop_back();
    for (const std::uint32_t k : state.bodies[member].joints) {
      const std::uint32_t other = state.joints[k].other_than(member);
      if (!state.bodies[other].fixed && !moved.contains(other)) move(open.emplace_back(other));
    }
  }
  if (const std::optional<std::uint32_t> joint = broken_joint(state, moved))
    throw Error("that pose would pull joint " + std::to_string(state.joint_handles.handle_of(*joint)) +
                " apart");
  return moved;
}

void check_places(const EventLoop& world, const MovedBodies& moved) {
  const WorldState& state = world.state;
  for (const auto& entry : moved) {
    for (const std::uint32_t other : bodies_near(world, entry.second)) {
      if (moved.contains(other) || !state.would_collide(entry.first, other)) continue;
      check_depth(entry.second, state.bodies[other], state.now,
                  [&] { return state.name(entry.first, other) + " would be "; });
    }
  }
}

std::vector<std::uint32_t> bodies_near(const EventLoop& world, const WorldBody& body) {
  std::vector<std::uint32_t> near;
  world.broad.find(body.box(world.state.now, world.state.now, body.max_depth), near);
  return near;
}

void check_depth(const WorldBody& a, const WorldBody& b, double now,
                 const std::function<std::string()>& names) {
  if (a.one_way != Vec2{} || b.one_way != Vec2{}) return;
  if (const std::optional<double> depth = excess_depth(a, b, now))
    throw Error(names() + format_number(*depth) + " deep in each other; at most " +
                format_number(PairTolerances(a, b).max_depth / 2) + " is allowed");
}

void pass_if_deep(WorldState& state, std::uint32_t a, std::uint32_t b) {
  if (state.collide(a, b) && excess_depth(state.bodies[a], state.bodies[b], state.now))
    state.set_overlap(a, b, true);
}

void lift_off_thin_pieces(EventLoop& world, std::vector<std::uint32_t> bodies) {
  for (int round = 0; round < 256 && !bodies.empty(); ++round) {
    std::vector<std::uint32_t> moved;
    for (const std::uint32_t id : bodies) {
      for (const std::uint32_t other : bodies_near(world, world.state.bodies[id])) {
        if (const auto mover = lift_off(world, std::min(id, other), std::max(id, other)))
          moved.push_back(*mover);
      }
    }
    std::ranges::sort(moved);
    bodies.assign(moved.begin(), std::unique(moved.begin(), moved.end()));
  }
}

}  // namespace osculate::world::detail
