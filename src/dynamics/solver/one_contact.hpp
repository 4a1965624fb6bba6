#pragma once

// One contact alone: u = W r + q with a small W. Each function returns a better r than the one that it is
// given.

#include "dynamics/solver/law.hpp"

#include <optional>

namespace osculate::solver::detail {

/// The normal row, and then the tangents from the new velocity. Rows that the impulse cannot move are left at
/// 0.
template <int D>
Vector<D> project_by_rows(const Matrix<D>& w, const Vector<D>& q, double mu, Vector<D> r, double relaxation) {
  const auto step = [relaxation](double stiffness) { return stiffness > 0 ? relaxation / stiffness : 0; };
  r[0] = std::max(0.0, r[0] - step(w(0, 0)) * (w.row(0).dot(r) + q[0]));
  // The tangents take one step, so that friction ends up opposite to the slip.
  const auto tangents = w.template bottomRows<D - 1>();
  r.template tail<D - 1>() -=
      step(w.diagonal().template tail<D - 1>().maxCoeff()) * (tangents * r + q.template tail<D - 1>());
  if (const double slip = slip_of(r); slip > mu * r[0]) r.template tail<D - 1>() *= mu * r[0] / slip;
  return r;
}

enum class Search : std::uint8_t { exact, bisection };

/// The impulse with which the contact stays closed and slides, if there is one. `near` is an impulse to start
/// from.
[[nodiscard]] std::optional<Vector<2>> slide(const Matrix<2>& w, const Vector<2>& q, double mu,
                                             const Vector<2>& near, Search search);
[[nodiscard]] std::optional<Vector<3>> slide(const Matrix<3>& w, const Vector<3>& q, double mu,
                                             const Vector<3>& near, Search search);

/// The contact opens, sticks or slides. If W is singular or allows none of those, it takes a step by rows.
template <int D>
Vector<D> solve_contact(const Matrix<D>& w, const Matrix<D>& inverse, const Vector<D>& q, double mu,
                        const Vector<D>& r, Search search) {
  if (q[0] >= 0) return Vector<D>::Zero();
  Vector<D> stuck = -inverse * q;
  if (stuck[0] > 0 && slip_of(stuck) <= mu * stuck[0]) return stuck;
  const std::optional<Vector<D>> sliding = slide(w, q, mu, slip_of(r) > 0 ? r : stuck, search);
  return sliding ? *sliding : project_by_rows(w, q, mu, r, 1);
}

}  // namespace osculate::solver::detail
