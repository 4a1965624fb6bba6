// The operations of numeric/lanes.hpp on Highway's vectors. Included in each target's namespace, after two
// constants. `widest_pack` limits the lanes of a vector, and `packs` vectors make one `Real`. With two, each
// one's instructions fill the other's waits.

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, widest_pack>;
using Pack = hn::Vec<Tag>;
constexpr std::size_t pack_lanes = hn::MaxLanes(Tag());
constexpr std::size_t lanes = packs * pack_lanes;
[[maybe_unused]] constexpr bool is_fused = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2;

// With one pack, nothing reads `high`, and the compiler drops it.
struct Real {
  Pack low;
  Pack high;

  Real() = default;  // NOLINT: left unset, as a double is
  OSCULATE_PORTABLE Real(double x)
      : low(hn::Set(Tag(), x)), high(low) {}  // NOLINT(google-explicit-constructor)
  OSCULATE_PORTABLE Real(Pack first, Pack second) : low(first), high(second) {}
};

struct Mask {
  hn::Mask<Tag> low;
  hn::Mask<Tag> high;
};

OSCULATE_PORTABLE Real operator+(Real a, Real b) { return {hn::Add(a.low, b.low), hn::Add(a.high, b.high)}; }
OSCULATE_PORTABLE Real operator-(Real a, Real b) { return {hn::Sub(a.low, b.low), hn::Sub(a.high, b.high)}; }
OSCULATE_PORTABLE Real operator*(Real a, Real b) { return {hn::Mul(a.low, b.low), hn::Mul(a.high, b.high)}; }
OSCULATE_PORTABLE Real operator/(Real a, Real b) { return {hn::Div(a.low, b.low), hn::Div(a.high, b.high)}; }
OSCULATE_PORTABLE Real operator-(Real a) { return {hn::Neg(a.low), hn::Neg(a.high)}; }
OSCULATE_PORTABLE Mask operator<(Real a, Real b) { return {hn::Lt(a.low, b.low), hn::Lt(a.high, b.high)}; }

OSCULATE_PORTABLE Real select(Mask which, Real yes, Real no) {
  return {hn::IfThenElse(which.low, yes.low, no.low), hn::IfThenElse(which.high, yes.high, no.high)};
}
OSCULATE_PORTABLE Real mul_add(Real a, Real b, Real c) {
  return {hn::MulAdd(a.low, b.low, c.low), hn::MulAdd(a.high, b.high, c.high)};
}
OSCULATE_PORTABLE Real mul_take(Real a, Real b, Real c) {
  return {hn::NegMulAdd(a.low, b.low, c.low), hn::NegMulAdd(a.high, b.high, c.high)};
}
OSCULATE_PORTABLE Real minimum(Real a, Real b) { return {hn::Min(a.low, b.low), hn::Min(a.high, b.high)}; }
OSCULATE_PORTABLE Real maximum(Real a, Real b) { return {hn::Max(a.low, b.low), hn::Max(a.high, b.high)}; }
OSCULATE_PORTABLE Real absolute(Real a) { return {hn::Abs(a.low), hn::Abs(a.high)}; }
OSCULATE_PORTABLE Real square_root(Real a) { return {hn::Sqrt(a.low), hn::Sqrt(a.high)}; }
OSCULATE_PORTABLE Mask both(Mask a, Mask b) { return {hn::And(a.low, b.low), hn::And(a.high, b.high)}; }
OSCULATE_PORTABLE Mask either(Mask a, Mask b) { return {hn::Or(a.low, b.low), hn::Or(a.high, b.high)}; }
OSCULATE_PORTABLE Mask unless(Mask a, Mask b) {
  return {hn::AndNot(b.low, a.low), hn::AndNot(b.high, a.high)};
}
/// A bit for each lane that is set.
OSCULATE_PORTABLE std::uint32_t bits_of(Mask a) {
  std::array<std::uint8_t, 16> bits{};
  hn::StoreMaskBits(Tag(), a.low, bits.data());
  if (packs == 2) hn::StoreMaskBits(Tag(), a.high, bits.data() + 8);
  return bits[0] | std::uint32_t{bits[8]} << pack_lanes;
}
OSCULATE_PORTABLE bool any(Mask a) {
  return !hn::AllFalse(Tag(), packs == 1 ? a.low : hn::Or(a.low, a.high));
}
