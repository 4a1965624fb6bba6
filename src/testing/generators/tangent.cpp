// A tangency of any order from 1 to 8, and its near misses.
//
// Both angles are 0 at h = 0. If a spins at α and b at α + β, the tip r of b is at
//
//     z(h) = exp(-iαh) (p + v h + g h²/2) + exp(iβh) r
//
// in the frame of a. Each derivative of its height is linear in the eight coordinates of p, v, g and r, so
// with whole spins the first m - 1 vanish on a lattice. The ground's top then goes through the tip.
//
// The story is true for |h| up to a reach at which the height, by its Taylor series, is monotone on each side
// of 0, and b has turned by at most a radian against a, so that the tip is still its lowest point. The ground
// is made wide and deep enough for all that the series allows.

#include "testing/generators/story.hpp"

#include "numeric/rounding.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace osculate::detail {
namespace {

/// With spins of at most 2 radians in the reach, the rest is below 2^-130 of the coordinates.
constexpr int terms = 48;

struct Path {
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

/// p.x, p.y, v.x, …
using Lattice = std::array<std::int64_t, 8>;

/// The k-th derivative of the height. Spins are at most 8, and coordinates stay below 2^30.
std::int64_t height_derivative(Lattice z, int alpha, int beta, int k) {
  for (; k > 0; --k) {
    z = {alpha * z[1] + z[2], -alpha * z[0] + z[3], alpha * z[3] + z[4], -alpha * z[2] + z[5],
         alpha * z[5],        -alpha * z[4],        -beta * z[7],        beta * z[6]};
  }
  return z[1] + z[7];
}

/// A basis of the paths whose height has no derivatives from 1 to `order` - 1, by elimination.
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
void add(Path& path, const Lattice& z, double weight) {
  std::int64_t largest = 0;
  for (const std::int64_t x : z) largest = std::max(largest, std::abs(x));
  const double unit = std::ldexp(weight, -std::ilogb(static_cast<double>(largest)));
  for (std::size_t i = 0; i < path.vectors.size(); ++i)
    path.vectors[i] =
        path.vectors[i] + unit * Vec2{static_cast<double>(z[2 * i]), static_cast<double>(z[2 * i + 1])};
}

Path draw_path(int order, Dice& dice) {
  Path path{dice.within(3), dice.within(4)};
  const bool straight = !dice.one_in(2) && order <= 6;
  // Some spins cannot reach the order: none beyond 2 without any, and none beyond 6 with α = ±β.
  for (;; order > 3 && path.alpha == 0 ? ++path.alpha : ++path.beta) {
    const std::vector<Lattice> basis =
        flat_paths(path.alpha, path.beta, order, straight && (order != 2 || path.beta != 0));
    const auto leading = std::ranges::find_if(
        basis, [&](const Lattice& z) { return height_derivative(z, path.alpha, path.beta, order); });
    if (leading == basis.end()) continue;
    for (const Lattice& z : basis) add(path, z, dice.within(4) / 8.0);
    if (path.derivatives(order + 1).back().im.is_zero()) add(path, *leading, 1);
    break;
  }
  // Most start apart.
  const int before = path.derivatives(order + 1).back().im.sign() * (order % 2 == 0 ? 1 : -1);
  if ((before < 0) != dice.one_in(8)) {
    for (Vec2& v : path.vectors) v = -v;
  }
  return path;
}

Dyadic rounded(const Dyadic& x, int bits) {
  return x.is_zero() ? x : floor(x.scaled(bits - x.top_bit()) + 0.5).scaled(x.top_bit() - bits);
}

/// The tip's Taylor series. Its height rises by h^order Q(h).
class Series {
 public:
  Series(const Path& path, int order) : order_(order), derivatives_(path.derivatives(terms)) {
    double factorial = 1;
    for (int k = 0; k < terms; factorial *= ++k)
      coefficients_[k] = {derivatives_[k].re.nearest() / factorial, derivatives_[k].im.nearest() / factorial};
  }

  [[nodiscard]] Vec2 start() const { return coefficients_[0]; }
  [[nodiscard]] double leading() const { return coefficients_[order_].y; }
  /// The sign of the rise on the side -1 or 1.
  [[nodiscard]] int sign_on(int side) const {
    return (leading() > 0) == (side > 0 || order_ % 2 == 0) ? 1 : -1;
  }

