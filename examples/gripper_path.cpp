// A gripper reaches through the round port of a fixture, and turns a quarter turn on the other side. One call
// checks the whole path: it names the first segment that is not free, or proves how much room there is.

#include <osculate/clearance.hpp>

#include <cmath>
#include <iostream>
#include <numbers>
#include <vector>

namespace {

using osculate::Status;
using osculate::Vec3;
namespace space = osculate::space;
using std::numbers::pi;

constexpr std::uint32_t port_sides = 64;
constexpr double port_radius = 0.05;

/// A closed mesh: a plate that is 20 mm thick, with a port around the z axis.
space::Shape make_fixture() {
  std::vector<Vec3> vertices;
  std::vector<space::Triangle> triangles;
  for (std::uint32_t i = 0; i < port_sides; ++i) {
    const Vec3 out{std::cos(2 * pi * i / port_sides), std::sin(2 * pi * i / port_sides), 0};
    const Vec3 up{0, 0, 0.01};
    vertices.insert(vertices.end(),
                    {port_radius * out - up, port_radius * out + up, 0.2 * out + up, 0.2 * out - up});
    const std::uint32_t here = 4 * i;
    const std::uint32_t next = 4 * ((i + 1) % port_sides);
    for (std::uint32_t j = 0; j < 4; ++j) {
      triangles.push_back({here + j, next + j, next + (j + 1) % 4});
      triangles.push_back({here + j, next + (j + 1) % 4, here + (j + 1) % 4});
    }
  }
  return space::Shape::mesh(vertices, triangles);
}

space::Part box_mesh(Vec3 centre, Vec3 half_extents) {
  space::Part box{.vertices = space::box_vertices(half_extents),
                  .triangles = {{0, 1, 3},
                                {0, 3, 2},
                                {4, 5, 7},
                                {4, 7, 6},
                                {0, 1, 5},
                                {0, 5, 4},
                                {2, 3, 7},
                                {2, 7, 6},
                                {0, 2, 6},
                                {0, 6, 4},
                                {1, 3, 7},
                                {1, 7, 5}}};
  for (Vec3& vertex : box.vertices) vertex = vertex + centre;
  return box;
}

/// A palm of 80 by 20 mm with two fingers below it, and a round arm above it.
space::Shape make_gripper() {
  return space::Shape({box_mesh({0, 0, 0}, {0.04, 0.01, 0.01}),
                       box_mesh({-0.03, 0, -0.04}, {0.005, 0.008, 0.03}),
                       box_mesh({0.03, 0, -0.04}, {0.005, 0.008, 0.03}),
                       {.vertices = {{0, 0, 0.025}, {0, 0, 0.3}}, .radius = 0.015}});
}

std::ostream& operator<<(std::ostream& out, Vec3 v) {
  return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

void print(const osculate::ClosestApproach<Vec3>& closest) {
  if (closest.status == Status::error) {
    std::cout << "refused: " << closest.message << '\n';
    return;
  }
  if (closest.status == Status::miss) {
    std::cout << "free by at least " << closest.gap.lo << " m, nearest";
  } else {
    std::cout << "blocked";
  }
  std::cout << " in segment " << closest.segment.value_or(0) << " at t = " << closest.t << ", at "
            << closest.points[1] << '\n';
}

}  // namespace

int main() {
  const space::Shape gripper = make_gripper();
  const std::vector<space::Body> obstacles{{make_fixture()}, {space::Shape::half_space({0, 0, 1}, -0.2)}};
  const space::Quaternion quarter_turn{1, 0, 0, 1};
  std::vector<space::Pose> path{{.position = {0.3, 0, 0.2}},
                                {.position = {0, 0, 0.1}},
                                {.position = {0, 0, -0.1}},
                                {.position = {0, 0, -0.1}, .orientation = quarter_turn}};

  const auto closest = space::path_clearance(gripper, path, obstacles);
  print(closest);
  // The corners of the palm pass nearest to the port, whose flat sides are slightly inside its circle.
  const double room = port_radius - std::hypot(0.04, 0.01);
  if (closest.status != Status::miss || closest.segment != 1 || closest.body != 0) return 1;
  if (closest.gap.hi > room || closest.gap.lo < room - port_radius * (1 - std::cos(pi / port_sides)))
    return 1;

  // Without the pose above the port, the gripper cuts the corner and runs into the plate.
  path.erase(path.begin() + 1);
  const auto shortcut = space::path_clearance(gripper, path, obstacles);
  print(shortcut);
  return shortcut.status == Status::hit && shortcut.segment == 0 ? 0 : 1;
}
