#pragma once

// The local solvers of the Gauss-Seidel methods. Each works on one contact, whose velocity is u = W r + q
// with a 2×2 or 3×3 matrix W.

#include "dynamics/solver/contact_law.hpp"

#include <optional>

namespace osculate::solver::detail {

/// One step of projected Gauss-Seidel: first the normal row, and then the tangents from the updated velocity.
/// A row whose diagonal entry is not positive takes no step.
template <int D>
Vector<D> project_by_rows(const Matrix<D>& w, const Vector<D>& q, double mu, Vector<D> r, double relaxation) {
  const auto step = [relaxation](double stiffness) { return stiffness > 0 ? relaxation / stiffness : 0; };
  r[0] = std::max(0.0, r[0] - step(w(0, 0)) * (w.row(0).dot(r) + q[0]));
  // Both tangents use one step length, so that the friction ends up opposite to the slip.
  const auto tangents = w.template bottomRows<D - 1>();
  r.template tail<D - 1>() -=
      step(w.diagonal().template tail<D - 1>().maxCoeff()) * (tangents * r + q.template tail<D - 1>());
  clamp_to_friction_disc(mu, r);
  return r;
}

/// How the direction of sliding is found in space: as a root of a quartic, or by bisection on its angle.
enum class SlipSearch : std::uint8_t { exact, bisection };

/// The impulse with which the contact stays closed and slides, if there is one. `near` is an impulse to start
/// from.
[[nodiscard]] std::optional<Vector<2>> slide(const Matrix<2>& w, const Vector<2>& q, double mu,
                                             const Vector<2>& near, SlipSearch search);
[[nodiscard]] std::optional<Vector<3>> slide(const Matrix<3>& w, const Vector<3>& q, double mu,
                                             const Vector<3>& near, SlipSearch search);

/// The impulse with which the contact opens, sticks or slides. If W is singular or allows none of these, it
/// returns r after one step of `project_by_rows`.
template <int D>
Vector<D> solve_contact(const Matrix<D>& w, const Matrix<D>& inverse, const Vector<D>& q, double mu,
                        const Vector<D>& r, SlipSearch search) {
  if (q[0] >= 0) return Vector<D>::Zero();
  Vector<D> stuck = -inverse * q;
  if (stuck[0] > 0 && tangential_norm(stuck) <= mu * stuck[0]) return stuck;
  const std::optional<Vector<D>> sliding = slide(w, q, mu, tangential_norm(r) > 0 ? r : stuck, search);
  return sliding ? *sliding : project_by_rows(w, q, mu, r, 1);
}

}  // namespace osculate::solver::detail
