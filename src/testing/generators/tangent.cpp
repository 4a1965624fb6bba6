// The families `tangent` and `near_graze`: a tangency of any order m from 1 to 8, and its near misses.
//
// Both angles are 0 at h = 0. If a spins at α and b at α + β, the tip r of b is at
//
//     z(h) = exp(-iαh) (p + v h + g h²/2) + exp(iβh) r
//
// in the frame of a. Each derivative of its height is linear in the eight coordinates of p, v, g and r. So
// for whole spins, the first m - 1 derivatives vanish on an integer lattice of those coordinates. The
// ground's top is then put through the tip.
//
// The answer is right for |h| up to a bound, the reach. Within the reach, the Taylor series shows the height
// to be monotone on each side of 0. Also, b turns by at most a radian against a, so the tip stays its lowest
// point. The ground is made wide and deep enough for any motion that the series allows.
//
// Body a turns by at most 2 radians within the reach, so the remainder of the series is below 2^-130 of the
// coordinates.

#include "testing/generators/rise.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace osculate::detail {
namespace {

struct TipPath {
  int alpha = 0;
  int beta = 0;
  std::array<Vec2, 4> vectors{};  ///< p, v, g and r.

  /// z and its derivatives at 0, exactly.
  [[nodiscard]] std::vector<Complex> derivatives(int count) const {
    const auto turned = [](int rate, const Complex& z) {
      return Complex{Dyadic(-rate) * z.im, Dyadic(rate) * z.re};
    };
    std::array<Complex, 4> z;
    for (std::size_t i = 0; i < z.size(); ++i) z[i] = {vectors[i].x, vectors[i].y};
    std::vector<Complex> result;
    result.reserve(count);
    for (int k = 0; k < count; ++k) {
      result.push_back(z[0] + z[3]);
      z = {turned(-alpha, z[0]) + z[1], turned(-alpha, z[1]) + z[2], turned(-alpha, z[2]),
           turned(beta, z[3])};
    }
    return result;
  }
};

/// The coordinates of p, v, g and r as whole numbers: p.x, p.y, v.x, …
using Lattice = std::array<std::int64_t, 8>;

/// The k-th derivative of the height. Spins are at most 8, and coordinates stay below 2^30.
std::int64_t height_derivative(Lattice z, int alpha, int beta, int k) {
  for (; k > 0; --k) {
    z = {alpha * z[1] + z[2], -alpha * z[0] + z[3], alpha * z[3] + z[4], -alpha * z[2] + z[5],
         alpha * z[5],        -alpha * z[4],        -beta * z[7],        beta * z[6]};
  }
  return z[1] + z[7];
}

/// A basis of the paths for which derivatives 1 to `order` - 1 of the height vanish, by fraction-free
/// elimination. A `straight` path has no acceleration.
std::vector<Lattice> flat_paths(int alpha, int beta, int order, bool straight) {
  std::vector<Lattice> basis;
  for (const int i : {3, 2, 1, 0, 5, 4, 7, 6}) {
    if (!straight || i / 2 != 2) basis.emplace_back()[i] = 1;
  }
  for (int k = 1; k < order; ++k) {
    const auto slope = [&](const Lattice& z) { return height_derivative(z, alpha, beta, k); };
    const auto found = std::ranges::find_if(basis, slope);
    if (found == basis.end()) continue;
    const Lattice pivot = *found;
    basis.erase(found);
    for (Lattice& z : basis) {
      const std::int64_t common = std::gcd(slope(pivot), slope(z));
      const std::int64_t keep = slope(pivot) / common;
      const std::int64_t take = slope(z) / common;
      std::int64_t divisor = 0;
      for (std::size_t i = 0; i < z.size(); ++i)
        divisor = std::gcd(divisor, z[i] = keep * z[i] - take * pivot[i]);
      for (std::int64_t& x : z) x /= std::max<std::int64_t>(divisor, 1);
    }
  }
  return basis;
}

/// Adds a multiple of a basis vector, brought to a size of about 1.
void add(TipPath& path, const Lattice& z, double weight) {
  std::int64_t largest = 0;
  for (const std::int64_t x : z) largest = std::max(largest, std::abs(x));
  const double unit = std::ldexp(weight, -std::ilogb(static_cast<double>(largest)));
  for (std::size_t i = 0; i < path.vectors.size(); ++i)
    path.vectors[i] =
        path.vectors[i] + unit * Vec2{static_cast<double>(z[2 * i]), static_cast<double>(z[2 * i + 1])};
}

TipPath draw_path(int order, ChoiceSequence& draw) {
  TipPath path{draw.within(3), draw.within(4)};
  const bool straight = !draw.one_in(2) && order <= 6;
  // Some spins cannot give the order. Without spin it is at most 2, and with α = ±β at most 6.
  for (;; order > 3 && path.alpha == 0 ? ++path.alpha : ++path.beta) {
    const std::vector<Lattice> basis =
        flat_paths(path.alpha, path.beta, order, straight && (order != 2 || path.beta != 0));
    const auto leading = std::ranges::find_if(
        basis, [&](const Lattice& z) { return height_derivative(z, path.alpha, path.beta, order); });
    if (leading == basis.end()) continue;
    for (const Lattice& z : basis) add(path, z, draw.within(4) / 8.0);
    if (path.derivatives(order + 1).back().im.is_zero()) add(path, *leading, 1);
    break;
  }
  // Flip the path so that seven cases in eight start apart.
  const int before = path.derivatives(order + 1).back().im.sign() * (order % 2 == 0 ? 1 : -1);
  if ((before < 0) != draw.one_in(8)) {
    for (Vec2& v : path.vectors) v = -v;
  }
  return path;
}

/// The Taylor series of the tip's path.
class TipSeries {
 public:
  explicit TipSeries(const TipPath& path) {
    double factorial = 1;
    int k = 0;
    for (const Complex& derivative : path.derivatives(Rise::terms)) {
      coefficients_[k] = {derivative.re.nearest() / factorial, derivative.im.nearest() / factorial};
      heights_.push_back(derivative.im);
      factorial *= ++k;
    }
  }

