#include "ccd/rigid3d/motion/relative_motion.hpp"

#include "numeric/phase.hpp"

namespace osculate::detail::rigid3d {
namespace {

std::array<ExactVector, 3> local_path(ConstantSpin motion, const LocalTime& time) {
  return time.local_path(exact(motion.position()), exact(motion.velocity()), exact(motion.acceleration()));
}

}  // namespace

Rotation::Rotation(ConstantSpin motion, const LocalTime& local_time)
    : spin(exact(motion.spin())),
      squared_rate(dot(spin, spin)),
      centre(motion.centre()),
      axis(unit(motion.spin())) {
  const Dyadic w = motion.orientation().w;
  const Dyadic x = motion.orientation().x;
  const Dyadic y = motion.orientation().y;
  const Dyadic z = motion.orientation().z;
  denominator = w * w + x * x + y * y + z * z;
  rows = {{{w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z}}};
  const auto entry = [this](const Dyadic& numerator) {
    const int scale = -denominator.top_bit();
    return numerator.scaled(scale).nearest() / denominator.scaled(scale).nearest();
  };
  rounded_columns = {{{entry(rows[0].x), entry(rows[1].x), entry(rows[2].x)},
                      {entry(rows[0].y), entry(rows[1].y), entry(rows[2].y)},
                      {entry(rows[0].z), entry(rows[1].z), entry(rows[2].z)}}};
  if (squared_rate.is_zero()) return;

  // The rate has enough bits that the first angle is right to 2^-60, however late the window is.
  const int angle_bits = std::max(0, squared_rate.top_bit() / 2 + local_time.origin().top_bit());
  const Dyadic rate = square_root(squared_rate, 64 + angle_bits);
  local_rate = rate.scaled(local_time.scale()).nearest();
  const scalar::Turn first = turn_by(rate * local_time.origin());
  first_cosine = first.cos;
  first_sine = first.sin;
}

RelativeMotion::RelativeMotion(ConstantSpin a, ConstantSpin b, const LocalTime& time)
    : local_time(time), rotation{{{a, time}, {b, time}}} {
  const std::array<ExactVector, 3> path_a = local_path(a, time);
  const std::array<ExactVector, 3> path_b = local_path(b, time);
  for (std::size_t j = 0; j < offset.size(); ++j) {
    offset[j] = path_b[j] - path_a[j];
    rounded_offset[j] = nearest(offset[j]);
    rounded_path[j] = nearest(path_a[j]);
  }
}

}  // namespace osculate::detail::rigid3d
