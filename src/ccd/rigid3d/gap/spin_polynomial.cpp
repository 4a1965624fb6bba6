#include "ccd/rigid3d/gap/spin_polynomial.hpp"

#include <algorithm>
#include <map>

namespace osculate::detail::rigid3d {
namespace {

// The monomials u, σ and ν.
constexpr std::uint32_t time_variable = 1;
constexpr std::uint32_t sigma(int body) { return 1U << (6 + 12 * body); }
constexpr std::uint32_t nu(int body) { return 1U << (12 + 12 * body); }

int power_in(std::uint32_t powers, std::uint32_t variable) {
  return static_cast<int>(powers / variable % 64);
}

/// The real coefficients of z^-n to z^n, with z = exp(iθ), in (1 - cos θ)^cosines × (i sin θ)^sines.
std::vector<double> harmonics_of(int cosines, int sines) {
  std::vector<double> product{1};
  for (int i = 0; i < cosines + sines; ++i) {
    const std::array<double, 3> factor =
        i < cosines ? std::array{-0.5, 1.0, -0.5} : std::array{-0.5, 0.0, 0.5};
    std::vector<double> next(product.size() + 2);
    for (std::size_t j = 0; j < product.size(); ++j) {
      for (std::size_t k = 0; k < 3; ++k) next[j + k] += product[j] * factor[k];
    }
    product = std::move(next);
  }
  return product;
}

/// Collects monomials as multiples of exp(i (k θ₀ + l θ₁)), where θ is the angle that a body has turned.
class WaveCollector {
 public:
  /// Adds `coefficient` × uᵖ × the product over both bodies of (1 - cos θ)^cosines × (α sin θ)^sines.
  void add(const Dyadic& coefficient, int p, std::array<int, 2> cosines, std::array<int, 2> sines) {
    const std::vector<double> of_a = harmonics_of(cosines[0], sines[0]);
    const std::vector<double> of_b = harmonics_of(cosines[1], sines[1]);
    const int most_a = cosines[0] + sines[0];
    const int most_b = cosines[1] + sines[1];
    // The sum is real, so each term with a negative frequency doubles the real part of its opposite.
    for (int k = 0; k <= most_a; ++k) {
      for (int l = k == 0 ? 0 : -most_b; l <= most_b; ++l) {
        const double weight = of_a[most_a + k] * of_b[most_b + l] * (k == 0 && l == 0 ? 1 : 2);
        if (weight == 0) continue;
        std::vector<Complex>& polynomial = polynomials_[{k, l, sines[0], sines[1]}];
        if (std::ssize(polynomial) <= p) polynomial.resize(p + 1);
        // Each sine brings a factor of -i.
        Dyadic& part = sines[0] == sines[1] ? polynomial[p].re : polynomial[p].im;
        part = part + coefficient * (sines[0] + sines[1] == 0 ? weight : -weight);
      }
    }
  }

  [[nodiscard]] std::vector<Wave> waves(const RelativeMotion* motion) && {
    std::array<Dyadic, 2> squares;
    std::array<SurdSum, 2> rates;
    LocalTime local_time;
    if (motion != nullptr) {
      squares = {motion->rotation[0].squared_rate, motion->rotation[1].squared_rate};
      rates = {SurdSum(Surd{1, squares[0]}), SurdSum(Surd{1, squares[1]})};
      local_time = motion->local_time;
    }
    std::vector<Wave> all;
    for (auto& [key, polynomial] : polynomials_) {
      if (std::ranges::all_of(polynomial, &Complex::is_zero)) continue;
      const auto [k, l, sine_a, sine_b] = key;
      const SurdSum rate = rates[0] * k + rates[1] * l;
      all.push_back(
          {rate * local_time.origin(), rate * power_of_two(local_time.scale()), std::move(polynomial)});
      if (sine_a + sine_b > 0)
        all.back().radicand = (sine_a > 0 ? squares[0] : 1) * (sine_b > 0 ? squares[1] : 1);
    }
    return all;
  }

