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
  return normal == Eigen::Vector2d::UnitX() && impact.t.lo <= 0.5 && 0.5 <= impact.t.hi && up.z() == 2 ? 0
                                                                                                       : 1;
}
