// A program of its own, since it replaces the allocator. It fails if a query that the filter settles
// allocates.

#include <osculate/toi.hpp>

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
  const Query hit{plank, {Shape::box(0.2, 0.2), {.position = {1, 1}}}};
  const Query miss{plank, {Shape::circle({}, 0.2), {.position = {-1, 1}}}};
  static_cast<void>(time_of_impact(miss));  // The first call picks the instruction set.
  const int before = allocations;
  const bool right = time_of_impact(hit).status == Status::hit && time_of_impact(miss).status == Status::miss;
  return right && before > 0 && allocations == before ? 0 : 1;
}
