#pragma once

// The maps whose fixed points Newton's method looks for, x = P(x − ρ u), with their derivatives.

#include "dynamics/solver/contact_law.hpp"

namespace osculate::solver::detail {

/// max(z, 0) with its corner rounded over a width of `smoothing`, and its slope.
struct SmoothRamp {
  SmoothRamp(double z, double smoothing) {
    const double root = std::sqrt(z * z + smoothing * smoothing);
    // The form for negative z avoids cancellation.
    value = z >= 0 ? (z + root) / 2 : smoothing * smoothing / (2 * (root - z));
    slope = root > 0 ? value / root : 0.5;
  }

  double value;
  double slope;
};

/// Alart and Curnier's projection. The normal part is clamped at 0, and the friction to the disc that this
/// normal part allows. `derivative` may be null.
template <int D>
Vector<D> alart_curnier_projection(double mu, const Vector<D>& z, double smoothing, Matrix<D>* derivative) {
  const SmoothRamp normal(z[0], smoothing);
  const double radius = mu * normal.value;
  const double slip = tangential_norm(z);
  // The slip clamped to ±radius is (|slip + radius| − |slip − radius|) / 2. Both absolute values are
  // smoothed.
  const double sum_term = std::sqrt((slip + radius) * (slip + radius) + smoothing * smoothing);
  const double difference_term = std::sqrt((slip - radius) * (slip - radius) + smoothing * smoothing);
  const double shrink = sum_term > 0 ? 2 * radius / (sum_term + difference_term) : 0;
  Vector<D> p = shrink * z;
  p[0] = normal.value;
  if (derivative == nullptr) return p;
  const double a = sum_term > 0 ? (slip + radius) / sum_term : 0;
  const double b = difference_term > 0 ? (slip - radius) / difference_term : 0;
  const Vector<D - 1> t = z.template tail<D - 1>() / (slip > 0 ? slip : 1);
  derivative->setZero();
  (*derivative)(0, 0) = normal.slope;
  derivative->col(0).template tail<D - 1>() = (a + b) / 2 * mu * normal.slope * t;
  derivative->template bottomRightCorner<D - 1, D - 1>() =
      shrink * Matrix<D - 1>::Identity() + ((a - b) / 2 - shrink) * t * t.transpose();
  return p;
}

/// The projection on the friction cone, whose fixed points solve the convex relaxation. It is never smoothed.
template <int D>
Vector<D> cone_projection(const ContactLaw<D>& law, const Vector<D>& z, Matrix<D>* derivative) {
  Vector<D> p = law.project(z);
  if (derivative == nullptr) return p;
  const double slip = tangential_norm(z);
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

/// The projection that suits a block's law.
template <int D>
Vector<D> project_block(const ContactLaw<D>& law, bool relaxed, Vector<D> z, double smoothing,
                        Matrix<D>* derivative) {
  if (law.is_contact)
    return relaxed ? cone_projection(law, z, derivative)
                   : alart_curnier_projection(law.mu, z, smoothing, derivative);
  if (derivative != nullptr) derivative->setIdentity();
  for (int k = 0; k < D; ++k) {
    if (!law.is_unilateral[k]) continue;
    const SmoothRamp ramp(z[k], smoothing);
    z[k] = ramp.value;
    if (derivative != nullptr) (*derivative)(k, k) = ramp.slope;
  }
  return z;
}

}  // namespace osculate::solver::detail
