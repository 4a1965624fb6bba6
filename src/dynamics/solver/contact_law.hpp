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

/// The length of the tangential part of a velocity or an impulse. The normal part is entry 0.
template <int D>
double tangential_norm(const Vector<D>& v) {
  if constexpr (D == 2) return std::abs(v[1]);
  return v.template tail<D - 1>().norm();
}

/// Shortens the friction of an impulse to what Coulomb's law allows for its normal part.
template <int D>
void clamp_to_friction_disc(double mu, Vector<D>& r) {
  if (const double friction = tangential_norm(r); friction > mu * r[0])
    r.template tail<D - 1>() *= mu * r[0] / friction;
}

/// The law that a block of D rows obeys: Signorini's condition with Coulomb friction for a contact, or else a
/// unilateral or bilateral constraint for each row.
template <int D>
struct ContactLaw {
  /// The nearest impulse that the law allows. For a contact, this is the projection on the friction cone.
  [[nodiscard]] Vector<D> project(Vector<D> r) const {
    if (!is_contact) {
      for (int k = 0; k < D; ++k) r[k] = is_unilateral[k] ? std::max(r[k], 0.0) : r[k];
      return r;
    }
    const double slip = tangential_norm(r);
    if (mu * slip <= -r[0]) return Vector<D>::Zero();
    if (slip <= mu * r[0]) return r;
    r[0] = (r[0] + mu * slip) / (1 + mu * mu);
    r.template tail<D - 1>() *= mu * r[0] / slip;
    return r;
  }

  /// Adds De Saxcé's term μ‖u_T‖ to the normal velocity. It turns Coulomb's law into a complementarity
  /// condition between the friction cone and its dual.
  [[nodiscard]] Vector<D> with_de_saxce_term(Vector<D> u) const {
    if (is_contact) u[0] += mu * tangential_norm(u);
    return u;
  }

  /// The natural map r − proj(r − u), which is 0 exactly where the law holds. u includes De Saxcé's term
  /// unless `relaxed` is set.
  [[nodiscard]] Vector<D> natural_map(const Vector<D>& r, const Vector<D>& u, bool relaxed = false) const {
    const Vector<D> w = relaxed ? u : with_de_saxce_term(u);
    const Vector<D> tried = r - w;
    const Vector<D> allowed = project(tried);
    // Where the projection changes nothing, the map equals w. Computing it as a difference would let a large
    // impulse round w away.
    return (allowed.array() == tried.array()).select(w, r - allowed);
  }

  bool is_contact = false;
  /// For each row of a block that is no contact, whether it can only push.
  std::array<bool, D> is_unilateral{};
  double mu = 0;
};

}  // namespace osculate::solver::detail
