// The Bessel functions of order ν solve x² y'' + x y' + (s x² - ν²) y = 0, with s = 1 for J and Y, and s = -1
// for I and K. Arb gives the value and the slope at a point, and that equation gives the other coefficients.

#include "numeric/elementary.hpp"
#include "roots/special/arb_function.hpp"
#include "roots/special/bessel_forms.hpp"

#include <osculate/special_functions.hpp>

#include <deque>

namespace osculate {
namespace {

using namespace detail;

using ArbBessel = void (*)(arb_t, const arb_t, const arb_t, slong);

bool is_whole(double order) { return order == std::floor(order); }

/// The denominators that an order may have, as in J of order 1/3.
constexpr int most_denominator = 32;
/// J and I of a higher whole order have a zero at 0 that is too flat for a Taylor form. They are computed for
/// |x|, as those of other orders are, and their dominant term then gives its multiplicity.
constexpr double most_entire_order = 32;

/// The order is the parameter over a fixed denominator, and is whole only if that is 1. It is not negative if
/// it is whole, nor for K.
class Bessel final : public ArbFunction {
 public:
  Bessel(BesselKind kind, int denominator) : kind_(kind), denominator_(denominator) {}

  /// The function of `a`, for the order with that numerator.
  [[nodiscard]] Expression applied(double numerator, const Expression& a) const {
    // I is always computed for |a|, where it is monotone.
    if (!has_whole_power(numerator) || (kind_ == BesselKind::j && domain(numerator) == Domain::everywhere))
      return of(numerator, a);
    const Expression even = of(numerator, abs(a));
    return is_whole(numerator / 2) ? even : select_continuously(a, even, -even);
  }

  [[nodiscard]] Domain domain(double numerator) const override {
    if (kind_ == BesselKind::y || kind_ == BesselKind::k) return Domain::positive;
    if (has_whole_power(numerator) && numerator <= most_entire_order) return Domain::everywhere;
    return numerator > 0 ? Domain::not_negative : Domain::positive;
  }

  // DLMF 10.6.1-2 and 10.29.1-2. Of the two forms, only the first has a value at 0.
  [[nodiscard]] Expression derivative(double numerator, const Expression& a) const override {
    if (Dyadic(numerator) + denominator_ != numerator + denominator_)
      throw Error("the derivative of a Bessel function needs an exact order: write 3/10, and not 0.3");
    Expression next = applied(numerator + denominator_, a) * sign_of_next();
    if (numerator == 0) return next;
    if (has_whole_power(numerator)) return (applied(numerator - 1, a) + next) / 2;
    return exact_order(numerator) * of(numerator, a) / a + next;
  }

  [[nodiscard]] std::optional<Expression> asymptotic_form(double numerator, Interval x,
                                                          bool is_small) const override {
    const BesselOrder order{exact_order(numerator), numerator / denominator_};
    return is_small ? bessel_near_zero(kind_, order, x) : bessel_far_out(kind_, order, x);
  }

 private:
  [[nodiscard]] Expression exact_order(double numerator) const {
    return Expression(numerator) / denominator_;
  }
  /// Whether it is J or I of whole order, and so has a power series at 0.
  [[nodiscard]] bool has_whole_power(double numerator) const {
    return (kind_ == BesselKind::j || kind_ == BesselKind::i) && denominator_ == 1 && is_whole(numerator);
  }
  [[nodiscard]] ArbBessel arb_function() const {
    constexpr std::array<ArbBessel, 4> all{arb_hypgeom_bessel_j, arb_hypgeom_bessel_y, arb_hypgeom_bessel_i,
                                           arb_hypgeom_bessel_k};
    return all[static_cast<std::size_t>(kind_)];
  }
  [[nodiscard]] bool is_modified() const { return kind_ == BesselKind::i || kind_ == BesselKind::k; }
  /// The slope is ν y/x plus this times the function of order ν + 1.
  [[nodiscard]] int sign_of_next() const { return kind_ == BesselKind::i ? 1 : -1; }

