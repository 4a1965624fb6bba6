#pragma once

// Exact arithmetic with square roots. Two square roots are commensurate if their ratio is rational, which is
// so exactly when the product of their radicands is a square. Square roots of rationals that are pairwise not
// commensurate are linearly independent over the rationals (Besicovitch, 1940). So once commensurate terms
// are merged, a sum of square roots is zero only if it has no terms left.

#include "numeric/ball.hpp"

#include <vector>

namespace osculate::detail {

/// The number `factor` × √`radicand`. The radicand is not negative.
struct Surd {
  Dyadic factor;
  Dyadic radicand;
};

/// √x, if that is rational. @pre x >= 0.
[[nodiscard]] std::optional<Dyadic> exact_square_root(const Dyadic& x);

/// Two commensurate square roots, written as `first` × √`radicand` and `second` × √`radicand`.
struct CommonRadicand {
  Dyadic radicand;
  Dyadic first;
  Dyadic second;
};

/// Writes √a and √b over one radicand, unless they are not commensurate. @pre Both are positive.
[[nodiscard]] std::optional<CommonRadicand> common_radicand(const Dyadic& a, const Dyadic& b);

/// A dyadic number plus any number of surds. Sums, signs and comparisons are exact.
///
/// A sum without surds allocates nothing, and costs little more than its dyadic part.
class SurdSum {
 public:
  SurdSum() = default;
  // NOLINTBEGIN(google-explicit-constructor): exact, so formulas may mix these types
  SurdSum(double x) : dyadic_(x) {}
  SurdSum(Dyadic x) : dyadic_(std::move(x)) {}
  // NOLINTEND(google-explicit-constructor)
  explicit SurdSum(Surd term);

  [[nodiscard]] const Dyadic& dyadic_part() const { return dyadic_; }
  /// Each surd is irrational, and no two are commensurate.
  [[nodiscard]] const std::vector<Surd>& surds() const { return surds_; }
  [[nodiscard]] bool is_dyadic() const { return surds_.empty(); }
  [[nodiscard]] bool is_zero() const { return dyadic_.is_zero() && is_dyadic(); }
  [[nodiscard]] int sign() const { return is_dyadic() ? dyadic_.sign() : irrational_sign(); }
  /// Rounds as `Dyadic::nearest` does.
  [[nodiscard]] double nearest() const { return is_dyadic() ? dyadic_.nearest() : irrational_nearest(); }
  /// An enclosure with a radius of at most 2^-bits.
  [[nodiscard]] Ball approximate(int bits) const;

  void negate() {
    dyadic_.negate();
    for (Surd& term : surds_) term.factor.negate();
  }

  friend SurdSum operator-(SurdSum a) {
    a.negate();
    return a;
  }
  friend SurdSum operator+(const SurdSum& a, const SurdSum& b);
  friend SurdSum operator-(const SurdSum& a, const SurdSum& b);
  friend SurdSum operator*(const SurdSum& a, const Dyadic& factor);
  friend bool operator==(const SurdSum& a, const SurdSum& b) {
    return a.dyadic_ == b.dyadic_ && ((a.is_dyadic() && b.is_dyadic()) || a.has_equal_surds(b));
  }
  friend std::strong_ordering operator<=>(const SurdSum& a, const SurdSum& b) {
    return a.is_dyadic() && b.is_dyadic() ? a.dyadic_ <=> b.dyadic_ : (a - b).sign() <=> 0;
  }

 private:
  /// @pre The term is irrational.
  void add(Surd term);
  [[nodiscard]] bool has_equal_surds(const SurdSum& other) const;
  [[nodiscard]] int irrational_sign() const;
  [[nodiscard]] double irrational_nearest() const;

  Dyadic dyadic_;
  std::vector<Surd> surds_;
};

}  // namespace osculate::detail
