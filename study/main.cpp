// Writes the study's cases as JSON Lines, with what each method made of them in `_study`.
// usage: osculate_study COUNT, for each order and distance

#include "plain.hpp"

#include <osculate/generate.hpp>
#include <osculate/trace.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace osculate::study {
namespace {

/// The fastest of three.
double microseconds(const Query& query) {
  using Clock = std::chrono::steady_clock;
  Clock::duration least = Clock::duration::max();
  for (int i = 0; i < 3; ++i) {
    const Clock::time_point start = Clock::now();
    static_cast<void>(time_of_impact(query));
    least = std::min(least, Clock::now() - start);
  }
  return std::chrono::duration<double, std::micro>(least).count();
}

/// How far the `order` nearest roots are from `x`, as a share of the window.
double scatter(std::vector<std::complex<double>> roots, double x, int order) {
  std::ranges::sort(roots, {}, [x](std::complex<double> z) { return std::abs(z - x); });
  return std::ssize(roots) < order ? 1 : std::abs(roots[order - 1] - x) / 2;
}

/// False if osculate is wrong. A case is left out if it starts inside, or its distance is off by over a
/// fifth.
bool measure(Case generated, double distance) {
  Query& query = generated.query;
  query.settings.first = First::penetration;
  const ExpectedImpact& want = generated.penetration;
  const std::optional<Gap> gap = plain_gap(query);
  if (!gap || want.status == Status::overlap ||
      std::abs(generated.distance - distance) > std::abs(distance) / 5)
    return true;

  const Interval window = query.settings.window;
  const auto time = [window](std::optional<double> x) {
    return x ? fmt::format("{}", window.lo + (window.hi - window.lo) * (*x + 1) / 2) : "null";
  };
  const std::vector<std::complex<double>> roots = chebyshev_roots(*gap);
  const double centre = 2 * (generated.time - window.lo) / (window.hi - window.lo) - 1;
  const double cost = microseconds(query);
  query.settings.tolerance = 0;
  Trace trace;
  const Impact impact = trace_impact(query, trace);
  fmt::print(
      R"({{"_study":{{"distance":{},"chebyshev":{},"sampling":{},"osculate":{},"scatter":{},"bits":{},)"
      R"("microseconds":{}}},{})"
      "\n",
      distance, time(by_parity(roots)), time(by_sampling(*gap)),
      impact.status == Status::hit ? fmt::format("{}", impact.t.lo) : "null",
      scatter(roots, centre, generated.order), trace.precision, cost, to_json(generated).substr(1));
  return impact.status == want.status &&
         (want.status == Status::miss || (impact.t.lo <= want.touch.t && want.touch.t <= impact.t.hi));
}

}  // namespace
}  // namespace osculate::study

int main(int argc, char** argv) {
  using namespace osculate;
  std::vector<double> distances{0};
  for (const int exponent : {4, 6, 8, 10, 12, 14, 15, 16})
    distances.insert(distances.end(), {-std::pow(10, -exponent), std::pow(10, -exponent)});
  const int count = argc > 1 ? std::atoi(argv[1]) : 300;
  bool right = true;
  for (int order = 1; order <= 8; ++order) {
    for (const double distance : distances) {
      const CaseKind kind{distance == 0 ? Family::tangent : Family::near_graze, order, distance};
      for (int i = 0; i < count; ++i) right = study::measure(generate_case(1, i, kind), distance) && right;
    }
  }
  return right ? 0 : 1;
}
