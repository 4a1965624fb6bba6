#include "dynamics/solver/one_contact.hpp"

#include <numbers>

namespace osculate::solver::detail {
namespace {

/// The impulse on the boundary of the friction cone, with friction along `direction`, that makes the normal
/// velocity 0. Returns nothing if there is none, or if the friction would not oppose the slip.
template <int D>
std::optional<Vector<D>> slide_along(const Matrix<D>& w, const Vector<D>& q, double mu,
                                     const Vector<D - 1>& direction) {
  Vector<D> r;
  r << 1, mu * direction;
  const double rate = w.row(0).dot(r);
  if (!(rate > 0)) return std::nullopt;
  r *= -q[0] / rate;
  if (mu > 0 && !((w * r + q).template tail<D - 1>().dot(direction) <= 0)) return std::nullopt;
  return r;
}

Vector<2> perpendicular(const Vector<2>& v) { return {-v[1], v[0]}; }
Vector<2> rotated(const Vector<2>& v, double angle) {
  return std::cos(angle) * v + std::sin(angle) * perpendicular(v);
}

/// The equation for the direction of sliding. With friction along the unit vector t and a normal velocity of
/// 0, the slip is a positive multiple of c + M t. The contact can slide where that vector is parallel to t.
struct SlipEquation {
  SlipEquation(const Matrix<3>& w, const Vector<3>& q, double mu)
      : c(q.tail<2>() * w(0, 0) - q[0] * w.col(0).tail<2>()),
        m(mu * (q.tail<2>() * w.row(0).tail<2>() - q[0] * w.bottomRightCorner<2, 2>())) {}

  /// The cross product of t and c + M t, which is 0 at a solution.
  [[nodiscard]] double misalignment(const Vector<2>& t) const { return perpendicular(t).dot(c + m * t); }
  /// The derivative of `misalignment` by the angle of t.
  [[nodiscard]] double rate(const Vector<2>& t) const {
    return perpendicular(t).dot(m * perpendicular(t)) - t.dot(c + m * t);
  }

  Vector<2> c;
  Matrix<2> m;
};

std::optional<Vector<2>> by_newton(const SlipEquation& slip, Vector<2> t) {
  for (int round = 0; round < 8; ++round) {
    const double step = -slip.misalignment(t) / slip.rate(t);
    t = (t + step * perpendicular(t)).normalized();
    if (std::abs(step) < 1e-8) return t;  // The next step would be below rounding.
  }
  return std::nullopt;
}

/// The point between `lo` and `hi` at which f changes sign.
template <class Function>
double bisect(Function f, double lo, double hi) {
  const bool rises = f(lo) < f(hi);
  for (int round = 0; round < 54; ++round) ((f((lo + hi) / 2) < 0) == rises ? lo : hi) = (lo + hi) / 2;
  return (lo + hi) / 2;
}

/// At most four numbers, in order.
struct SignChanges {
  std::array<double, 4> at{};
  int count = 0;
};

/// The sign changes in [-1, 1] of a polynomial, given with its lowest coefficient first. The polynomial is
/// monotone between the sign changes of its derivative, so each such interval holds at most one.
template <std::size_t N>
SignChanges sign_changes(const std::array<double, N>& p) {
  SignChanges roots;
  if constexpr (N > 1) {
    std::array<double, N - 1> derivative{};
    for (std::size_t k = 1; k < N; ++k) derivative[k - 1] = static_cast<double>(k) * p[k];
    const SignChanges turns = sign_changes(derivative);
    const auto f = [&p](double x) {
      double sum = 0;
      for (std::size_t k = N; k-- > 0;) sum = sum * x + p[k];
      return sum;
    };
    for (int k = 0; k <= turns.count; ++k) {
      const double lo = k == 0 ? -1 : turns.at[k - 1];
      const double hi = k == turns.count ? 1 : turns.at[k];
      if ((f(lo) < 0) != (f(hi) < 0)) roots.at[roots.count++] = bisect(f, lo, hi);
    }
  }
  return roots;
}

/// Tries every root of the equation. On each half of the circle, the substitution t = ((1 - x²) e + 2x e⊥) /
/// (1 + x²) turns it into a quartic in x.
std::optional<Vector<3>> by_quartic(const Matrix<3>& w, const Vector<3>& q, double mu,
                                    const Vector<2>& start) {
  const SlipEquation slip(w, q, mu);
  for (const Vector<2>& e : {start, Vector<2>(-start)}) {
    const Vector<2> f = perpendicular(e);
    const double along = e.dot(slip.c);
    const double misalignment = f.dot(slip.c);
    const double fe = f.dot(slip.m * e);
    const double stretch = f.dot(slip.m * f) - e.dot(slip.m * e);
    const SignChanges roots =
        sign_changes<5>({misalignment + fe, 2 * (stretch - along), -2 * fe - 4 * e.dot(slip.m * f),
                         -2 * (stretch + along), fe - misalignment});
    for (int k = 0; k < roots.count; ++k) {
      if (auto r = slide_along<3>(w, q, mu, rotated(e, 2 * std::atan(roots.at[k])))) return r;
    }
  }
  return std::nullopt;
}

/// Turns the friction towards the opposite of the slip, by growing steps, until the misalignment changes
/// sign. Then it bisects.
std::optional<Vector<2>> by_bisection(const SlipEquation& slip, const Vector<2>& start) {
  const auto f = [&](double angle) { return slip.misalignment(rotated(start, angle)); };
  const bool negative = f(0) < 0;
  double from = 0;
  for (double step = negative ? 0.01 : -0.01; std::abs(from) < 2 * std::numbers::pi;
       step = std::clamp(2 * step, -0.5, 0.5)) {
    if ((f(from + step) < 0) != negative)
      return rotated(start, bisect(f, std::min(from, from + step), std::max(from, from + step)));
    from += step;
  }
  return std::nullopt;
}

}  // namespace

// In the plane there are only two directions to try.
std::optional<Vector<2>> slide(const Matrix<2>& w, const Vector<2>& q, double mu, const Vector<2>& near,
                               SlipSearch /*search*/) {
  const Vector<1> direction(near[1] < 0 ? -1.0 : 1.0);
  const std::optional<Vector<2>> r = slide_along<2>(w, q, mu, direction);
  return r ? r : slide_along<2>(w, q, mu, -direction);
}

std::optional<Vector<3>> slide(const Matrix<3>& w, const Vector<3>& q, double mu, const Vector<3>& near,
                               SlipSearch search) {
  const double size = tangential_norm(near);
  const Vector<2> start =
      size > 0 && std::isfinite(size) ? Vector<2>(near.tail<2>() / size) : Vector<2>(1, 0);
  if (mu == 0) return slide_along<3>(w, q, mu, start);
  const SlipEquation slip(w, q, mu);
  const std::optional<Vector<2>> direction =
      search == SlipSearch::exact ? by_newton(slip, start) : by_bisection(slip, start);
  const std::optional<Vector<3>> r = direction ? slide_along<3>(w, q, mu, *direction) : std::nullopt;
  return r || search == SlipSearch::bisection ? r : by_quartic(w, q, mu, start);
}

}  // namespace osculate::solver::detail
