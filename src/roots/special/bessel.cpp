// The Bessel functions of order ν solve x² y'' + x y' + (s x² - ν²) y = 0, with s = 1 for J and Y, and s = -1
// for I and K. Arb gives the value and the slope at a point, and that equation gives the other coefficients.

#include "numeric/elementary.hpp"
#include "roots/special/arb_function.hpp"
#include "roots/special/bessel_forms.hpp"

#include <osculate/special_functions.hpp>

namespace osculate {
namespace {

using namespace detail;

using ArbBessel = void (*)(arb_t, const arb_t, const arb_t, slong);

bool is_whole(double order) { return order == std::floor(order); }

/// The parameter is the order. It is not negative if it is whole, nor for K.
class Bessel final : public ArbFunction {
 public:
  Bessel(BesselKind kind, ArbBessel compute) : kind_(kind), compute_(compute) {}

  [[nodiscard]] Domain domain(double order) const override {
    if (kind_ == BesselKind::y || kind_ == BesselKind::k) return Domain::positive;
    return is_whole(order) ? Domain::everywhere : order > 0 ? Domain::not_negative : Domain::positive;
  }

  // DLMF 10.6.1-2 and 10.29.1-2. Only the second form keeps the order exact, and only the first has a value
  // at 0.
  [[nodiscard]] Expression derivative(double order, const Expression& a) const override {
    const Expression next = of(order + 1, a) * sign_of_next();
    if (order == 0) return next;
    if (domain(order) == Domain::everywhere) return (of(order - 1, a) + next) / 2;
    if (Dyadic(order) + 1 != order + 1)
      throw Error(
          "the derivative of a Bessel function needs an order that is a binary fraction, such as 0.5");
    return order * of(order, a) / a + next;
  }

  [[nodiscard]] std::optional<Expression> asymptotic_form(double order, Interval x,
                                                          bool is_small) const override {
    return is_small ? bessel_near_zero(kind_, order, x) : bessel_far_out(kind_, order, x);
  }

 private:
  [[nodiscard]] bool is_modified() const { return kind_ == BesselKind::i || kind_ == BesselKind::k; }
  /// The slope is ν y/x plus this times the function of order ν + 1.
  [[nodiscard]] int sign_of_next() const { return kind_ == BesselKind::i ? 1 : -1; }

  /// A search asks for the same points again: the centre of a piece is an end of the next two. Only an equal
  /// precision is reused, so that no result depends on what the thread did before.
  [[nodiscard]] ArbBall value(const ArbBall& order, const ArbBall& x, int bits) const {
    struct Entry {
      ArbBessel function = nullptr;
      int bits = 0;
      ArbBall order{};
      ArbBall x{};
      ArbBall value{};
    };
    thread_local std::array<Entry, 128> recent;
    thread_local std::size_t oldest = 0;
    for (const Entry& entry : recent) {
      if (entry.function == compute_ && entry.bits == bits && arb_equal(entry.x, x) != 0 &&
          arb_equal(entry.order, order) != 0)
        return entry.value;
    }
    Entry& entry = recent[oldest++ % recent.size()] = {compute_, bits, order, x};
    compute_(entry.value, order, x, bits);
    return entry.value;
  }

