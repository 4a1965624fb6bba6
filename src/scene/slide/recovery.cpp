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
      const std::optional<Vec3> push = push_to_rest(around, here);
      if (push && !around.is_in_a_solid_mesh({here.position + *push, at.elapsed}))
        return distance * direction + *push;
      inside = around.deepest(here, -2 * around.skin());
    }
    if (inside) {
      distance += around.exit_distance(*inside, here, direction);
    } else if (!around.is_in_a_solid_mesh(here)) {
      return distance * direction;
    } else {
      const double span = std::min(around.span_of_solid_meshes(), limit - distance);
      const std::optional<Obstacle> wall = around.sweep_out(here, span * direction);
      distance += wall ? around.exit_distance(*wall, here, direction) : span;
    }
  }
  return std::nullopt;
}

/// Slides a free body back towards where it started, to the nearest free place on the planes that it meets.
Vec3 tightened(Surroundings& around, const Moment& start, Vec3 out) {
  constexpr std::size_t most_planes = 8;
  Constraints constraints;
  for (std::optional<Vec3> target = Vec3{}; target && constraints.size() < most_planes;) {
    const std::optional<Obstacle> wall = around.sweep({start.position + out, start.elapsed}, *target - out);
    if (!wall) return *target;
    constraints.push_back({wall->normal, dot(wall->normal, out) + std::min(0.0, around.skin() - wall->gap)});
    out = out + wall->fraction * (*target - out);
    target = project({}, constraints, around.skin() / 32, 1024);
  }
  return out;
}

/// The normals of the deepest piece, of which one is likely to be that of the surface, and the axes. For a
/// body that may be in a corner, the diagonals of the first few follow.
std::vector<Vec3> directions_out(Surroundings& around, const Moment& at, const Vec3& preferred,
                                 bool with_diagonals) {
  std::vector<Vec3> directions;
  const auto add = [&directions](Vec3 direction) {
    const auto is_same = [unit_vector = unit(direction)](Vec3 known) {
      return taxicab(known - unit_vector) < 0x1p-30;
    };
    if (taxicab(direction) > 0x1p-30 && std::ranges::none_of(directions, is_same))
      directions.push_back(unit(direction));
  };
  add(preferred == Vec3{} ? preferred : unit(preferred));
  std::vector<Vec3> axes{{0, 1, 0}, {1, 0, 0}, {0, 0, around.setup().shape.axes == 3 ? 1.0 : 0.0}};
  if (const std::optional<Obstacle> inside = around.deepest(at, 0)) {
    add(inside->normal);
    const std::span<const Facet> facets = around.facets_of(*inside);
    for (const Facet& facet : facets.first(facets.size() <= 8 ? facets.size() : 0)) add(facet.normal);
    for (const Vec3 axis : axes) {
      add(axis);
      add(-axis);
    }
    const auto side = std::ranges::find_if(
        facets, [&](const Facet& f) { return std::abs(dot(f.normal, facets[0].normal)) < 0.5; });
    if (side != facets.end())
      axes = {facets[0].normal, unit(across(side->normal, facets[0].normal)),
              axes[2].z * unit(cross(facets[0].normal, side->normal))};
  }
  for (int i = 0; i < 27; ++i) {
    const std::array<int, 3> signs{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
    if (with_diagonals || std::ranges::count(signs, 0) == 2)
      add(signs[0] * axes[0] + signs[1] * axes[1] + signs[2] * axes[2]);
  }
  return directions;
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
  std::optional<Vec3> best = push_to_rest(around, at);
  if (best && around.is_in_a_solid_mesh({at.position + *best, at.elapsed})) best.reset();
  const bool is_buried = !best;
  // A way that is no shorter but for rounding is not taken.
  const auto to_beat = [&](std::optional<Vec3> move) {
    return move ? length(*move) - 4 * around.skin() : infinity;
  };
  std::optional<Vec3> through_a_wall;
  for (const Vec3 direction : directions_out(around, at, preferred, is_buried)) {
    std::optional<Vec3> out = straight_way_out(around, at, direction, (is_buried ? 2 : 1) * to_beat(best));
    if (out) out = tightened(around, at, *out);
    if (!out || length(*out) >= to_beat(best) || around.is_in_a_solid_mesh({at.position + *out, at.elapsed}))
      continue;
    if (walls == Walls::ignored || !around.crosses_a_wall(at, *out)) {
      best = out;
    } else if (length(*out) < to_beat(through_a_wall)) {
      through_a_wall = out;
    }
  }
  return best || walls == Walls::respected ? best : through_a_wall;
}

}  // namespace osculate::detail::scene
