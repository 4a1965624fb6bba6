// A step of a simulator that keeps its state on the GPU. Crates tumble towards a floor, and each asks for its
// first impact. Then a cloth falls on a peg, and asks how far it may move.
//
// So that it runs anywhere, this program uses the host executor, which takes ordinary arrays. For a device,
// leave that argument out and pass arrays from `cudaMalloc`.

#include <osculate/gpu_mesh.hpp>
#include <osculate/gpu_space.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

using namespace osculate;

constexpr auto executor = gpu::Pipeline::Executor::host;

bool drop_crates() {
  // Body 0 is the floor. Above it are two layers of 10 by 10 crates, and the upper layer falls faster.
  std::vector<std::uint32_t> shapes{0};
  std::vector<Vec3> positions(1);
  std::vector<Vec3> velocities(1);
  std::vector<Vec3> spins(1);
  for (const double height : {1.5, 5.0}) {
    for (int i = 0; i < 100; ++i) {
      shapes.push_back(1);
      positions.push_back({3 * std::floor(i / 10.0) + 0.1 * height, 3.0 * (i % 10), height});
      velocities.push_back({0, 0, -height * (i % 2 == 0 ? 1 : height)});
      spins.push_back({std::sin(i + height), std::cos(3 * i * height), 0.5});
    }
  }
  const std::size_t count = shapes.size();
  std::vector<gpu::Outcome> outcomes(count);
  std::vector<double> safe_times(count);
  std::vector<std::uint32_t> others(count);

  gpu::SpacePipeline pipeline(executor);
  pipeline.add(std::vector{space::Shape::half_space({0, 0, 1}, 0), space::Shape::box({0.5, 0.5, 0.5})});
  const gpu::SpaceBodySet set{.bodies = {.shape = shapes.data(),
                                         .position = positions.data(),
                                         .velocity = velocities.data(),
                                         .angular_velocity = spins.data(),
                                         .size = count}};
  const gpu::SpaceResults results{.outcome = outcomes.data(), .t_safe = safe_times.data()};
  pipeline.enqueue_first_impacts(set, results, others.data());
  for (const gpu::RefusedPair& pair : pipeline.finish_first_impacts(set, results, others.data()))
    std::cerr << "bodies " << pair.a << " and " << pair.b << ": " << pair.message << '\n';

  const auto on_the_floor = std::ranges::count(others, 0U);
  std::cout << on_the_floor << " crates reach the floor before they meet another; all may move to t = "
            << std::ranges::min(safe_times) << '\n';
  // The fast crates of the upper layer catch up with those below them.
  return std::ranges::count(outcomes, gpu::Outcome::hit) == 201 && others[102] == 2;
}

bool drop_cloth() {
  // Vertices 0 and 1 are the ends of the peg, whose top is 0.5 below the cloth.
  constexpr std::uint32_t side = 20;
  std::vector<Vec3> start{{9.3, 9.6, -5}, {9.3, 9.6, -0.5}};
  std::vector<Vec3> end = start;
  const std::vector<std::array<std::uint32_t, 2>> edges{{0, 1}};
  std::vector<std::array<std::uint32_t, 3>> faces;
  for (std::uint32_t row = 0; row < side; ++row) {
    for (std::uint32_t column = 0; column < side; ++column) {
      const auto v = static_cast<std::uint32_t>(start.size());
      start.push_back({1.0 * row, 1.0 * column, 0});
      end.push_back({1.0 * row, 1.0 * column, -2});
      if (row > 0 && column > 0)
        faces.insert(faces.end(), {{v, v - 1, v - side}, {v - 1, v - side - 1, v - side}});
    }
  }
  std::vector<Vec3> moved(start.size());
  gpu::MeshStep step;

  const gpu::MeshPipeline cloth({start, end, edges, faces}, {}, executor);
  const gpu::MeshMove move{.start = start.data(), .end = end.data(), .step = &step, .moved = moved.data()};
  cloth.enqueue(move);

  std::cout << "the cloth may move to t = " << step.t_safe << ", where it meets vertex " << step.vertices[0]
            << '\n';
  return step.outcome == gpu::Outcome::hit && step.vertices[0] == 1 && moved.back().z > -0.5 &&
         moved.back().z < -0.499;
}

}  // namespace

int main() { return drop_crates() && drop_cloth() ? 0 : 1; }
