// Eigen's vectors in, and Eigen's vectors out.

#include <osculate/eigen.hpp>
#include <osculate/toi.hpp>

int main() {
  using namespace osculate;
  const Eigen::Vector2d from(3, 0);
  const Eigen::Vector2f aim(-4, 0);
  const Eigen::MatrixXd corners{{0, -1}, {1, 0}, {0, 1}};

  Body bullet{Shape::circle({}, 1), {.position = vec2(from)}};
  bullet.motion.velocity = aim / 2;
  const Impact impact = time_of_impact({{Shape::polygon(from_rows<Vec2>(corners))}, bullet});
  const Eigen::Vector2d normal = impact.normal;

  const Eigen::Vector3d up = 2 * to_eigen(vec3(Eigen::MatrixXd::Identity(3, 3).row(2)));
  // A quarter turn about z takes the x axis to the y axis, in osculate and in Eigen alike.
  const space::Motion turned{.orientation = quaternion(Eigen::Quaternionf(1, 0, 0, 1))};
  const Eigen::Vector3d tip = space::point_at(turned, {1, 0, 0}, 0);
  const Eigen::Quaterniond rotation = to_eigen(space::pose_at(turned, 0).orientation);
  if (!tip.isApprox(Eigen::Vector3d::UnitY()) || !tip.isApprox(rotation * Eigen::Vector3d::UnitX())) return 1;

  const bool is_right = normal.isApprox(Eigen::Vector2d::UnitX()) && impact.t.lo <= 0.5 && 0.5 <= impact.t.hi;
  return is_right && up.z() == 2 ? 0 : 1;
}
