#include "testing/generators/rise.hpp"

#include "numeric/rounding.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

Dyadic rounded(const Dyadic& x, int bits) {
  return x.is_zero() ? x : floor(x.scaled(bits - x.top_bit()) + 0.5).scaled(x.top_bit() - bits);
}

}  // namespace

Rise::Series::Series(std::vector<Dyadic> exact) : derivatives(std::move(exact)) {
  double factorial = 1;
  for (const Dyadic& derivative : derivatives) {
    coefficients.push_back(derivative.nearest() / factorial);
    factorial *= static_cast<double>(coefficients.size());
  }
}

double Rise::Series::estimate(double h, int first) const {
  double sum = 0;
  for (auto k = std::ssize(coefficients) - 1; k >= first; --k) sum = sum * h + coefficients[k];
  return sum;
}

Dyadic Rise::Series::change(const Dyadic& h, int slope) const {
  const auto count = static_cast<int>(derivatives.size());
  Dyadic sum;
  for (int k = count - 1 - slope; k > 0; --k)
    sum = rounded(quotient((sum + derivatives[k + slope]) * h, k, 192), 192);
  return slope == 0 || count == 1 ? sum : sum + derivatives[1];
}

Rise::Rise(int order, std::vector<Dyadic> of_f, std::vector<Dyadic> of_weight)
    : order_(order), f_(std::move(of_f)), weight_(std::move(of_weight)) {}

double Rise::estimate(double h) const {
  double rise = leading();
  for (int k = 0; k < order_; ++k) rise *= h;
  return rise;
}

// The term of F' w - F w' in h^(k-1) is the sum of (k - 2j) F_(k-j) w_j. Only sizes are added here, so
// nothing cancels, and the sum is right to a few hundred roundings.
bool Rise::is_monotone(double reach) const {
  double others = 0;
  for (int k = terms - 1; k > order_; --k) {
    for (int j = 0; j <= k - order_ && j < std::ssize(weight_.coefficients); ++j)
      others += std::abs((k - 2 * j) * f_.coefficients[k - j] * weight_.coefficients[j]);
    others *= reach;
  }
  return others < 0.875 * order_ * std::abs(leading());
}

int Rise::sign_on(int side) const { return (leading() > 0) == (side > 0 || order_ % 2 == 0) ? 1 : -1; }

Dyadic Rise::gap(const Dyadic& distance, const Dyadic& h, int slope) const {
  return f_.change(h, slope) + distance * (weight_.change(h, slope) + (slope == 0 ? 1 : 0));
}

std::optional<Dyadic> Rise::crossing(const Dyadic& distance, double end) const {
  const int side = end > 0 ? 1 : -1;
  if (sign_on(side) == distance.sign() || gap(distance, end, 0).sign() == distance.sign())
    return std::nullopt;
  // Bisect on log₂|h|, which doubles can hold for any distance. That gives 40 bits, and each of two Newton
  // steps doubles them.
  Interval log{-1200, std::log2(std::abs(end))};
  for (int i = 0; i < 56; ++i) {
    const double h = side * std::exp2(middle(log));
    const double q = f_.estimate(h, order_) / weight_.estimate(h, 0);
    (order_ * middle(log) + std::log2(std::abs(q)) < log_size(distance) ? log.lo : log.hi) = middle(log);
  }
  Dyadic h =
      Dyadic(side * std::exp2(log.lo - std::floor(log.lo))).scaled(static_cast<int>(std::floor(log.lo)));
  for (int i = 0; i < 2; ++i) h = rounded(h - quotient(gap(distance, h, 0), gap(distance, h, 1), 160), 160);
  return rounded(h, 110);
}

void Rise::add_events(Scenario& scenario) const {
  const State before = state_of(sign_on(-1));
  const State after = state_of(sign_on(1));
  scenario.throughout = state_of(scenario.distance.sign());
  if (scenario.distance.is_zero()) return scenario.events.push_back({0, before, after, order_});
  if (const std::optional<Dyadic> h = crossing(scenario.distance, scenario.valid_times.lo))
    scenario.events.push_back({*h, before, scenario.throughout, 1});
  if (const std::optional<Dyadic> h = crossing(scenario.distance, scenario.valid_times.hi))
    scenario.events.push_back({*h, scenario.throughout, after, 1});
}

}  // namespace osculate::detail
