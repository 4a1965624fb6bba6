// Sturm's theorem in exact arithmetic. Let V(x) count the changes of sign in the sequence p, q, -rem(p, q), …
// at x. If neither a nor b is a root of p, then V(a) - V(b) is the number of jumps of q/p from -∞ to ∞
// between them, less those the other way (Basu, Pollack and Roy, Algorithms in Real Algebraic Geometry, 2.2).
// With q = p′ that counts roots. Around one simple root it gives the sign of q, with no need to narrow the
// bracket.

#include "roots/exact/polynomial.hpp"

#include <bit>
#include <cstdint>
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

/// Each remainder is divided by the factor of the division before. That is exact, and keeps the growth of the
/// coefficients linear (Collins 1967, the reduced sequence). @pre 0 <= the degree of q < that of p.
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

std::vector<Polynomial> sequence_with_derivative(const Polynomial& p, BudgetMeter& budget) {
  std::vector<Dyadic> derivative;
  for (int k = 1; k <= p.degree(); ++k) derivative.push_back(k * p.coefficients()[k]);
  return sturm_sequence(p, Polynomial(std::move(derivative)), budget);
}

/// `p` over the monic multiple of its `factor`. By Gauss's lemma that is exact, and about as short as `p`.
Polynomial without_factor(const Polynomial& p, const Polynomial& factor, BudgetMeter& budget) {
  PseudoDivision division = divide(p, factor, budget);
  const Dyadic excess = quotient(division.factor, factor.coefficients().back(), 0);
  for (Dyadic& c : division.quotient) c = quotient(c, excess, 0);
  return Polynomial(std::move(division.quotient));
}

/// The sign that `p` has on all of (0, 1], if its Bernstein coefficients show one, or else 0. But for
/// positive factors they are those of (1 + x)ⁿ p(1 / (1 + x)).
int plain_sign(const Polynomial& p) {
  std::vector<Dyadic> c = p.coefficients();
  int sign = 0;
  for (std::size_t end = c.size(); end > 0; --end) {
    for (std::size_t k = 1; k < end; ++k) c[k] = c[k] + c[k - 1];
    if (end == c.size()) sign = c.back().sign();
    if (sign == 0 || c[end - 1].sign() == -sign) return 0;
  }
  return sign;
}

/// The middle; or of the exponents, where those are far apart, so that tiny roots are reached in few steps.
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

int AlgebraicNumber::sign_of(const Polynomial& q) const {
  if (lo_ == hi_) return q.at(lo_).sign();
  Polynomial rest(divide(q, p_, budget_).remainder);
  if (rest.degree() <= 0) return rest.at(0).sign();
  const std::vector<Polynomial> sequence = sturm_sequence(p_, std::move(rest), budget_);
  return (sign_changes(sequence, lo_, budget_) - sign_changes(sequence, hi_, budget_)) * p_.at(hi_).sign();
}

Interval AlgebraicNumber::enclosure() const {
  if (lo_ == hi_) return lo_.enclosure();
  // Doubles that are not negative have the order of their bits.
  auto lo = std::bit_cast<std::uint64_t>(lo_.enclosure().lo);
  auto hi = std::bit_cast<std::uint64_t>(hi_.enclosure().hi);
  const int after = p_.at(hi_).sign();
  while (hi - lo > 1) {
    const std::uint64_t middle = lo + (hi - lo) / 2;
    const int sign = p_.at(std::bit_cast<double>(middle)).sign();
    if (sign != after) lo = middle;
    if (sign != -after) hi = middle;
  }
  return {std::bit_cast<double>(lo), std::bit_cast<double>(hi)};
}

std::optional<Interval> first_root(const Polynomial& p, double end,
                                   const std::function<bool(const AlgebraicNumber&)>& wanted,
                                   BudgetMeter& budget) {
  if (p.degree() <= 0 || plain_sign(p) != 0) return std::nullopt;
  std::vector<Polynomial> sequence = sequence_with_derivative(p, budget);
  // The last member is the common factor of p and p′. Without it all roots are simple, and V(a) - V(b) counts
  // those in (a, b] for any a and b.
  if (sequence.back().degree() > 0)
    sequence = sequence_with_derivative(without_factor(p, sequence.back(), budget), budget);
  const Polynomial& simple = sequence.front();

  Dyadic lo = 0;
  int changes = sign_changes(sequence, lo, budget);
  std::vector<std::pair<Dyadic, int>> ends{{end, sign_changes(sequence, end, budget)}};
  while (!ends.empty()) {
    const auto& [hi, changes_at_hi] = ends.back();
    const int roots = changes - changes_at_hi;
    const bool at_end = roots == 1 && simple.at(hi).is_zero();
    if (roots > 1 || (roots == 1 && !at_end && simple.at(lo).is_zero())) {
      const Dyadic middle = split_point(lo, hi);
      ends.emplace_back(middle, sign_changes(sequence, middle, budget));
      continue;
    }
    if (const AlgebraicNumber root(simple, at_end ? hi : lo, hi, budget); roots == 1 && wanted(root))
      return root.enclosure();
    lo = hi;
    changes = changes_at_hi;
    ends.pop_back();
  }
  return std::nullopt;
}

}  // namespace osculate::detail