  [[nodiscard]] ArbSeries at_point(double order, const ArbBall& x, int count, int bits) const override {
    if (domain(order) == Domain::everywhere &&
        arf_cmpabs_2exp_si(arb_midref(static_cast<arb_srcptr>(x)), 0) < 0)
      return from_other_orders(static_cast<int>(order), x, count, bits);
    const ArbBall nu(order);
    ArbSeries c(std::max(count, 2));
    c[0] = value(nu, x, bits);
    if (count > 1) {
      c[1] = value(ArbBall(Dyadic(order) + 1), x, bits);
      arb_mul_si(c[1], c[1], sign_of_next(), bits);
      ArbBall ratio;
      arb_div(ratio, nu, x, bits);
      arb_addmul(c[1], ratio, c[0], bits);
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

  [[nodiscard]] Number last_coefficient(double order, const Number& x,
                                        const std::array<std::vector<Number>, 2>& ends) const override {
    // The derivatives of K are monotone (DLMF 10.32.9). Those of I of whole order have power series whose
    // terms are positive, and are even or odd.
    Number monotone = hull(ends[0].back(), ends[1].back());
    if (kind_ == BesselKind::k) return monotone;
    const bool is_entire = domain(order) == Domain::everywhere;
    if (kind_ == BesselKind::i && is_entire) return x.sign() != 0 ? monotone : hull(monotone, Number(0));
    const auto k = static_cast<int>(ends[0].size() - 1);
    Dyadic bound = x.sign() != 0 ? bound_by_equation(order, x, ends[0], k) : dyadic_infinity();
    if (is_entire)
      bound = std::min(bound, over_factorial(bound_on_j(std::max(static_cast<int>(order) - k, 0), x), k).hi);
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
  /// by at most the factor exp(λ + 1/m) in a unit of length.
  static Dyadic bound_by_equation(double order, const Number& x, const std::vector<Number>& at_lower_end,
                                  int k) {
    using Rough = Enclosure<double>;
    using Functions = Elementary<double>;
    const double nearest = std::min(x.absolute().lo.enclosure().lo, 1e100);
    if (nearest < 1e-100) return dyadic_infinity();
    const double r = std::min(nearest / 2, k / (1 + 2 * (std::abs(order) + 1) / nearest));
    const Rough least = Rough(nearest) - r;
    const Rough lambda = ((Rough(order) / least).squared() + 1).square_root();
    const Rough length = Rough(x.width().enclosure().hi) + r;
    const Rough twos =
        ((Rough(lambda.hi) + Rough(1) / least) * length - Functions::log(r) * k) / Functions::log(2);
    if (!(twos.hi < 1e6)) return dyadic_infinity();
    const Dyadic start = std::max(at_lower_end[0].magnitude(), (at_lower_end[1] / lambda.hi).magnitude());
    return scaled(start, static_cast<int>(std::ceil(twos.hi)), 1);
  }

  [[nodiscard]] Number rough_values(double order, const Number& x,
                                    const std::array<Number, 2>& ends) const override {
    if (kind_ == BesselKind::k) return Number(ends[1].lo, ends[0].hi).not_negative();
    if (order < 0) return Number::whole();
    // Y rises from -∞, at least until past 2 and past its order.
    if (kind_ == BesselKind::y)
      return x.hi <= std::max(2.0, order) ? Number(ends[0].lo, ends[1].hi) : Number::whole();
    if (!is_whole(order) && x.hi.sign() <= 0) return 0;
    // From 0, I rises for ever, and J at least as far as its order (DLMF 10.21.3).
    if ((x.lo.sign() >= 0 || !is_whole(order)) && (kind_ == BesselKind::i || x.hi <= order))
      return Number(ends[0].lo, ends[1].hi).not_negative();
    return kind_ == BesselKind::j ? Number(-1, 1) : Number::whole();
  }

  [[nodiscard]] std::size_t cost() const override {
    return kind_ == BesselKind::y || kind_ == BesselKind::k ? 1500 : 300;
  }

  BesselKind kind_;
  ArbBessel compute_;
};

/// J, Y or I. A negative whole order gives the same function as the positive one, but for the sign of J and
/// Y.
Expression bessel_of(const Bessel& function, double order, const Expression& a, bool alternates) {
  if (!(std::abs(order) <= limits::bessel_order))
    throw Error("the order of a Bessel function is past the limit of " +
                std::to_string(static_cast<int>(limits::bessel_order)));
  if (order > 0 || !is_whole(order)) return function.of(order, a);
  const Expression positive = function.of(std::abs(order), a);
  return alternates && !is_whole(order / 2) ? -positive : positive;
}

}  // namespace

Expression jv(double order, const Expression& a) {
  static const Bessel function(BesselKind::j, arb_hypgeom_bessel_j);
  return bessel_of(function, order, a, true);
}

Expression yv(double order, const Expression& a) {
  static const Bessel function(BesselKind::y, arb_hypgeom_bessel_y);
  return bessel_of(function, order, a, true);
}

Expression iv(double order, const Expression& a) {
  static const Bessel function(BesselKind::i, arb_hypgeom_bessel_i);
  return bessel_of(function, order, a, false);
}

Expression kv(double order, const Expression& a) {
  static const Bessel function(BesselKind::k, arb_hypgeom_bessel_k);
  return bessel_of(function, std::abs(order), a, false);
}

}  // namespace osculate