  /// How far the tip can get from its start along each axis, but for rounding.
  [[nodiscard]] Vec2 travel(double reach) const {
    Vec2 sum;
    for (int k = terms - 1; k > 0; --k)
      sum = reach * (sum + Vec2{std::abs(coefficients_[k].x), std::abs(coefficients_[k].y)});
    return sum;
  }

  /// Whether the slope's first term outweighs the others, with an eighth to spare for rounding and the tail.
  [[nodiscard]] bool is_monotone(double reach) const {
    double others = 0;
    for (int k = terms - 1; k > order_; --k) others = reach * (others + k * std::abs(coefficients_[k].y));
    return others < 0.875 * order_ * std::abs(leading());
  }

  /// Where the rise cancels `distance`, if that is between 0 and `end`.
  [[nodiscard]] std::optional<Dyadic> crossing(const Dyadic& distance, double end) const {
    const int side = end > 0 ? 1 : -1;
    if (sign_on(side) == distance.sign() || gap(distance, end, 0).sign() == distance.sign())
      return std::nullopt;
    // Bisect log₂|h| in doubles, which holds any distance. Newton's method then doubles 40 digits twice.
    Interval log{-1200, std::log2(std::abs(end))};
    for (int i = 0; i < 56; ++i) {
      double q = 0;
      const double h = side * std::exp2(middle(log));
      for (int k = terms - 1; k >= order_; --k) q = q * h + coefficients_[k].y;
      (order_ * middle(log) + std::log2(std::abs(q)) < log_size(distance) ? log.lo : log.hi) = middle(log);
    }
    Dyadic h =
        Dyadic(side * std::exp2(log.lo - std::floor(log.lo))).scaled(static_cast<int>(std::floor(log.lo)));
    for (int i = 0; i < 2; ++i) h = rounded(h - quotient(gap(distance, h, 0), gap(distance, h, 1), 160), 160);
    return rounded(h, 110);
  }

 private:
  /// The gap, or with `slope` 1 its derivative.
  [[nodiscard]] Dyadic gap(const Dyadic& distance, const Dyadic& h, int slope) const {
    Dyadic sum;
    for (int k = terms - 1 - slope; k > 0; --k)
      sum = rounded(quotient((sum + derivatives_[k + slope].im) * h, k, 192), 192);
    return sum + (slope == 0 ? distance : derivatives_[1].im);
  }

  int order_;
  std::vector<Complex> derivatives_;
  std::array<Vec2, terms> coefficients_;
};

void tell(const Series& series, int order, Story& story) {
  const State before = state_of(series.sign_on(-1));
  const State after = state_of(series.sign_on(1));
  story.throughout = state_of(story.distance.sign());
  if (story.distance.is_zero()) return story.beats.push_back({0, before, after, order});
  if (const std::optional<Dyadic> h = series.crossing(story.distance, story.reach.lo))
    story.beats.push_back({*h, before, story.throughout, 1});
  if (const std::optional<Dyadic> h = series.crossing(story.distance, story.reach.hi))
    story.beats.push_back({*h, story.throughout, after, 1});
}

}  // namespace

Story tangent_story(int order, const Offset& offset, Dice& dice) {
  const Path path = draw_path(order, dice);
  const Series series(path, order);
  const double size = dice.pick({1.0, 0.5});
  // A segment for the ground must not be passed by all of b, whose top is at least size / 8.4 above its tip.
  const bool thin = dice.one_in(8);
  double reach = 1;
  while (reach * std::abs(path.beta) > 1 || reach * std::abs(path.alpha) > 2 || !series.is_monotone(reach) ||
         (thin && series.travel(reach).y > size / 16)) {
    reach /= 2;
  }

  Story story;
  story.reach = {-reach, reach};
  const Padding padding(dice);
  Vec2 spot = series.start() - Vec2{0, padding.total()};
  double rise = series.leading();
  for (int k = 0; k < order; ++k) rise *= reach / 2;
  story.distance = offset.move(spot.y, -1, dice, std::min(-6, std::ilogb(rise)));
  const Vec2 travel = series.travel(reach);
  story.a = {ground(spot, std::ceil(travel.x + 2.5 * size), thin ? 0 : travel.y + 0.25, dice),
             {.angular_velocity = 1.0 * path.alpha}};
  story.b = {{spike(path.vectors[3], size, thin, dice)},
             {path.vectors[0], path.vectors[1], path.vectors[2], 0, 1.0 * (path.alpha + path.beta)}};
  padding.apply(story);
  tell(series, order, story);
  return story;
}

}  // namespace osculate::detail
