// A program of its own, since it replaces the allocator. It fails if a query that the filter settles
// allocates.

#include <osculate/batch_arrays.hpp>

#include <array>
#include <cmath>
#include <cstdlib>
#include <new>

namespace {
int allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int main() {
  using namespace osculate;
  const Body plank{Shape::box(2, 0.1), {.angular_velocity = 1}};
  const Shape box = Shape::box(0.2, 0.2);
  std::vector<Vec2> ring;
  std::vector<Vec2> star;
  for (int k = 0; k < 50; ++k) {
    ring.push_back(0.3 * Vec2{std::cos(k * 0.1256), std::sin(k * 0.1256)});
    star.push_back((k % 2 == 0 ? 1 : 0.5) * ring.back());
  }
  const Motion falling{.position = {1, 1}, .velocity = {0, -1}};
  const std::array<Query, 7> queries{{{plank, {box, {.position = {-1, 1}}}},
                                      {plank, {box, {.position = {1, 0.2}}}},
                                      {plank, {box, falling}},
                                      {plank, {box, falling}, {.first = First::penetration, .slop = 0.01}},
                                      {{plank.shape}, {box, falling}},
                                      {plank, {Shape::polygon(ring), falling}},
                                      {plank, {Shape::polygon(star), falling}}}};
  std::array<Impact, queries.size()> impacts;
  static_cast<void>(time_of_impact(queries[0]));  // The first call picks the instruction set.

  const int before = allocations;
  bool right = time_of_impact(queries, impacts, {.threads = 1}).filter == queries.size();
  for (std::size_t i = 0; i < queries.size(); ++i)
    right = right && time_of_impact(queries[i]).status == (i == 0   ? Status::miss
                                                           : i == 1 ? Status::overlap
                                                                    : Status::hit);
  std::array<Contacts, 1> contacts;
  solve_batch({.count = 1,
               .a = {plank.shape},
               .b = {.shapes = box, .position = falling.position, .velocity = falling.velocity}},
              {.contacts = contacts}, {.threads = 1});
  return right && contacts[0].size() == 2 && before > 0 && allocations == before ? 0 : 1;
}
