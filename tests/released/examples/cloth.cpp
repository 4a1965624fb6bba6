// A thread falls onto a triangle, and stops before it comes within a millimetre.

#include <osculate/mesh.hpp>

#include <iostream>
#include <vector>

int main() {
  using namespace osculate;

  const linear::VertexFace query{
      .vertex = {.start = {1, 1, 1}, .end = {1, 1, -1}},
      .face = {{{{0, 0, 0}, {0, 0, 0}}, {{4, 0, 0}, {4, 0, 0}}, {{0, 4, 0}, {0, 4, 1}}}}};
  const auto impact = linear::time_of_impact(query);  // A hit at 4/9.

  std::vector<Vec3> start{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {-1, 1, 1}, {5, 1, 1}};
  const std::vector<Vec3> end{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {-1, 1, -1}, {5, 1, -1}};
  const std::vector<std::array<std::uint32_t, 2>> edges{{3, 4}};
  const std::vector<std::array<std::uint32_t, 3>> faces{{0, 1, 2}};

  const linear::MeshStep step = linear::largest_safe_step({start, end, edges, faces}, {.separation = 0.001});
  for (std::size_t i = 0; i < start.size(); ++i)
    start[i] = linear::position_at({start[i], end[i]}, step.t_safe);

  std::cout << "the thread stops at height " << start[3].z << '\n';
  return impact.t.lo <= 4.0 / 9 && 4.0 / 9 <= impact.t.hi && start[3].z > 0.001 && start[3].z < 0.0011 ? 0
                                                                                                       : 1;
}
