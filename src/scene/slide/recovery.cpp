#include "scene/slide/recovery.hpp"

namespace osculate::detail::scene {
namespace {

/// The move along a unit vector to the first place where the body is free, if that is found before `limit`.
std::optional<Vec3> straight_way_out(Surroundings& around, const Moment& at, const Vec3& direction,
                                     double limit) {
  constexpr int most_pieces = 1024;
  double distance = 0;
  for (int piece = 0; piece < most_pieces && distance < limit; ++piece) {
    const Moment here{at.position + distance * direction, at.elapsed};
    std::optional<Obstacle> inside = around.deepest(here, -2 * around.skin());
    // A thin body that only touches a wall is thickened into it.
    if (inside && inside->gap > -8 * around.skin()) {
      if (const std::optional<Vec3> push = push_to_rest(around, here)) return distance * direction + *push;
      inside = around.deepest(here, -2 * around.skin());
    }
    if (inside) {
      distance += around.exit_distance(*inside, here, direction);
    } else if (!around.is_in_a_solid_mesh(here)) {
      return distance * direction;
    } else {
      const double span = std::min(around.span_of_solid_meshes(), limit - distance);
      const std::optional<Obstacle> wall = around.sweep_out(here, span * direction);
      distance += wall ? span * wall->fraction + around.thickness() : span;
    }
  }
  return std::nullopt;
}

}  // namespace

// Each round adds the plane of one piece that the move so far is stopped by, or leaves too near. The deepest
// comes first, so a neighbour that is freed along with it never adds the plane of a face within their seam.
std::optional<Vec3> push_out(Surroundings& around, const Moment& at, double gap, Constraints constraints) {
  constexpr std::size_t most_planes = 32;
  while (constraints.size() <= most_planes) {
    const std::optional<Vec3> move = project({}, constraints, around.skin() / 32, 1024);
    if (!move) return std::nullopt;
    std::optional<Obstacle> next = constraints.empty() ? std::nullopt : around.sweep_out(at, *move);
    if (!next) {
      next = around.deepest({at.position + *move, at.elapsed}, gap - around.skin() / 4);
      if (!next) return move;
      next->gap -= dot(next->normal, *move);
    }
    constraints.push_back({next->normal, gap - next->gap});
  }
  return std::nullopt;
}

std::optional<Vec3> push_to_rest(Surroundings& around, const Moment& at) {
  const std::optional<Vec3> move = push_out(around, at, around.skin());
  return move ? move : push_out(around, at, 0);
}

std::optional<Vec3> way_out(Surroundings& around, const Moment& at, const Vec3& preferred, Walls walls) {
  boost::container::small_vector<Vec3, 16> directions;
  if (preferred != Vec3{}) directions.push_back(unit(preferred));
  const auto add = [&directions](Vec3 direction) {
    if (std::ranges::find(directions, direction) == directions.end()) directions.push_back(direction);
  };
  if (const std::optional<Obstacle> inside = around.deepest(at, 0)) {
    add(inside->normal);
    // One face of a tile is likely to be parallel to the surface.
    const std::span<const Facet> facets = around.facets_of(*inside);
    for (const Facet& facet : facets.first(facets.size() <= 8 ? facets.size() : 0)) add(facet.normal);
  }
  for (const double sign : {1, -1}) {
    add({0, sign, 0});
    add({sign, 0, 0});
    if (around.setup().shape.axes == 3) add({0, 0, sign});
  }

  std::optional<Vec3> best = push_to_rest(around, at);
  if (best && around.is_in_a_solid_mesh({at.position + *best, at.elapsed})) best.reset();
  std::optional<Vec3> through_a_wall;
  for (const Vec3 direction : directions) {
    // A way that is no shorter but for rounding is not taken.
    const auto to_beat = [&](std::optional<Vec3> move) {
      return move ? length(*move) - 4 * around.skin() : infinity;
    };
    const std::optional<Vec3> out = straight_way_out(around, at, direction, to_beat(best));
    if (!out || length(*out) >= to_beat(best) || around.is_in_a_solid_mesh({at.position + *out, at.elapsed}))
      continue;
    if (walls == Walls::ignored || !around.crosses_a_wall(at, *out)) {
      best = out;
    } else if (length(*out) < to_beat(through_a_wall)) {
      through_a_wall = out;
    }
  }
  return best ? best : through_a_wall;
}

}  // namespace osculate::detail::scene
