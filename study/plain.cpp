#include "plain.hpp"

#include <osculate/chebyshev.hpp>
#include <osculate/distance.hpp>

#include <cmath>
#include <numbers>

namespace osculate::study {

std::optional<Gap> plain_gap(const Query& query) {
  const Interval window = query.settings.window;
  const GapSample start = gap_at(query.a, query.b, window.lo);
  if (start.a.kind == start.b.kind) return std::nullopt;
  const bool of_a = start.a.kind == Feature::Kind::edge;
  const auto [edge, vertex] = of_a ? std::pair(start.a, start.b) : std::pair(start.b, start.a);
  const Body& ground = of_a ? query.a : query.b;
  const Body& spike = of_a ? query.b : query.a;
  const Part& below = ground.shape.parts()[edge.part];
  const Part& above = spike.shape.parts()[vertex.part];
  const Vec2 from = below.vertices[edge.index];
  const Vec2 to = below.vertices[(edge.index + 1) % below.vertices.size()];
  const Vec2 outward = of_a ? start.normal : -start.normal;

  const auto normal_at = [=, motion = ground.motion](double t) {
    const Vec2 way = point_at(motion, to, t) - point_at(motion, from, t);
    return (1 / std::hypot(way.x, way.y)) * Vec2{way.y, -way.x};
  };
  const double side = dot(normal_at(window.lo), outward) > 0 ? 1 : -1;
  return [=, tip = above.vertices[vertex.index], line = ground.motion, point = spike.motion,
          radius = below.radius + above.radius + query.settings.separation](double x) {
    const double t = window.lo + (window.hi - window.lo) * (x + 1) / 2;
    return side * dot(normal_at(t), point_at(point, tip, t) - point_at(line, from, t)) - radius;
  };
}

std::vector<std::complex<double>> chebyshev_roots(const Gap& gap) {
  constexpr int nodes = 17;
  std::vector<double> coefficients(nodes);
  for (int j = 0; j < nodes; ++j) {
    const double angle = std::numbers::pi * (j + 0.5) / nodes;
    const double value = gap(std::cos(angle));
    for (int k = 0; k < nodes; ++k) coefficients[k] += (k == 0 ? 1 : 2) * value * std::cos(k * angle) / nodes;
  }
  // What is below the rounding of coordinates near 1 is chopped off.
  while (coefficients.size() > 2 && std::abs(coefficients.back()) < 1e-15) coefficients.pop_back();
  return colleague_eigenvalues(coefficients);
}

std::optional<double> by_parity(const std::vector<std::complex<double>>& roots) {
  constexpr double close = 1e-8;
  std::optional<double> unpaired;
  for (const std::complex<double> root : roots) {
    if (std::abs(root.imag()) > close || std::abs(root.real()) > 1) continue;
    if (unpaired && root.real() - *unpaired > close) break;
    unpaired = unpaired ? std::nullopt : std::optional(root.real());
  }
  return unpaired;
}

std::optional<double> by_sampling(const Gap& gap) {
  for (int i = 1; i <= 101; ++i) {
    Interval x{(i - 1) / 50.5 - 1, i / 50.5 - 1};
    if (gap(x.hi) >= 0) continue;
    for (int k = 0; k < 52; ++k) (gap((x.lo + x.hi) / 2) < 0 ? x.hi : x.lo) = (x.lo + x.hi) / 2;
    return x.lo;
  }
  return std::nullopt;
}

}  // namespace osculate::study