 private:
  std::map<std::array<int, 4>, std::vector<Complex>> polynomials_;
};

/// Encloses the σ and the ν of one body at the world's time `t`.
std::array<Enclosure<Dyadic>, 2> sigma_and_nu(const Dyadic& squared_rate, const Dyadic& t) {
  if (squared_rate.is_zero() || t.is_zero()) return {0.0, 0.0};
  const int bits = Precision::bits();
  // The angle is within 2^-bits, and so its sine and cosine are within twice that.
  const int angle_bits = std::max(0, squared_rate.top_bit() / 2 + t.top_bit() + 1);
  const Complex z = exp_i(square_root(squared_rate, bits + angle_bits) * t, bits);
  const Dyadic error = power_of_two(1 - bits);
  const Enclosure<Dyadic> square(squared_rate, squared_rate);
  return {Enclosure<Dyadic>(z.im - error, z.im + error) / square.square_root(),
          Enclosure<Dyadic>(1 - z.re - error, 1 - z.re + error) / square};
}

}  // namespace

SpinPolynomial::SpinPolynomial(const Dyadic& constant) { add(0, constant); }

SpinPolynomial SpinPolynomial::quadratic(const std::array<Dyadic, 3>& c) {
  SpinPolynomial p;
  for (std::uint32_t j = 0; j < 3; ++j) p.add(j * time_variable, c[j]);
  return p;
}

SpinPolynomial SpinPolynomial::turning(const RelativeMotion& motion, int body,
                                       const std::array<Dyadic, 3>& c) {
  // Bodies with equal rates share their variables, so that what cancels between them cancels here already.
  if (motion.rotation[0].squared_rate == motion.rotation[1].squared_rate) body = 0;
  SpinPolynomial p(c[0]);
  p.motion_ = &motion;
  p.add(sigma(body), c[1]);
  p.add(nu(body), c[2]);
  return p;
}

void SpinPolynomial::add(std::uint32_t powers, Dyadic coefficient) {
  if (coefficient.is_zero()) return;
  for (const int body : {0, 1}) {
    if (power_in(powers, sigma(body)) < 2) continue;
    const std::uint32_t rest = powers - 2 * sigma(body);
    add(rest + 2 * nu(body), -(coefficient * motion_->rotation[body].squared_rate));
    return add(rest + nu(body), coefficient.scaled(1));
  }
  const auto place = std::ranges::lower_bound(terms_, powers, {}, &Term::powers);
  if (place == terms_.end() || place->powers != powers) {
    terms_.insert(place, {powers, std::move(coefficient)});
    return;
  }
  place->coefficient = place->coefficient + coefficient;
  if (place->coefficient.is_zero()) terms_.erase(place);
}

SpinPolynomial operator-(SpinPolynomial a) {
  for (SpinPolynomial::Term& term : a.terms_) term.coefficient.negate();
  return a;
}

SpinPolynomial operator+(SpinPolynomial a, const SpinPolynomial& b) {
  if (a.terms_.empty()) return b;
  if (a.motion_ == nullptr) a.motion_ = b.motion_;
  for (const SpinPolynomial::Term& term : b.terms_) a.add(term.powers, term.coefficient);
  return a;
}

SpinPolynomial operator*(const SpinPolynomial& a, const SpinPolynomial& b) {
  SpinPolynomial product;
  product.motion_ = a.motion_ != nullptr ? a.motion_ : b.motion_;
  product.log_factor_ = a.log_factor_ + b.log_factor_;
  for (const SpinPolynomial::Term& x : a.terms_) {
    for (const SpinPolynomial::Term& y : b.terms_)
      product.add(x.powers + y.powers, x.coefficient * y.coefficient);
  }
  return product;
}

// With A = α², σ is α sin θ / A and ν is (1 - cos θ) / A. A high enough power of each body's A clears these.
ScaledFunction SpinPolynomial::to_function(Surd constant) const {
  const auto degree_in = [](const Term& term, int body) {
    return power_in(term.powers, sigma(body)) + power_in(term.powers, nu(body));
  };
  std::array<std::vector<Dyadic>, 2> powers_of_a{{{1}, {1}}};
  for (const Term& term : terms_) {
    for (const int body : {0, 1}) {
      while (std::ssize(powers_of_a[body]) <= degree_in(term, body))
        powers_of_a[body].push_back(powers_of_a[body].back() * motion_->rotation[body].squared_rate);
    }
  }
  WaveCollector collector;
  for (const Term& term : terms_) {
    const auto missing = [&](int body) { return powers_of_a[body].rbegin()[degree_in(term, body)]; };
    collector.add(term.coefficient * (missing(0) * missing(1)), power_in(term.powers, time_variable),
                  {power_in(term.powers, nu(0)), power_in(term.powers, nu(1))},
                  {power_in(term.powers, sigma(0)), power_in(term.powers, sigma(1))});
  }
  const Dyadic factor = powers_of_a[0].back() * powers_of_a[1].back();
  constant.factor = constant.factor * factor;
  auto f = std::make_shared<const ExpPoly>(std::move(collector).waves(motion_), std::move(constant));
  const double log_unit = f->exponent() - log_factor_ - log_size(factor);
  return {std::move(f), log_unit};
}

Enclosure<Dyadic> SpinPolynomial::value_at(const Dyadic& u) const {
  std::vector<std::pair<std::uint32_t, Enclosure<Dyadic>>> variables{{time_variable, {u, u}}};
  for (int body = 0; body < 2 && motion_ != nullptr; ++body) {
    const Dyadic t = motion_->local_time.origin() + u.scaled(motion_->local_time.scale());
    const std::array<Enclosure<Dyadic>, 2> values = sigma_and_nu(motion_->rotation[body].squared_rate, t);
    variables.emplace_back(sigma(body), values[0]);
    variables.emplace_back(nu(body), values[1]);
  }
  Enclosure<Dyadic> total;
  for (const Term& term : terms_) {
    Enclosure<Dyadic> monomial(term.coefficient, term.coefficient);
    for (const auto& [variable, value] : variables) {
      for (int i = power_in(term.powers, variable); i > 0; --i) monomial = monomial * value;
    }
    total = total + monomial;
  }
  return total;
}

}  // namespace osculate::detail::rigid3d
