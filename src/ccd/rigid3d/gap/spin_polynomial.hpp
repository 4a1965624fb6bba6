#pragma once

// Exact functions of time for two bodies with constant spin.
//
// Let a body turn at the rate α about ω, and let K be the cross product with ω. Rodrigues' formula gives its
// rotation as 1 + σK + νK², where σ = sin(αt)/α and ν = (1 - cos αt)/α². So every coordinate is a polynomial
// in time and in each body's σ and ν, and its coefficients are dyadic although α is a square root. The only
// relation that is needed is σ² = 2ν - α²ν².

#include "ccd/rigid3d/motion/relative_motion.hpp"
#include "numeric/enclosure.hpp"
#include "roots/exact/exp_poly.hpp"

#include <vector>

namespace osculate::detail::rigid3d {

/// An exponential polynomial that stands for a quantity in some unit, such as a length.
struct ScaledFunction {
  std::shared_ptr<const ExpPoly> f;
  double log_unit = 0;  ///< The quantity is about `f` times 2^log_unit.
};

/// A polynomial in local time and the σ and ν of each body. It stands for a quantity times some positive
/// factor, which is what clears the denominators. Only polynomials with the same factor may be added.
class SpinPolynomial {
 public:
  SpinPolynomial() = default;
  explicit SpinPolynomial(const Dyadic& constant);

  /// `c[0] + c[1] u + c[2] u²` in the local time u.
  [[nodiscard]] static SpinPolynomial quadratic(const std::array<Dyadic, 3>& c);
  /// `c[0] + c[1] σ + c[2] ν` for one body. The motion must outlive the polynomial.
  [[nodiscard]] static SpinPolynomial turning(const RelativeMotion& motion, int body,
                                              const std::array<Dyadic, 3>& c);

  /// Records the factor, as its log₂. It serves only to rank sizes and to state bounds.
  void set_log_factor(double log_factor) { log_factor_ = log_factor; }

  /// The polynomial plus `constant`, as a sum of waves.
  [[nodiscard]] ScaledFunction to_function(Surd constant = {}) const;
  /// Encloses the value at the local time `u`, with the thread's `Precision`.
  [[nodiscard]] Enclosure<Dyadic> value_at(const Dyadic& u) const;

  /// The number of its terms, which measures the cost of making it.
  [[nodiscard]] std::size_t size() const { return terms_.size(); }

  friend SpinPolynomial operator-(SpinPolynomial a);
  friend SpinPolynomial operator+(SpinPolynomial a, const SpinPolynomial& b);
  friend SpinPolynomial operator-(SpinPolynomial a, const SpinPolynomial& b) { return std::move(a) + -b; }
  friend SpinPolynomial operator*(const SpinPolynomial& a, const SpinPolynomial& b);

 private:
  struct Term {
    std::uint32_t powers;  ///< Five fields of six bits, so that monomials are multiplied by adding these.
    Dyadic coefficient;
  };

  /// Adds a term in which σ may be squared.
  void add(std::uint32_t powers, Dyadic coefficient);

  std::vector<Term> terms_;                 ///< Sorted by their powers. None is zero, or has a σ².
  const RelativeMotion* motion_ = nullptr;  ///< Null only if no term has a σ or a ν.
  double log_factor_ = 0;
};

}  // namespace osculate::detail::rigid3d
