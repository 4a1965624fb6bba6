// The time of impact for a motion that is not built in: a box flies along a cubic Bézier curve, and spins
// ever faster, above the floor y = 0.

#include <osculate/find_roots.hpp>
#include <osculate/vec2.hpp>

#include <array>
#include <cmath>
#include <iostream>

using namespace osculate;

int main() {
  constexpr std::array corners{Vec2{-0.5, -0.25}, Vec2{0.5, -0.25}, Vec2{0.5, 0.25}, Vec2{-0.5, 0.25}};
  // It is generic, so the same lines serve for doubles and for a proof.
  const auto height = [](Vec2 corner, auto t) {
    const auto s = 1 - t;
    const auto y = 2 * s * s * s + 3 * 3 * s * s * t + 3 * -1.5 * s * t * t + 1.5 * t * t * t;
    const auto angle = 2 * t + 9 * t * t / 2;
    return y + corner.x * sin(angle) + corner.y * cos(angle);
  };

  Interval first{2, 2};
  for (const Vec2 corner : corners) {
    const Roots found = find_roots([&](auto t) { return height(corner, t); }, {0, 1});
    if (found.status != Roots::Status::found) return 1;
    for (const Root& root : found.roots) {
      if (root.after == Sign::negative)
        first = {std::min(first.lo, root.x.lo), std::min(first.hi, root.x.hi)};
    }
  }
  std::cout << "the box first goes through the floor at t = " << first.lo << '\n';

  // Up to then every corner is above the floor, and then one is on it.
  double lowest = 1;
  for (int step = 0; step <= 1000; ++step) {
    for (const Vec2 corner : corners) lowest = std::min(lowest, height(corner, first.lo * step / 1000));
  }
  return first.hi < 1 && std::abs(lowest) < 1e-9 ? 0 : 1;
}
