#include "ccd/rigid3d/shape/predicates.hpp"

#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail::rigid3d {
namespace {

static_assert(limits::magnitude < OrientedPlane::largest);

Vec3 absolute(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

}  // namespace

OrientedPlane::OrientedPlane(Vec3 a, Vec3 b, Vec3 c) : points_{a, b, c}, normal_(cross(b - a, c - a)) {
  const Vec3 p = absolute(b - a);
  const Vec3 q = absolute(c - a);
  sizes_ = {p.y * q.z + p.z * q.y, p.z * q.x + p.x * q.z, p.x * q.y + p.y * q.x};
}

int OrientedPlane::side_of(Vec3 point) {
  // The determinant is a sum of six products of three differences. Each product passes through at most eight
  // roundings: three differences, two multiplications and three sums. So 9u of the sum of their sizes covers
  // the error, and the rounding of that sum too. An underflow errs by 2^-1075, and is then multiplied by at
  // most one difference, which is below 2^336.
  constexpr double underflows = 0x1p-730;
  const Vec3 offset = point - points_[0];
  const double height = dot(normal_, offset);
  if (std::abs(height) > 9 * roundoff * dot(sizes_, absolute(offset)) + underflows)
    return height > 0 ? 1 : -1;
  return exact_side_of(point);
}

int OrientedPlane::exact_side_of(Vec3 point) {
  // Most coplanar points share a coordinate.
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (std::ranges::all_of(points_, [&](Vec3 p) { return p.*axis == point.*axis; })) return 0;
  }
  if (!exact_normal_) exact_normal_ = exact_normal(points_[0], points_[1], points_[2]);
  return dot(*exact_normal_, exact(point) - exact(points_[0])).sign();
}

}  // namespace osculate::detail::rigid3d