  /// A search asks for the same points again: the centre of a piece is an end of the next two. Only an equal
  /// precision is reused, so that no result depends on what the thread did before.
  [[nodiscard]] ArbBall value(const ArbBall& order, const ArbBall& x, int bits) const {
    struct Entry {
      BesselKind kind = BesselKind::j;
      int bits = 0;
      ArbBall order{};
      ArbBall x{};
      ArbBall value{};
    };
    thread_local std::array<Entry, 128> recent;
    thread_local std::size_t oldest = 0;
    for (const Entry& entry : recent) {
      if (entry.kind == kind_ && entry.bits == bits && arb_equal(entry.x, x) != 0 &&
          arb_equal(entry.order, order) != 0)
        return entry.value;
    }
    Entry& entry = recent[oldest++ % recent.size()] = {kind_, bits, order, x};
    arb_function()(entry.value, order, x, bits);
    return entry.value;
  }

  [[nodiscard]] ArbSeries at_point(double numerator, const ArbBall& x, int count, int bits) const override {
    if (domain(numerator) == Domain::everywhere &&
        arf_cmpabs_2exp_si(arb_midref(static_cast<arb_srcptr>(x)), 0) < 0)
      return from_other_orders(static_cast<int>(numerator), x, count, bits);
    ArbBall nu(numerator);
    arb_div_si(nu, nu, denominator_, bits);
    ArbSeries c(std::max(count, 2));
    c[0] = value(nu, x, bits);
    if (count > 1) {
      ArbBall other;
      arb_add_si(other, nu, 1, bits);
      arb_mul_si(c[1], value(other, x, bits), sign_of_next(), bits);
      arb_div(other, nu, x, bits);
      arb_addmul(c[1], other, c[0], bits);
      extend_by_equation(c, nu, x, bits);
    }
    c.resize(count);
    return c;
  }

  /// The coefficient of hᵏ in the equation at x + h is
  ///     (k + 1)(k + 2) x² c[k + 2] + (k + 1)(2k + 1) x c[k + 1] + (k² - ν² + s x²) c[k] + 2 s x c[k - 1] + s
  ///     c[k - 2].
  void extend_by_equation(ArbSeries& c, const ArbBall& nu, const ArbBall& x, int bits) const {
    const int s = is_modified() ? -1 : 1;
    ArbBall square;
    ArbBall base;
    arb_sqr(square, x, bits);
    arb_mul_si(base, square, s, bits);
    arb_submul(base, nu, nu, bits);
    ArbBall factor;
    for (slong k = 0; k + 2 < std::ssize(c); ++k) {
      ArbBall& next = c[k + 2];
      arb_mul_si(next, c[k + 1], (k + 1) * (2 * k + 1), bits);
      if (k > 0) arb_addmul_si(next, c[k - 1], slong{2} * s, bits);
      arb_mul(next, next, x, bits);
      arb_add_si(factor, base, k * k, bits);
      arb_addmul(next, factor, c[k], bits);
      if (k > 1) arb_addmul_si(next, c[k - 2], s, bits);
      arb_div(next, next, square, bits);
      arb_div_si(next, next, -(k + 1) * (k + 2), bits);
    }
  }

  /// The equation is singular at 0, where J and I of whole order are not. Their derivative is half the
  /// difference, or the sum, of the two neighbouring orders.
  [[nodiscard]] ArbSeries from_other_orders(int order, const ArbBall& x, int count, int bits) const {
    ArbSeries row(2 * count - 1);
    for (int i = 0; i < std::ssize(row); ++i) {
      const int n = order - (count - 1) + i;
      row[i] = value(ArbBall(std::abs(n)), x, bits);
      if (n < 0 && n % 2 != 0 && !is_modified()) arb_neg(row[i], row[i]);
    }
    ArbSeries c;
    for (int k = 1; k <= count; ++k) {
      c.push_back(row[row.size() / 2]);
      for (std::size_t i = 0; i + 2 < row.size(); ++i) {
        arb_addmul_si(row[i], row[i + 2], sign_of_next(), bits);
        arb_div_si(row[i], row[i], slong{2} * k, bits);
      }
      row.resize(std::max<std::size_t>(row.size(), 2) - 2);
    }
    return c;
  }

