// Our side of the benchmark in roots.py: for each function, a line of JSON with the roots and the seconds of
// both root finders. Each formula is also valid Python.

#include <osculate/chebyshev_function.hpp>
#include <osculate/find_roots.hpp>

#include <fmt/ranges.h>

#include <chrono>

namespace {

using namespace osculate;
using std::abs, std::cos, std::exp, std::pow, std::sin, std::sqrt;

/// The fastest run in a fifth of a second, and of at least three.
template <class Find>
std::string timed(Find find) {
  using Clock = std::chrono::steady_clock;
  Clock::duration least = Clock::duration::max();
  std::vector<double> roots;
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(200);
  for (int runs = 0; runs < 3 || Clock::now() < end; ++runs) {
    const Clock::time_point start = Clock::now();
    roots = find();
    least = std::min(least, Clock::now() - start);
  }
  return fmt::format(R"({{"seconds":{},"roots":[{}]}})", std::chrono::duration<double>(least).count(),
                     fmt::join(roots, ","));
}

void measure(std::string_view name, Interval x, std::string_view text, Expression (*formula)(Expression),
             double (*box)(double)) {
  const std::string certified = timed([&] {
    std::vector<double> roots;
    for (const Root& root : find_roots(formula, x).roots) roots.push_back(root.x.lo);
    return roots;
  });
  const std::string sampled = timed([&] {
    std::vector<double> roots;
    for (const auto& root : ChebyshevFunction(box, x.lo, x.hi).roots().roots) roots.push_back(root.x);
    return roots;
  });
  fmt::print(R"({{"name":"{}","formula":"{}","interval":[{},{}],"find_roots":{},"ChebyshevFunction":{}}})"
             "\n",
             name, text, x.lo, x.hi, certified, sampled);
}

}  // namespace

#define MEASURE(name, lo, hi, formula) \
  measure(                             \
      name, {lo, hi}, #formula, [](Expression x) { return formula; }, [](double x) { return formula; })

int main() {
  // NOLINTBEGIN(performance-unnecessary-value-param)
  MEASURE("plain", 0, 1, cos(x) - x);
  MEASURE("damped wave", 0, 4, exp(-x) * cos(8 * x));
  MEASURE("chirp", 1, 15, sin(x * x));
  MEASURE("nested", 0, 10, sin(exp(2 * sin(x))));
  MEASURE("Runge", -1, 1, 1 / (1 + 25 * x * x) - 0.5);
  MEASURE("ends", -1, 1, sqrt(2 - x * x) - 1);
  MEASURE("double", 0, 20, 1 + sin(x));
  MEASURE("squared", -2, 2, pow(x * x - 2, 2));
  MEASURE("triple", -1, 2, sin(x) - x);
  MEASURE("close", 0, 1.5, pow(x - 0.5, 3) * (x - 0.501) * (x - 1));
  MEASURE("near miss", 0, 10, 1 + sin(x) + 1e-20);
  MEASURE("wide scale", -100, 10, exp(x) - 1e-30);
  MEASURE("kink", -1, 1, abs(x - 0.25) - 0.5);
  MEASURE("spike", -1, 1, 1 - 2 * exp(-1e8 * pow(x - 0.3, 2)));
  MEASURE("sin 1000x", 0.001, 1, sin(1000 * x));
  MEASURE("sin 10000x", 0.001, 1, sin(10000 * x));
  // NOLINTEND(performance-unnecessary-value-param)
}
