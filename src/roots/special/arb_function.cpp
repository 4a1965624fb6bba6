#include "roots/special/arb_function.hpp"

namespace osculate::detail {
namespace {

using Number = Enclosure<Dyadic>;

/// Whether the series has about that many correct bits. Two neighbouring coefficients are judged together,
/// since one of them may be near a zero.
bool is_accurate(const ArbSeries& series, int bits) {
  const auto is_good = [bits](const ArbBall& c) { return arb_rel_accuracy_bits(c) >= bits; };
  const auto is_finite = [](const ArbBall& c) { return arb_is_finite(c) != 0; };
  const std::size_t last = series.size() - 1;
  return std::ranges::all_of(series, is_finite) && (is_good(series[0]) || (last > 0 && is_good(series[1]))) &&
         (is_good(series[last]) || (last > 0 && is_good(series[last - 1])));
}

}  // namespace

std::vector<Number> ArbFunction::accurately_at(double parameter, const Dyadic& x, int count, int bits,
                                               BudgetMeter& budget) const {
  std::vector<Number> result(count, Number::whole());
  if (const double edge = lower_edge(parameter); is_infinite(x) || (std::isfinite(edge) && x <= edge))
    return result;
  ArbSeries series;
  // Arb's series can cancel, as those of the Bessel functions do, and its radii then show that.
  for (int extra = 11; extra < 4000; extra = 3 * extra + 31) {
    const auto words = 1 + static_cast<std::size_t>(bits + extra) / 128;
    budget.spend((cost() + 4 * static_cast<std::size_t>(count)) * words * (1 + words / 4));
    series = at_point(parameter, ArbBall(x), count, bits + extra);
    if (is_accurate(series, bits - 3)) break;
  }
  std::ranges::transform(series, result.begin(), [bits](const ArbBall& c) { return c.enclosure(bits + 8); });
  return result;
}

Number ArbFunction::last_coefficient(double /*parameter*/, const Number& /*x*/,
                                     const std::array<std::vector<Number>, 2>& ends) const {
  return hull(ends[0].back(), ends[1].back());
}

// With w the width of x, a function whose derivative is within ±D on x stays within wD/2 of the hull of its
// values at the ends. If its second derivative is within ±S, it stays within w²S/8. In terms of Taylor
// coefficients, D = (k + 1) c[k + 1] and S = (k + 1)(k + 2) c[k + 2].
std::vector<Number> ArbFunction::taylor(double parameter, const Number& x, int order, int bits,
                                        BudgetMeter& budget) const {
  clean_up_arb_at_thread_exit();
  // Doubles are computed with dyadic ends too, but the caller's budget must not count that as multiple
  // precision.
  BudgetMeter unlimited(SIZE_MAX);
  const Precision precision(bits + 8, unlimited);
  const bool is_point = x.lo == x.hi;
  const bool is_wide = !x.is_bounded() || x.width() > 0x1p-20;
  const int count = order + (is_point ? 1 : is_wide ? 6 : 3);
  std::array<std::vector<Number>, 2> ends{accurately_at(parameter, x.lo, count, bits, budget)};
  ends[1] = is_point ? ends[0] : accurately_at(parameter, x.hi, count, bits, budget);

  std::vector<Number> result = is_point ? ends[0] : std::vector(count, Number::whole());
  if (!is_point && std::ranges::all_of(ends[0], &Number::is_bounded) &&
      std::ranges::all_of(ends[1], &Number::is_bounded)) {
    const Number width(0, x.width());
    result.back() = last_coefficient(parameter, x, ends);
    for (int k = count - 2; k >= 0; --k) {
      result[k] = hull(ends[0][k], ends[1][k]);
      if (result[k + 1].sign() != 0) continue;
      Dyadic reach = (result[k + 1] * width * (0.5 * (k + 1))).magnitude();
      if (k + 2 < count)
        reach = std::min(reach, (result[k + 2] * width * width * ((k + 1) * (k + 2) / 8.0)).magnitude());
      result[k] = result[k] + Number(-reach, reach);
    }
  }
  if (!is_point || !result[0].is_bounded())
    result[0] = intersection(result[0], rough_values(parameter, x, {ends[0][0], ends[1][0]}));
  result.resize(order + 1);
  return result;
}

}  // namespace osculate::detail
