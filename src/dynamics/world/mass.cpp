#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/search/input_checks.hpp"
#include "core/environment.hpp"

#include <osculate/world.hpp>

#include <numbers>

namespace osculate::world {
namespace {

using namespace osculate::detail;

/// The integrals of 1, p and |p|² over a region.
struct Moments {
  /// Adds a region whose moments are given about `origin`, by the parallel axis theorem.
  void add(Vec2 origin, double own_area, Vec2 own_first, double own_second) {
    area += own_area;
    first = first + own_first + own_area * origin;
    second += own_second + 2 * dot(origin, own_first) + own_area * dot(origin, origin);
  }

  double area = 0;
  Vec2 first;
  double second = 0;
};

/// Adds a polygon that is rounded by the radius r: the polygon itself, a strip along each side, and a sector
/// at each corner. At a reflex corner the sector is negative, which is right to first order in its angle.
void add_part(const std::vector<Vec2>& corners, double r, Moments& sum) {
  const std::size_t n = corners.size();
  if (n == 1) return sum.add(corners[0], std::numbers::pi * r * r, {}, std::numbers::pi * r * r * r * r / 2);
  for (std::size_t i = 0; i < n; ++i) {
    const Vec2 p = corners[i];
    const Vec2 q = corners[(i + 1) % n];
    const double triangle = n == 2 ? 0 : cross(p, q) / 2;
    sum.add({}, triangle, triangle / 3 * (p + q), triangle / 6 * (dot(p, p) + dot(p, q) + dot(q, q)));
    const double side = length(q - p);
    const Vec2 along = unit(q - p);
    sum.add(0.5 * (p + q - r * perpendicular(along)), side * r, {}, side * r * (side * side + r * r) / 12);
    const Vec2 next = unit(corners[(i + 2) % n] - q);
    const double angle = n == 2 ? std::numbers::pi : std::atan2(cross(along, next), dot(along, next));
    sum.add(q, angle * r * r / 2, r * r * r / 3 * (along - next), angle * r * r * r * r / 4);
  }
}

}  // namespace

Mass mass_of(const Shape& shape, double density) {
  const DefaultEnvironment environment;
  check_size(density, "", "the density");
  const ShapeData& data = ShapeData::of(shape);
  if (data.has_half_plane()) throw Error("a half-plane has no finite mass, and must be fixed");
  const Vec2 origin = data.parts()[0].vertices[0];
  Moments sum;
  for (std::size_t i = 0; i < data.parts().size(); ++i) {
    std::vector<Vec2> corners;
    for (const std::uint32_t k : data.outlines()[i].corners)
      corners.push_back(data.parts()[i].vertices[k] - origin);
    add_part(corners, data.parts()[i].radius, sum);
  }
  if (!(sum.area * density > 0)) throw Error("with no area or no density, it needs a mass and an inertia");
  const Vec2 centre = sum.first * (1 / sum.area);
  return {density * sum.area, density * (sum.second - dot(centre, sum.first)), origin + centre};
}

}  // namespace osculate::world
