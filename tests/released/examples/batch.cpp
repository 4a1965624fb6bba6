// Many queries in one call: a fan of bullets against a spinning blade. All share two shapes.

#include <osculate/batch.hpp>

#include <algorithm>
#include <iostream>
#include <vector>

int main() {
  using namespace osculate;
  const Body blade{Shape::box(1, 0.01), {.angular_velocity = 300}};
  const Shape bullet = Shape::point({0, 0});

  std::vector<Query> queries;
  for (int i = -5000; i <= 5000; ++i) {
    const Motion flight{.position = {-10, 0}, .velocity = {1000, 0.04 * i}};
    queries.push_back({blade, {bullet, flight}, {.window = {0, 1.0 / 60}}});
  }
  std::vector<Impact> impacts(queries.size());
  const BatchStats stats = time_of_impact(queries, impacts);

  const auto hits = std::ranges::count(impacts, Status::hit, &Impact::status);
  std::cout << hits << " of " << queries.size() << " hit; the filter settled " << stats.filter << '\n';
  // The middle bullet aims at the hub, and the outer ones pass beyond the tips.
  const bool right = impacts[5000].status == Status::hit && impacts.front().status == Status::miss;
  return right && stats.errors == 0 ? 0 : 1;
}
