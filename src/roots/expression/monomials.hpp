#pragma once

// The scales in which a function is expanded. X is a large positive quantity: the reciprocal of the distance
// to a point, or |x| itself, times a power of two that makes it at least 16.

#include "numeric/enclosure.hpp"

#include <map>
#include <vector>

namespace osculate::detail {

/// The coefficient of a term: an enclosure, times a named constant such as π or 1/3 if it has one. The
/// constant is kept apart so that its multiples can cancel exactly.
struct Coefficient {
  Enclosure<Dyadic> factor;
  const Enclosure<Dyadic>* constant = nullptr;

  [[nodiscard]] Enclosure<Dyadic> value() const { return constant != nullptr ? factor * *constant : factor; }
  /// Whether it is one fixed number. Any other coefficient may stand for a function of x.
  [[nodiscard]] bool is_fixed() const { return factor.lo == factor.hi; }
  [[nodiscard]] bool is_exact() const { return is_fixed() && constant == nullptr; }

  friend Coefficient operator*(const Coefficient& a, const Coefficient& b) {
    return a.constant != nullptr ? Coefficient{a.factor * b.value(), a.constant}
                                 : Coefficient{a.factor * b.factor, b.constant};
  }
  friend Coefficient operator+(const Coefficient& a, const Coefficient& b) {
    return a.constant == b.constant ? Coefficient{a.factor + b.factor, a.constant}
                                    : Coefficient{a.value() + b.value()};
  }
};

/// A product of powers of generators, as their exponents with no zeros at the end. The generators are X,
/// log X, log log X, and then exponentials. All are positive, and so is every monomial.
using Monomial = std::vector<double>;

/// A coefficient times a monomial.
struct Term {
  Coefficient coefficient;
  Monomial monomial{};
};

/// Thrown where an expansion would need more generators, or larger exponents, than monomials can hold.
struct BeyondMonomials {};

/// a × bⁿ, with exact exponents. @throws BeyondMonomials
[[nodiscard]] Monomial times_power(Monomial a, const Monomial& b, double n);

/// The generators of one expansion, and the values that their monomials take.
class Monomials {
 public:
  /// For X in that range. @pre It is at least 16.
  explicit Monomials(const Enclosure<Dyadic>& x);
  /// For X so large that even log log log X is past the range of doubles.
  Monomials();

  /// The monomial that equals exp(term). @throws BeyondMonomials
  [[nodiscard]] Monomial exponential(const Term& term);
  /// Terms whose sum is log m. @throws BeyondMonomials
  [[nodiscard]] std::vector<Term> logarithm(const Monomial& m) const;

  /// Contains every value of the monomial.
  [[nodiscard]] const Enclosure<Dyadic>& range(const Monomial& m);
  /// Whether the monomial seems to grow with X, for 1, or to shrink, for -1. This only orders terms, and no
  /// proof rests on it.
  [[nodiscard]] int growth(const Monomial& m);

 private:
  using Rough = Enclosure<double>;

  struct Facts {
    Rough log;  ///< Contains the monomial's logarithm.
    int growth = 0;
    std::optional<Enclosure<Dyadic>> range{};
  };

  Facts& facts(const Monomial& m);
  [[nodiscard]] Facts facts_of_logarithmic(const Monomial& m) const;
  [[nodiscard]] Facts facts_of_exponential(const Monomial& m);

  std::array<Rough, 3> logs_;  ///< The ranges of log X, log log X and log log log X.
  /// The logarithm of each generator. The third is a placeholder, since log log log X is not a generator.
  std::vector<Term> exponents_{{{1}, {0, 1}}, {{1}, {0, 0, 1}}, {}};
  std::map<Monomial, Facts> known_;
};

}  // namespace osculate::detail
