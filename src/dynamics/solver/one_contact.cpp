#include "dynamics/solver/one_contact.hpp"

#include <numbers>

namespace osculate::solver::detail {
namespace {

/// The impulse on the cone's edge in a direction, that closes the contact. Only if the slip is then against
/// it.
template <int D>
std::optional<Vector<D>> slide_along(const Matrix<D>& w, const Vector<D>& q, double mu,
                                     const Vector<D - 1>& way) {
  Vector<D> r;
  r << 1, mu * way;
  const double rate = w.row(0).dot(r);
  if (!(rate > 0)) return std::nullopt;
  r *= -q[0] / rate;
  if (mu > 0 && !((w * r + q).template tail<D - 1>().dot(way) <= 0)) return std::nullopt;
  return r;
}

Vector<2> across(const Vector<2>& v) { return {-v[1], v[0]}; }
Vector<2> turned(const Vector<2>& v, double angle) {
  return std::cos(angle) * v + std::sin(angle) * across(v);
}

/// With friction in the direction t and the contact closed, the slip is a positive multiple of c + M t. The
/// contact slides where that is along t.
struct Slip {
  Slip(const Matrix<3>& w, const Vector<3>& q, double mu)
      : c(q.tail<2>() * w(0, 0) - q[0] * w.col(0).tail<2>()),
        m(mu * (q.tail<2>() * w.row(0).tail<2>() - q[0] * w.bottomRightCorner<2, 2>())) {}

  [[nodiscard]] double aside(const Vector<2>& t) const { return across(t).dot(c + m * t); }
  [[nodiscard]] double rate(const Vector<2>& t) const {
    return across(t).dot(m * across(t)) - t.dot(c + m * t);
  }

  Vector<2> c;
  Matrix<2> m;
};

std::optional<Vector<2>> by_newton(const Slip& slip, Vector<2> t) {
  for (int round = 0; round < 8; ++round) {
    const double step = -slip.aside(t) / slip.rate(t);
    t = (t + step * across(t)).normalized();
    if (std::abs(step) < 1e-8) return t;  // The next would be below rounding.
  }
  return std::nullopt;
}

/// The point between two where a function changes sign.
template <class Function>
double bisect(Function f, double lo, double hi) {
  const bool rises = f(lo) < f(hi);
  for (int round = 0; round < 54; ++round) ((f((lo + hi) / 2) < 0) == rises ? lo : hi) = (lo + hi) / 2;
  return (lo + hi) / 2;
}

/// At most four numbers, in order.
struct Roots {
  std::array<double, 4> at{};
  int count = 0;
};

/// The sign changes in [-1, 1] of a polynomial, lowest coefficient first. One lies between two of its
/// derivative's.
template <std::size_t N>
Roots sign_changes(const std::array<double, N>& p) {
  Roots roots;
  if constexpr (N > 1) {
    std::array<double, N - 1> derivative{};
    for (std::size_t k = 1; k < N; ++k) derivative[k - 1] = static_cast<double>(k) * p[k];
    const Roots turns = sign_changes(derivative);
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

/// On each half of the circle, t = ((1 - x²) e + 2x e⊥) / (1 + x²) makes the condition a quartic in x.
std::optional<Vector<3>> by_quartic(const Matrix<3>& w, const Vector<3>& q, double mu,
                                    const Vector<2>& start) {
  const Slip slip(w, q, mu);
  for (const Vector<2>& e : {start, Vector<2>(-start)}) {
    const Vector<2> f = across(e);
    const double along = e.dot(slip.c);
    const double aside = f.dot(slip.c);
    const double fe = f.dot(slip.m * e);
    const double stretch = f.dot(slip.m * f) - e.dot(slip.m * e);
    const Roots roots = sign_changes<5>({aside + fe, 2 * (stretch - along), -2 * fe - 4 * e.dot(slip.m * f),
                                         -2 * (stretch + along), fe - aside});
    for (int k = 0; k < roots.count; ++k) {
      if (auto r = slide_along<3>(w, q, mu, turned(e, 2 * std::atan(roots.at[k])))) return r;
    }
  }
  return std::nullopt;
}

/// Steps round the cone, against the slip and by doubling steps, until the slip changes sides.
std::optional<Vector<2>> by_bisection(const Slip& slip, const Vector<2>& start) {
  const auto f = [&](double angle) { return slip.aside(turned(start, angle)); };
  const bool negative = f(0) < 0;
  double from = 0;
  for (double step = negative ? 0.01 : -0.01; std::abs(from) < 2 * std::numbers::pi;
       step = std::clamp(2 * step, -0.5, 0.5)) {
    if ((f(from + step) < 0) != negative)
      return turned(start, bisect(f, std::min(from, from + step), std::max(from, from + step)));
    from += step;
  }
  return std::nullopt;
}

}  // namespace

// In the plane there are only two directions to try.
std::optional<Vector<2>> slide(const Matrix<2>& w, const Vector<2>& q, double mu, const Vector<2>& near,
                               Search /*search*/) {
  const Vector<1> way(near[1] < 0 ? -1.0 : 1.0);
  const std::optional<Vector<2>> r = slide_along<2>(w, q, mu, way);
  return r ? r : slide_along<2>(w, q, mu, -way);
}

std::optional<Vector<3>> slide(const Matrix<3>& w, const Vector<3>& q, double mu, const Vector<3>& near,
                               Search search) {
  const double size = slip_of(near);
  const Vector<2> start =
      size > 0 && std::isfinite(size) ? Vector<2>(near.tail<2>() / size) : Vector<2>(1, 0);
  if (mu == 0) return slide_along<3>(w, q, mu, start);
  const Slip slip(w, q, mu);
  const std::optional<Vector<2>> way =
      search == Search::exact ? by_newton(slip, start) : by_bisection(slip, start);
  const std::optional<Vector<3>> r = way ? slide_along<3>(w, q, mu, *way) : std::nullopt;
  return r || search == Search::bisection ? r : by_quartic(w, q, mu, start);
}

}  // namespace osculate::solver::detail
