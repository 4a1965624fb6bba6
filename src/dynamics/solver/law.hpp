#pragma once

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>

namespace osculate::solver::detail {

template <int D>
using Vector = Eigen::Matrix<double, D, 1>;
template <int D>
using Matrix = Eigen::Matrix<double, D, D>;

template <int D>
double slip_of(const Vector<D>& v) {
  if constexpr (D == 2) return std::abs(v[1]);
  return v.template tail<D - 1>().norm();
}

/// What D rows obey: those of one contact, or separate rows that are packed together.
template <int D>
struct Law {
  /// The nearest impulse that is allowed.
  [[nodiscard]] Vector<D> project(Vector<D> r) const {
    if (!is_contact) {
      for (int k = 0; k < D; ++k) r[k] = pushes[k] ? std::max(r[k], 0.0) : r[k];
      return r;
    }
    const double slip = slip_of(r);
    if (mu * slip <= -r[0]) return Vector<D>::Zero();
    if (slip <= mu * r[0]) return r;
    r[0] = (r[0] + mu * slip) / (1 + mu * mu);
    r.template tail<D - 1>() *= mu * r[0] / slip;
    return r;
  }

  /// With De Saxcé's term.
  [[nodiscard]] Vector<D> modified(Vector<D> u) const {
    if (is_contact) u[0] += mu * slip_of(u);
    return u;
  }

  /// The natural map, which is 0 where the law holds. `relaxed` leaves out De Saxcé's term.
  [[nodiscard]] Vector<D> error(const Vector<D>& r, const Vector<D>& u, bool relaxed = false) const {
    const Vector<D> w = relaxed ? u : modified(u);
    const Vector<D> tried = r - w;
    const Vector<D> allowed = project(tried);
    // Where nothing is cut off it is the velocity, which a large impulse would round away.
    return (allowed.array() == tried.array()).select(w, r - allowed);
  }

  bool is_contact = false;
  std::array<bool, D> pushes{};  ///< Of separate rows: unilateral, and not bilateral.
  double mu = 0;
};

}  // namespace osculate::solver::detail
