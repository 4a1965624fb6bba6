#pragma once

// The maps whose fixed points Newton's method looks for, x = P(x − ρ u), with their derivatives.

#include "dynamics/solver/law.hpp"

namespace osculate::solver::detail {

/// max(z, 0) with its corner rounded over `blur`, and its slope.
struct Ramp {
  Ramp(double z, double blur) {
    const double root = std::sqrt(z * z + blur * blur);
    // The second form does not cancel.
    value = z >= 0 ? (z + root) / 2 : blur * blur / (2 * (root - z));
    slope = root > 0 ? value / root : 0.5;
  }

  double value;
  double slope;
};

/// Alart and Curnier's: the normal is cut off at 0, and the friction at the disc that this allows.
template <int D>
Vector<D> onto_coulomb(double mu, const Vector<D>& z, double blur, Matrix<D>* derivative) {
  const Ramp normal(z[0], blur);
  const double radius = mu * normal.value;
  const double slip = slip_of(z);
  // The slip clamped to ±radius is (outer − inner) / 2.
  const double outer = std::sqrt((slip + radius) * (slip + radius) + blur * blur);
  const double inner = std::sqrt((slip - radius) * (slip - radius) + blur * blur);
  const double shrink = outer > 0 ? 2 * radius / (outer + inner) : 0;
  Vector<D> p = shrink * z;
  p[0] = normal.value;
  if (derivative == nullptr) return p;
  const double a = outer > 0 ? (slip + radius) / outer : 0;
  const double b = inner > 0 ? (slip - radius) / inner : 0;
  const Vector<D - 1> t = z.template tail<D - 1>() / (slip > 0 ? slip : 1);
  derivative->setZero();
  (*derivative)(0, 0) = normal.slope;
  derivative->col(0).template tail<D - 1>() = (a + b) / 2 * mu * normal.slope * t;
  derivative->template bottomRightCorner<D - 1, D - 1>() =
      shrink * Matrix<D - 1>::Identity() + ((a - b) / 2 - shrink) * t * t.transpose();
  return p;
}

/// The projection on the cone, whose fixed points solve the convex relaxation. It is never blurred.
template <int D>
Vector<D> onto_cone(const Law<D>& law, const Vector<D>& z, Matrix<D>* derivative) {
  Vector<D> p = law.project(z);
  if (derivative == nullptr) return p;
  const double slip = slip_of(z);
  if (p[0] == 0 || slip < law.mu * z[0]) {
    *derivative = (p[0] == 0 ? 0.0 : 1.0) * Matrix<D>::Identity();
    return p;
  }
  const Vector<D - 1> t = z.template tail<D - 1>() / (slip > 0 ? slip : 1);
  Vector<D> edge;
  edge << 1, law.mu * t;
  *derivative = edge * edge.transpose() / (1 + law.mu * law.mu);
  if (slip > 0)
    derivative->template bottomRightCorner<D - 1, D - 1>() +=
        law.mu * p[0] / slip * (Matrix<D - 1>::Identity() - t * t.transpose());
  return p;
}

template <int D>
Vector<D> onto_law(const Law<D>& law, bool relaxed, Vector<D> z, double blur, Matrix<D>* derivative) {
  if (law.is_contact)
    return relaxed ? onto_cone(law, z, derivative) : onto_coulomb(law.mu, z, blur, derivative);
  if (derivative != nullptr) derivative->setIdentity();
  for (int k = 0; k < D; ++k) {
    if (!law.pushes[k]) continue;
    const Ramp ramp(z[k], blur);
    z[k] = ramp.value;
    if (derivative != nullptr) (*derivative)(k, k) = ramp.slope;
  }
  return z;
}

}  // namespace osculate::solver::detail
