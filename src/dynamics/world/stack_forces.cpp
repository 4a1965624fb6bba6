#include "dynamics/world/stack_forces.hpp"

#include <numeric>

namespace osculate::world::detail {
namespace {

/// For each free body, the indices of the touching contacts below it, and of their friction.
std::vector<std::vector<std::size_t>> supports_of(const Island& island, const Constraints& constraints,
                                                  const MeasuredRows& rows) {
  std::vector<std::vector<std::size_t>> supports(island.free_count);
  for (std::size_t i = 0; i < rows.size() && !constraints[i].is_of_joint(); ++i) {
    const Island::Point& point = island.points[constraints[i].source];
    const double slope = dot(point.now.normal, island.state.settings.gravity);
    const std::uint32_t upper = slope < 0 ? rows[i].b : rows[i].a;
    if (upper < island.free_count && slope != 0 && island.touches(point)) supports[upper].push_back(i);
  }
  return supports;
}

}  // namespace

std::vector<double> stack_forces(const Island& island, const IslandSolver& solver,
                                 const Constraints& constraints, const MeasuredRows& rows) {
  const Vec2 gravity = island.state.settings.gravity;
  const std::vector<std::vector<std::size_t>> supports = supports_of(island, constraints, rows);
  std::vector<std::uint32_t> order(island.free_count);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {},
                    [&](std::uint32_t i) { return std::pair(dot(island.frames[i].position, gravity), i); });

  std::vector<double> forces(rows.size());
  Twists accelerations(island.ids.size());
  for (const std::uint32_t body : order) {
    // The body is solved alone, as body 0 on a fixed body 1.
    const Twist load = accelerations[body] + island.body(body).acceleration(gravity);
    const std::array masses{island.masses[body], InverseMass{}};
    std::vector<Row> own;
    for (const std::size_t i : supports[body]) {
      Row& row = own.emplace_back(velocity_row(island, constraints[i], rows[i], 0));
      std::tie(row.a, row.b) = row.a == body ? std::pair(0, 1) : std::pair(1, 0);
    }
    std::array twists{load, Twist{}};
    solver.planar.solve({masses, 1, own, twists}, {1e-14 * island.body(body).speed(load)});
    for (std::size_t k = 0; k < own.size(); ++k) {
      forces[supports[body][k]] = own[k].impulse;
      rows[supports[body][k]].apply(own[k].impulse, island.masses, accelerations);
    }
  }
  return forces;
}

}  // namespace osculate::world::detail
