// Sturm's theorem in exact arithmetic. Let V(x) count the changes of sign in the sequence p, q, -rem(p, q), …
// at x. If neither a nor b is a root of p, then V(a) - V(b) is the number of jumps of q/p from -∞ to ∞
// between them, less the number of jumps the other way (Basu, Pollack and Roy, Algorithms in Real Algebraic
// Geometry, 2.2). With q = p′ that counts roots. Around one simple root it gives the sign of q, with no need
// to narrow the bracket.

#include "roots/exact/polynomial.hpp"

#include "roots/exact/narrowing.hpp"

#include <utility>

namespace osculate::detail {
namespace {

/// `factor` a = `quotient` b + `remainder`, with a positive factor.
struct PseudoDivision {
  std::vector<Dyadic> quotient;
  std::vector<Dyadic> remainder;
  Dyadic factor = 1;
};

/// The work of multiplying each coefficient by a number of that many limbs. A unit is 64 products of limbs.
std::size_t work_of_products(std::span<const Dyadic> coefficients, std::size_t limbs) {
  std::size_t work = 0;
  for (const Dyadic& c : coefficients) work += 1 + c.limbs().size() * limbs / 64;
  return work;
}

PseudoDivision divide(const Polynomial& a, const Polynomial& b, BudgetMeter& budget) {
  PseudoDivision result{{}, a.coefficients()};
  const Dyadic lead = abs(b.coefficients().back());
  for (int shift = a.degree() - b.degree(); shift >= 0; --shift) {
    budget.spend(3 * work_of_products(result.remainder, lead.limbs().size()));
    Dyadic term = std::move(result.remainder.back());
    if (b.coefficients().back().sign() < 0) term = -std::move(term);
    result.remainder.pop_back();
    for (Dyadic& c : result.remainder) c = c * lead;
    for (Dyadic& c : result.quotient) c = c * lead;
    for (int k = 0; k < b.degree(); ++k)
      result.remainder[shift + k] = result.remainder[shift + k] - term * b.coefficients()[k];
    result.quotient.insert(result.quotient.begin(), std::move(term));
    result.factor = result.factor * lead;
  }
  return result;
}

/// The signed remainder sequence of p and q. Each remainder is divided by the factor of the division before.
/// That is exact, and keeps the growth of the coefficients linear (Collins 1967, the reduced sequence). @pre
/// 0 <= the degree of q < that of p.
std::vector<Polynomial> sturm_sequence(const Polynomial& p, Polynomial q, BudgetMeter& budget) {
  std::vector<Polynomial> sequence{p};
  Dyadic last_factor = 1;
  while (q.degree() > 0) {
    PseudoDivision division = divide(sequence.back(), q, budget);
    budget.spend(4 * work_of_products(division.remainder, last_factor.limbs().size()));
    for (Dyadic& c : division.remainder) c = -quotient(c, last_factor, 0);
    last_factor = std::move(division.factor);
    sequence.push_back(std::exchange(q, Polynomial(std::move(division.remainder))));
  }
  if (q.degree() == 0) sequence.push_back(std::move(q));
  return sequence;
}

int sign_changes(const std::vector<Polynomial>& sequence, const Dyadic& x, BudgetMeter& budget) {
  int changes = 0;
  int last = 0;
  for (const Polynomial& p : sequence) {
    budget.spend(work_of_products(p.coefficients(), x.limbs().size() + 2));
    const int sign = p.at(x).sign();
    changes += sign * last < 0 ? 1 : 0;
    if (sign != 0) last = sign;
  }
  return changes;
}

/// The sign of `q` at `x`, which is a simple root of `p`, by a Sturm-Tarski query.
int sign_at_simple_root(const Polynomial& q, const Polynomial& p, const PolynomialRoot& x,
                        BudgetMeter& budget) {
  Polynomial rest(divide(q, p, budget).remainder);
  if (rest.degree() <= 0) return rest.at(0).sign();
  const std::vector<Polynomial> sequence = sturm_sequence(p, std::move(rest), budget);
  return (sign_changes(sequence, x.hi(), budget) - sign_changes(sequence, x.lo(), budget)) * x.sign_below();
}

/// Divides `p` by one of its factors, taken as monic. By Gauss's lemma the quotient is exact, and its
/// coefficients are about as short as those of `p`.
Polynomial without_factor(const Polynomial& p, const Polynomial& factor, BudgetMeter& budget) {
  PseudoDivision division = divide(p, factor, budget);
  const Dyadic excess = quotient(division.factor, factor.coefficients().back(), 0);
  for (Dyadic& c : division.quotient) c = quotient(c, excess, 0);
  return Polynomial(std::move(division.quotient));
}

/// The sign that `p` has on all of (0, 1], if its Bernstein coefficients show one, or else 0. Up to
/// positive factors, they are the coefficients of (1 + x)ⁿ p(1 / (1 + x)).
int bernstein_sign(const Polynomial& p) {
  std::vector<Dyadic> c = p.coefficients();
  int sign = 0;
  for (std::size_t end = c.size(); end > 0; --end) {
    for (std::size_t k = 1; k < end; ++k) c[k] = c[k] + c[k - 1];
    if (end == c.size()) sign = c.back().sign();
    if (sign == 0 || c[end - 1].sign() == -sign) return 0;
  }
  return sign;
}

/// The midpoint of a bracket. If the exponents of its ends are far apart, it bisects the exponents instead,
/// so that tiny roots are reached in few steps.
Dyadic split_point(const Dyadic& lo, const Dyadic& hi) {
  if (lo.is_zero()) return power_of_two(2 * hi.top_bit() - 3);
  const int span = hi.top_bit() - lo.top_bit();
  return span >= 3 ? power_of_two(lo.top_bit() + (span - 1) / 2) : (lo + hi).scaled(-1);
}

}  // namespace

Polynomial::Polynomial(std::vector<Dyadic> coefficients) : coefficients_(std::move(coefficients)) {
  while (!coefficients_.empty() && coefficients_.back().is_zero()) coefficients_.pop_back();
}

Dyadic Polynomial::at(const Dyadic& x) const {
  if (coefficients_.empty()) return {};
  Dyadic value = coefficients_.back();
  for (int k = degree() - 1; k >= 0; --k) value = value * x + coefficients_[k];
  return value;
}

Polynomial Polynomial::derivative(int order) const {
  std::vector<Dyadic> c = coefficients_;
  for (; order > 0 && !c.empty(); --order) {
    for (std::size_t k = 1; k < c.size(); ++k) c[k - 1] = static_cast<double>(k) * c[k];
    c.pop_back();
  }
  return Polynomial(std::move(c));
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  if (a.degree() < b.degree()) a.coefficients_.resize(b.coefficients_.size());
  for (int k = 0; k <= b.degree(); ++k) a.coefficients_[k] = a.coefficients_[k] + b.coefficients_[k];
  return Polynomial(std::move(a.coefficients_));
}

Polynomial operator-(Polynomial a, const Polynomial& b) {
  if (a.degree() < b.degree()) a.coefficients_.resize(b.coefficients_.size());
  for (int k = 0; k <= b.degree(); ++k) a.coefficients_[k] = a.coefficients_[k] - b.coefficients_[k];
  return Polynomial(std::move(a.coefficients_));
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  if (a.degree() < 0 || b.degree() < 0) return {};
  std::vector<Dyadic> product(a.degree() + b.degree() + 1);
  for (int i = 0; i <= a.degree(); ++i) {
    for (int k = 0; k <= b.degree(); ++k) {
      Dyadic term = a.coefficients_[i] * b.coefficients_[k];
      product[i + k] = product[i + k].is_zero() ? std::move(term) : product[i + k] + term;
    }
  }
  return Polynomial(std::move(product));
}

int sign_at(const Polynomial& q, int order, const PolynomialRoot& x, BudgetMeter& budget) {
  if (order > 0) return sign_at(q.derivative(order), 0, x, budget);
  if (x.exact()) return q.at(x.lo()).sign();
  if (x.order() > 0) return sign_at_simple_root(q, x.function()->derivative(x.order()), x, budget);
  return sign_at_simple_root(q, *x.function(), x, budget);
}

// The values are exact, and cheap beside the Sturm sequences that the budget counts.
Dyadic signed_value(const Polynomial& p, int order, const Dyadic& x, int /*bits*/, BudgetMeter& /*budget*/) {
  return order == 0 ? p.at(x) : p.derivative(order).at(x);
}

void narrow(PolynomialRoot& root, int bits, BudgetMeter& budget) {
  narrow_by_signs(root, bits, bits, budget, [] { return false; });
}

std::optional<Interval> first_root(const Polynomial& p, double end,
                                   const std::function<bool(const PolynomialRoot&)>& is_wanted,
                                   BudgetMeter& budget) {
  if (p.degree() <= 0 || bernstein_sign(p) != 0) return std::nullopt;
  std::vector<Polynomial> sequence = sturm_sequence(p, p.derivative(), budget);
  // The last member is the common factor of p and p′. Without it all roots are simple, and V(a) - V(b) counts
  // those in (a, b] for any a and b.
  if (sequence.back().degree() > 0) {
    const Polynomial reduced = without_factor(p, sequence.back(), budget);
    sequence = sturm_sequence(reduced, reduced.derivative(), budget);
  }
  const Polynomial& square_free = sequence.front();

  // Bisection, from the left. The stack holds the upper ends that are still to be reached, each with its V.
  Dyadic lo = 0;
  int changes = sign_changes(sequence, lo, budget);
  std::vector<std::pair<Dyadic, int>> ends{{end, sign_changes(sequence, end, budget)}};
  while (!ends.empty()) {
    const auto& [hi, changes_at_hi] = ends.back();
    const int roots = changes - changes_at_hi;
    const int sign_above = roots == 1 ? square_free.at(hi).sign() : 0;
    if (roots > 1 || (sign_above != 0 && square_free.at(lo).is_zero())) {
      const Dyadic middle = split_point(lo, hi);
      ends.emplace_back(middle, sign_changes(sequence, middle, budget));
      continue;
    }
    if (roots == 1) {
      PolynomialRoot root =
          sign_above == 0 ? PolynomialRoot(hi)
                          : PolynomialRoot(std::make_shared<Polynomial>(square_free), 0, lo, hi, -sign_above);
      if (is_wanted(root)) return nearest_doubles(root, budget);
    }
    lo = hi;
    changes = changes_at_hi;
    ends.pop_back();
  }
  return std::nullopt;
}

}  // namespace osculate::detail
