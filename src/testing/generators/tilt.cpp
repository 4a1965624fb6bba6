#include "testing/generators/tilt.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail {
namespace {

double squared_length(space::Quaternion q) { return q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z; }

}  // namespace

double Tilt::scale() const {
  const auto n = static_cast<unsigned>(squared_length(orientation));
  return static_cast<double>(n) / std::bit_ceil(n);
}

double ExactDoubles::number(const Dyadic& x) {
  const Interval nearest = x.enclosure();
  require(nearest.lo == nearest.hi && std::abs(nearest.lo) < limits::magnitude / 16);
  return nearest.lo;
}

Vec3 ExactDoubles::tilted(const Tilt& tilt, const rigid3d::ExactVector& v) {
  const auto [w, x, y, z] = tilt.orientation;
  const Dyadic divisor = squared_length(tilt.orientation);
  const auto coordinate = [&](Vec3 row) {
    const Dyadic sum = dot(rigid3d::exact(row), v);
    const Dyadic share = quotient(sum, divisor, 64);
    require(share * divisor == sum);
    return number(share);
  };
  return {coordinate({w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)}),
          coordinate({2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)}),
          coordinate({2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z})};
}

}  // namespace osculate::detail