  [[nodiscard]] Number last_coefficient(double numerator, const Number& x,
                                        const std::array<std::vector<Number>, 2>& ends) const override {
    // The derivatives of K are monotone (DLMF 10.32.9). Those of I of whole order have power series whose
    // terms are positive, and are even or odd.
    Number monotone = hull(ends[0].back(), ends[1].back());
    if (kind_ == BesselKind::k) return monotone;
    const bool is_entire = has_whole_power(numerator);
    if (kind_ == BesselKind::i && is_entire) return x.sign() != 0 ? monotone : hull(monotone, Number(0));
    const auto k = static_cast<int>(ends[0].size() - 1);
    Dyadic bound = x.sign() != 0 ? bound_by_equation(above(std::abs(numerator) / denominator_), x, ends[0], k)
                                 : dyadic_infinity();
    if (is_entire)
      bound =
          std::min(bound, over_factorial(bound_on_j(std::max(static_cast<int>(numerator) - k, 0), x), k).hi);
    return {-bound, bound};
  }

  /// Bounds |Jₘ| on `x` for every whole m >= n, by 1 and by |x/2|ᵐ/m! (DLMF 10.14.1 and 10.14.4). A
  /// derivative of J is a mean of other orders.
  static Number bound_on_j(int n, const Number& x) {
    const Number half = Number(0, x.magnitude()) * 0.5;
    if (half.hi > n + 1) return 1;
    Number bound = 1;
    for (int m = 1; m <= n; ++m) bound = bound * half / m;
    return bound.hi < 1 ? bound : 1;
  }

  /// Bounds coefficient k on `x` by Cauchy's estimate on circles of radius r. Within r of the interval, let m
  /// be the least |z|, and λ² = 1 + ν²/m². By the equation and Grönwall's inequality, max(|y|, |y'|/λ) grows
  /// by at most the factor exp(λ + 1/m) in a unit of length. `order` is at least |ν|.
  static Dyadic bound_by_equation(double order, const Number& x, const std::vector<Number>& at_lower_end,
                                  int k) {
    using Rough = Enclosure<double>;
    using Functions = Elementary<double>;
    const double nearest = std::min(x.absolute().lo.enclosure().lo, 1e100);
    if (nearest < 1e-100) return dyadic_infinity();
    const double r = std::min(nearest / 2, k / (1 + 2 * (order + 1) / nearest));
    const Rough least = Rough(nearest) - r;
    const Rough lambda = ((Rough(order) / least).squared() + 1).square_root();
    const Rough length = Rough(x.width().enclosure().hi) + r;
    const Rough twos =
        ((Rough(lambda.hi) + Rough(1) / least) * length - Functions::log(r) * k) / Functions::log(2);
    if (!(twos.hi < 1e6)) return dyadic_infinity();
    const Dyadic start = std::max(at_lower_end[0].magnitude(), (at_lower_end[1] / lambda.hi).magnitude());
    return scaled(start, static_cast<int>(std::ceil(twos.hi)), 1);
  }

