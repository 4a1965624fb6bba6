// The operations of numeric/lanes.hpp on a Highway vector. Included in each target's namespace.

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<double>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());

struct Real {
  hn::Vec<Tag> v;

  HWY_INLINE Real() {}                                 // NOLINT: left unset, as a double is
  HWY_INLINE Real(double x) : v(hn::Set(Tag(), x)) {}  // NOLINT(google-explicit-constructor)
  HWY_INLINE explicit Real(hn::Vec<Tag> all) : v(all) {}
};
using Mask = hn::Mask<Tag>;

HWY_INLINE Real operator+(Real a, Real b) { return Real(hn::Add(a.v, b.v)); }
HWY_INLINE Real operator-(Real a, Real b) { return Real(hn::Sub(a.v, b.v)); }
HWY_INLINE Real operator*(Real a, Real b) { return Real(hn::Mul(a.v, b.v)); }
HWY_INLINE Real operator/(Real a, Real b) { return Real(hn::Div(a.v, b.v)); }
HWY_INLINE Real operator-(Real a) { return Real(hn::Neg(a.v)); }
HWY_INLINE Mask operator<(Real a, Real b) { return hn::Lt(a.v, b.v); }

HWY_INLINE Real load(const double* from) { return Real(hn::Load(Tag(), from)); }
HWY_INLINE void store(Real x, double* to) { hn::Store(x.v, Tag(), to); }
HWY_INLINE Real select(Mask which, Real yes, Real no) { return Real(hn::IfThenElse(which, yes.v, no.v)); }
HWY_INLINE Real mul_add(Real a, Real b, Real c) { return Real(hn::MulAdd(a.v, b.v, c.v)); }
HWY_INLINE Real mul_take(Real a, Real b, Real c) { return Real(hn::NegMulAdd(a.v, b.v, c.v)); }
HWY_INLINE Real minimum(Real a, Real b) { return Real(hn::Min(a.v, b.v)); }
HWY_INLINE Real maximum(Real a, Real b) { return Real(hn::Max(a.v, b.v)); }
HWY_INLINE Real absolute(Real x) { return Real(hn::Abs(x.v)); }
HWY_INLINE Real square_root(Real x) { return Real(hn::Sqrt(x.v)); }
HWY_INLINE Mask both(Mask a, Mask b) { return hn::And(a, b); }
HWY_INLINE Mask either(Mask a, Mask b) { return hn::Or(a, b); }
HWY_INLINE bool any(Mask a) { return !hn::AllFalse(Tag(), a); }

/// A bit for each lane that is positive.
HWY_INLINE unsigned raised(Real x) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Tag(), Real(0.0) < x, bits.data());
  return bits[0];
}
