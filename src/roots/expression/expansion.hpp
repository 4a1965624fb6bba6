#pragma once

#include "roots/expression/analytic_branch.hpp"
#include "roots/expression/monomials.hpp"

namespace osculate::detail {

/// A function as a short sum of terms, the fastest growing first. For each x, the sum is exact for some
/// choice of the coefficients within their enclosures. So there is no separate remainder: a term that is
/// dropped widens the coefficient of one that is kept.
using Expansion = std::vector<Term>;

/// Arithmetic on expansions in one set of monomials. A `Precision` must be in force.
/// Every operation may throw `BeyondMonomials`.
class ExpansionArithmetic {
 public:
  using Number = Enclosure<Dyadic>;

  /// A term of an expansion, and an enclosure of the whole expansion divided by that term's monomial.
  struct Factored {
    const Term* term;
    Number cofactor;
  };

  ExpansionArithmetic(Monomials monomials, BudgetMeter& budget)
      : monomials_(std::move(monomials)), budget_(budget) {}

  /// Sorts terms, adds those with equal monomials, and keeps the first few.
  [[nodiscard]] Expansion collected(std::vector<Term> terms);
  [[nodiscard]] Expansion constant(const Number& x) { return collected({{{x}}}); }

  /// The expansion of one step of a tape. `steps` has those of its operands, and `branch` is the sign of its
  /// critical operand. @pre The step is not the variable.
  [[nodiscard]] Expansion apply(const Tape::Step& step, std::span<const Expansion> steps, Sign branch);

  /// The expansion of a formula whose variable has the expansion `x`.
  [[nodiscard]] Expansion substituted(const Expression& f, const Expansion& x);

  /// Finds a term that outweighs all the others, so that the cofactor has a sign.
  [[nodiscard]] std::optional<Factored> dominant(const Expansion& a);
  /// Contains every value.
  [[nodiscard]] Number range(const Expansion& a);

 private:
  /// a = term × (1 + rest).
  struct Normalised {
    Term term;
    Expansion rest;
  };

  [[nodiscard]] Expansion sum(Expansion a, const Expansion& b, double factor = 1);
  [[nodiscard]] Expansion product(const Expansion& a, const Expansion& b);
  [[nodiscard]] Number cofactor(const Expansion& a, const Monomial& m);
  [[nodiscard]] std::optional<Normalised> normalised(const Expansion& a);
  [[nodiscard]] Sign sign(const Expansion& a, Sign assumed);
  [[nodiscard]] int growth(const Expansion& a);

  [[nodiscard]] const Number* pi();
  [[nodiscard]] Coefficient value_at(const Tape::Step& step, const Coefficient& x);
  [[nodiscard]] Expansion series(const Tape::Step& step, const Expansion& a);
  [[nodiscard]] Expansion power(const Tape::Step& step, const Expansion& a, double exponent);
  [[nodiscard]] Expansion exp(const Expansion& a);
  [[nodiscard]] Expansion log(const Expansion& a);
  [[nodiscard]] Expansion atan(const Expansion& a);
  [[nodiscard]] Expansion floor(const Expansion& a, Sign branch);
  [[nodiscard]] Expansion special(const Tape::Step& step, const Expansion& a);

  Monomials monomials_;
  BudgetMeter& budget_;
  /// The named constants: the values of operations at exact numbers, such as log 2.
  std::map<std::tuple<Tape::Op, const SpecialFunction*, double, Dyadic>, Number> constants_;
};

}  // namespace osculate::detail
