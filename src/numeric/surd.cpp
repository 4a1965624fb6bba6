#include "numeric/surd.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// The greatest common divisor of the odd mantissas, by the binary algorithm. @pre Both are positive.
Dyadic odd_gcd(Dyadic a, Dyadic b) {
  a.scale(-a.low_bit());
  while (!b.is_zero()) {
    b.scale(-b.low_bit());
    if (b < a) std::swap(a, b);
    b = b - a;
  }
  return a;
}

/// False if the mantissa is proved to be no square, by Euler's criterion for a few primes. Each of these
/// divides 2^64 - 1, so the mantissa has the same residue as the sum of its limbs.
bool has_square_residues(const Dyadic& x) {
  return std::ranges::all_of(
      std::array<std::uint64_t, 6>{3, 5, 17, 257, 641, 65537}, [&x](std::uint64_t prime) {
        std::uint64_t base = 0;
        for (const std::uint64_t limb : x.limbs()) base = (base + limb % prime) % prime;
        std::uint64_t power = 1;
        for (std::uint64_t exponent = prime / 2; exponent > 0; exponent /= 2, base = base * base % prime) {
          if (exponent % 2 != 0) power = power * base % prime;
        }
        return power <= 1;
      });
}

}  // namespace

std::optional<Dyadic> exact_square_root(const Dyadic& x) {
  if (x.is_zero()) return x;
  // An odd square is 1 modulo 8, so most numbers are turned away without a division.
  if (x.low_bit() % 2 != 0 || x.limbs().front() % 8 != 1 || !has_square_residues(x)) return std::nullopt;
  Dyadic root = square_root(x, 1);
  return root * root == x ? std::optional(std::move(root)) : std::nullopt;
}

// Let g be the greatest common divisor. Then a / g and b / g are coprime, so if their product is a square,
// each of them is a square too.
std::optional<CommonRadicand> common_radicand(const Dyadic& a, const Dyadic& b) {
  if (a == b) return CommonRadicand{a, 1, 1};
  if (!exact_square_root(a * b)) return std::nullopt;
  const Dyadic divisor = odd_gcd(a, b).scaled(std::min(a.low_bit(), b.low_bit()));
  const auto cofactor = [&divisor](const Dyadic& x) { return square_root(quotient(x, divisor, 0), 1); };
  return CommonRadicand{divisor, cofactor(a), cofactor(b)};
}

SurdSum::SurdSum(Surd term) {
  if (const std::optional<Dyadic> root = exact_square_root(term.radicand)) {
    dyadic_ = term.factor * *root;
  } else if (!term.factor.is_zero()) {
    surds_.push_back(std::move(term));
  }
}

void SurdSum::add(Surd term) {
  for (auto mine = surds_.begin(); mine != surds_.end(); ++mine) {
    if (std::optional<CommonRadicand> common = common_radicand(mine->radicand, term.radicand)) {
      *mine = {mine->factor * common->first + term.factor * common->second, std::move(common->radicand)};
      if (mine->factor.is_zero()) surds_.erase(mine);
      return;
    }
  }
  surds_.push_back(std::move(term));
}

SurdSum operator+(const SurdSum& a, const SurdSum& b) {
  SurdSum sum = a.dyadic_ + b.dyadic_;
  if (!a.is_dyadic()) sum.surds_ = a.surds_;
  for (const Surd& term : b.surds_) sum.add(term);
  return sum;
}

SurdSum operator-(const SurdSum& a, const SurdSum& b) {
  SurdSum difference = a.dyadic_ - b.dyadic_;
  if (!a.is_dyadic()) difference.surds_ = a.surds_;
  for (const Surd& term : b.surds_) difference.add({-term.factor, term.radicand});
  return difference;
}

SurdSum operator*(const SurdSum& a, const Dyadic& factor) {
  SurdSum product = a.dyadic_ * factor;
  if (!factor.is_zero()) {
    for (const Surd& term : a.surds_) product.surds_.push_back({term.factor * factor, term.radicand});
  }
  return product;
}

bool SurdSum::has_equal_surds(const SurdSum& other) const {
  if (surds_.size() != other.surds_.size()) return false;
  // Equal sums can be written differently, as √18 and 3√2 are, but they seldom are.
  const auto is_identical = [](const Surd& x, const Surd& y) {
    return x.factor == y.factor && x.radicand == y.radicand;
  };
  return std::ranges::equal(surds_, other.surds_, is_identical) || (*this - other).is_dyadic();
}

Ball SurdSum::approximate(int bits) const {
  Ball sum{dyadic_, is_dyadic() ? Dyadic() : power_of_two(-bits)};
  // Each of the n terms errs by less than 2^-bits / n.
  const int guard_bits = static_cast<int>(std::bit_width(surds_.size()));
  for (const Surd& term : surds_) {
    const int top_bit = term.factor.top_bit() + term.radicand.top_bit() / 2 + 1;
    sum.middle =
        sum.middle + term.factor * square_root(term.radicand, std::max(1, bits + guard_bits + top_bit));
  }
  return sum;
}

// An irrational number is neither zero nor a boundary of rounding, so both of these loops end.

int SurdSum::irrational_sign() const {
  if (dyadic_.is_zero() && surds_.size() == 1) return surds_[0].factor.sign();
  // Doubles decide most signs. Their enclosures are wide, but still right, where a number is beyond their
  // range.
  Interval sum = dyadic_.enclosure();
  for (const Surd& term : surds_) {
    const Interval square = term.radicand.enclosure();
    sum = sum + term.factor.enclosure() * Interval{below(std::sqrt(square.lo)), above(std::sqrt(square.hi))};
  }
  if (strict_sign(sum) != 0) return strict_sign(sum);
  for (int bits = 64;; bits *= 2) {
    if (const int sign = approximate(bits).strict_sign(); sign != 0) return sign;
  }
}

double SurdSum::irrational_nearest() const {
  for (int bits = 128;; bits *= 2) {
    const Ball x = approximate(bits);
    if (const double lower = (x.middle - x.radius).nearest(); lower == (x.middle + x.radius).nearest())
      return lower;
  }
}

}  // namespace osculate::detail
