#include "scene/slide/projection.hpp"

#include "scene/index/box.hpp"

namespace osculate::detail::scene {

// The constraints are added one by one. If the point so far breaks the next, the new point lies on that one's
// plane, and is found in the same way there, with one dimension less (Seidel, 1991).
std::optional<Vec3> project(Vec3 start, const Constraints& constraints, double tolerance, double leverage) {
  const auto shortfall = [&](std::size_t i, Vec3 x) {
    return constraints[i].least - dot(constraints[i].normal, x);
  };
  const auto breaks = [&](std::size_t i, Vec3 x, double times = 1) {
    return !(shortfall(i, x) <= times * (tolerance + 8 * roundoff * (taxicab(start) + taxicab(x))));
  };
  const auto onto = [&](std::size_t i, Vec3 x, Vec3 direction) {
    return x + shortfall(i, x) / dot(constraints[i].normal, direction) * direction;
  };

  Vec3 x = start;
  double furthest = 2 * length(start);
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    furthest = std::max(furthest, leverage * shortfall(i, start));
    if (!breaks(i, x)) continue;
    const Vec3 on_plane = x = onto(i, start, constraints[i].normal);
    for (std::size_t j = 0; j < i; ++j) {
      if (!breaks(j, x)) continue;
      const Vec3 along = cross(constraints[i].normal, constraints[j].normal);
      if (along == Vec3{}) return std::nullopt;
      const Vec3 line = unit(along);
      x = onto(j, on_plane, cross(line, constraints[i].normal));
      for (std::size_t k = 0; k < j; ++k) {
        if (breaks(k, x)) x = onto(k, x, line);
      }
    }
  }
  // A division by zero ends here too.
  if (!(length(x - start) <= furthest)) return std::nullopt;
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    if (breaks(i, x, 2)) return std::nullopt;
  }
  return x;
}

}  // namespace osculate::detail::scene