  [[nodiscard]] Number rough_values(double numerator, const Number& x,
                                    const std::array<Number, 2>& ends) const override {
    // The bounds on x below have far more room than the rounding of the order takes.
    const double order = numerator / denominator_;
    const bool is_entire = domain(numerator) == Domain::everywhere;
    if (kind_ == BesselKind::k) return Number(ends[1].lo, ends[0].hi).not_negative();
    // Past twice the order, the bound in `bessel_far_out` is below 0.86/√|x|.
    if (const Dyadic nearest = x.absolute().lo; !is_modified() && nearest > 2 * std::abs(order) + 1) {
      const Dyadic bound = (Number(0.86) / Number(nearest, nearest).square_root()).hi;
      return {-bound, bound};
    }
    if (order < 0) return Number::whole();
    // Y rises from -∞, at least until past 2 and past its order.
    if (kind_ == BesselKind::y)
      return x.hi <= std::max(2.0, order) ? Number(ends[0].lo, ends[1].hi) : Number::whole();
    if (!is_entire && x.hi.sign() <= 0) return 0;
    // From 0, I rises for ever, and J at least as far as its order (DLMF 10.21.3).
    if ((x.lo.sign() >= 0 || !is_entire) && (kind_ == BesselKind::i || x.hi <= order))
      return Number(ends[0].lo, ends[1].hi).not_negative();
    return kind_ == BesselKind::j ? Number(-1, 1) : Number::whole();
  }

  [[nodiscard]] std::size_t cost() const override {
    return kind_ == BesselKind::y || kind_ == BesselKind::k ? 1500 : 300;
  }

  BesselKind kind_;
  int denominator_;
};

const Bessel& bessel_function(BesselKind kind, int denominator) {
  static const std::deque<Bessel> all = [] {
    std::deque<Bessel> made;
    for (int i = 0; i < 4 * most_denominator; ++i)
      made.emplace_back(static_cast<BesselKind>(i % 4), i / 4 + 1);
    return made;
  }();
  return all[4 * static_cast<std::size_t>(denominator - 1) + static_cast<std::size_t>(kind)];
}

/// The numerator and the denominator of an order. @throws Error unless it is a number or a simple fraction.
std::pair<double, int> fraction_in(const Formula& order) {
  using Op = Formula::Op;
  if (order.op == Op::constant) return {order.value, 1};
  const auto is_integer = [](const Formula& part) { return part.op == Op::constant && is_whole(part.value); };
  if (order.op == Op::divide && is_integer(*order.a) && is_integer(*order.b) && order.b->value >= 1 &&
      order.b->value <= most_denominator)
    return {order.a->value, static_cast<int>(order.b->value)};
  if (order.op == Op::multiply && order.a->op == Op::divide && order.b->op == Op::constant &&
      order.b->value == -1) {
    const auto [numerator, denominator] = fraction_in(*order.a);
    return {-numerator, denominator};
  }
  throw Error(
      "the order of a Bessel function comes first, and must be a number such as 2.5, or a fraction such as "
      "1/3 "
      "with a denominator up to " +
      std::to_string(most_denominator));
}

/// A negative order gives the same function as the positive one for K. If it is whole, it does so for the
/// others too, but for the sign of J and Y.
Expression bessel_of(BesselKind kind, const Expression& order, const Expression& a) {
  const auto [numerator, denominator] = fraction_in(*Formula::of(order));
  if (std::abs(numerator) > limits::bessel_order * denominator)
    throw Error("the order of a Bessel function is past the limit of " +
                std::to_string(static_cast<int>(limits::bessel_order)));
  const bool is_mirrored = kind == BesselKind::k || (denominator == 1 && is_whole(numerator));
  const Expression value =
      bessel_function(kind, denominator).applied(is_mirrored ? std::abs(numerator) : numerator, a);
  const bool alternates = kind == BesselKind::j || kind == BesselKind::y;
  return is_mirrored && alternates && numerator < 0 && !is_whole(numerator / 2) ? -value : value;
}

}  // namespace

Expression jv(const Expression& order, const Expression& a) { return bessel_of(BesselKind::j, order, a); }
Expression yv(const Expression& order, const Expression& a) { return bessel_of(BesselKind::y, order, a); }
Expression iv(const Expression& order, const Expression& a) { return bessel_of(BesselKind::i, order, a); }
Expression kv(const Expression& order, const Expression& a) { return bessel_of(BesselKind::k, order, a); }

}  // namespace osculate