  [[nodiscard]] Vec2 start() const { return coefficients_[0]; }
  [[nodiscard]] Rise rise(int order) const { return {order, heights_}; }

  /// A bound, up to rounding, on how far the tip gets from its start along each axis.
  [[nodiscard]] Vec2 travel(double reach) const {
    Vec2 sum;
    for (int k = Rise::terms - 1; k > 0; --k)
      sum = reach * (sum + Vec2{std::abs(coefficients_[k].x), std::abs(coefficients_[k].y)});
    return sum;
  }

 private:
  std::vector<Dyadic> heights_;  ///< The derivatives of the height.
  std::array<Vec2, Rise::terms> coefficients_;
};

}  // namespace

Scenario tangent_scenario(int order, const Offset& offset, ChoiceSequence& draw) {
  const TipPath path = draw_path(order, draw);
  const TipSeries series(path);
  const Rise rise = series.rise(order);
  const double size = draw.pick({1.0, 0.5});
  // A segment for the ground must not be passed by all of b, whose top is at least size / 8.4 above its tip.
  const bool thin = draw.one_in(8);
  double reach = 1;
  while (reach * std::abs(path.beta) > 1 || reach * std::abs(path.alpha) > 2 || !rise.is_monotone(reach) ||
         (thin && series.travel(reach).y > size / 16)) {
    reach /= 2;
  }

  Scenario scenario;
  scenario.valid_times = {-reach, reach};
  const Padding padding(draw);
  Vec2 touch_point = series.start() - Vec2{0, padding.total()};
  scenario.distance =
      offset.move(touch_point.y, -1, draw, std::min(-6, std::ilogb(rise.estimate(reach / 2))));
  const Vec2 travel = series.travel(reach);
  scenario.a = {ground(touch_point, std::ceil(travel.x + 2.5 * size), thin ? 0 : travel.y + 0.25, draw),
                {.angular_velocity = 1.0 * path.alpha}};
  scenario.b = {{spike(path.vectors[3], size, thin, draw)},
                {path.vectors[0], path.vectors[1], path.vectors[2], 0, 1.0 * (path.alpha + path.beta)}};
  padding.apply(scenario);
  rise.add_events(scenario);
  return scenario;
}

}  // namespace osculate::detail
