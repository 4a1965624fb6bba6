// The filter's operations on Highway's vectors. Included in each target's namespace, after the constant
// `widest_pack`, which limits the lanes of a vector. one_lane.inl has the same operations on one double.

#include "numeric/simd/vector_lanes.inl"

[[maybe_unused]] OSCULATE_HOST Real load(const double* from) { return Real(hn::Load(Tag(), from)); }
[[maybe_unused]] OSCULATE_HOST Mask mask_of(std::uint32_t bits) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits)};
  return {hn::LoadMaskBits(Tag(), bytes.data())};
}
[[maybe_unused]] OSCULATE_HOST double read_lane(const Real& x, int lane) {
  return lanes == 1 ? hn::GetLane(x.pack) : reinterpret_cast<const double*>(&x)[lane];
}
[[maybe_unused]] OSCULATE_HOST void write_lane(Real& x, int lane, double to) {
  if constexpr (lanes == 1) {
    x = to;
  } else {
    reinterpret_cast<double*>(&x)[lane] = to;
  }
}
[[maybe_unused]] OSCULATE_HOST Real lane_numbers() {
  alignas(64) static constexpr std::array<double, 8> numbers{0, 1, 2, 3, 4, 5, 6, 7};
  return load(numbers.data());
}
[[maybe_unused]] OSCULATE_HOST Real largest_lane(Real x) { return Real(hn::MaxOfLanes(Tag(), x.pack)); }

#include "ccd/rigid3d/advance/vector.inl"
