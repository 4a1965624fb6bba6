#include "testing/generators/skew_path.hpp"

#include "ccd/rigid3d/shape/vectors.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

using rigid3d::exact;
using rigid3d::ExactVector;

/// Values of p, v, g and r, or their coefficients in a linear form.
using Coordinates = std::array<Vec3, 4>;
using ExactForm = std::array<ExactVector, 4>;
using Columns = std::array<ExactVector, 3>;

constexpr std::array<Vec3, 3> unit_vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

ExactVector times(const Columns& m, const ExactVector& v) { return v.x * m[0] + v.y * m[1] + v.z * m[2]; }

/// The derivative of A M Bᵀ at 0, where A spins at `left` and B at `right`.
Columns turning_rate(const Columns& m, const ExactVector& left, const ExactVector& right) {
  return {cross(left, m[0]) - right.z * m[1] + right.y * m[2],
          cross(left, m[1]) - right.x * m[2] + right.z * m[0],
          cross(left, m[2]) - right.y * m[0] + right.x * m[1]};
}

/// The first derivatives of F and w at 0.
struct GapDerivatives {
  // With C = Aᵀ B, a face has n · B r = y · C r, and a constant n · A s. Two edges have
  // n · B r = r · (Cᵀ z × f), n · A s = s · (z × C f) and w = x · C f. Their n is the sum of the cross
  // products of each column of U = A z (B f)ᵀ with its unit vector.
  GapDerivatives(const SkewPath& path, int count) {
    const ExactVector alpha = exact(path.alpha);
    const ExactVector beta = exact(path.beta);
    const ExactVector f = exact(path.edge.value_or(Vec3()));
    const ExactVector z = exact(unit_vectors[2]);
    Columns c{exact(unit_vectors[0]), exact(unit_vectors[1]), z};
    Columns u{f.x * z, f.y * z, f.z * z};
    std::array<ExactVector, 3> n{exact(unit_vectors[1])};  // The latest derivative comes first.
    for (int k = 0; k < count; ++k) {
      const ExactVector by_v = Dyadic(k) * n[1];
      const ExactVector by_g = Dyadic(0.5 * k * (k - 1)) * n[2];
      n[2] = std::exchange(n[1], n[0]);
      if (path.edge) {
        const ExactVector turned = times(c, f);
        const ExactVector by_s = cross(z, turned);
        of_f.push_back({n[0] - by_s, by_v, by_g, cross({c[0].z, c[1].z, c[2].z}, f) - by_s});
        of_weight.push_back(turned.x);
        u = turning_rate(u, alpha, beta);
        n[0] = {u[2].y - u[1].z, u[0].z - u[2].x, u[1].x - u[0].y};
      } else {
        of_f.push_back({n[0], by_v, by_g, {c[0].y, c[1].y, c[2].y}});
        n[0] = cross(alpha, n[0]);
      }
      c = turning_rate(c, -alpha, -beta);
    }
    if (!path.edge) of_weight = {1.0};
  }

  /// Derivative k of F, for k from 1.
  [[nodiscard]] Dyadic at(int k, const Coordinates& x) const {
    Dyadic sum;
    for (std::size_t i = 0; i < x.size(); ++i) sum = sum + dot(of_f[k][i], exact(x[i]));
    return sum;
  }

  std::vector<ExactForm> of_f;
  std::vector<Dyadic> of_weight;
};

double inner(const Coordinates& a, const Coordinates& b) {
  return dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]) + dot(a[3], b[3]);
}

void add_multiple(Coordinates& to, double k, const Coordinates& x) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = to[i] + k * x[i];
}

double largest_of(const Coordinates& x) {
  double largest = 0;
  for (const Vec3 v : x) largest = std::max({largest, std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  return largest;
}

/// Takes whole multiples of each vector from the others while that shortens them, so that paths need few
/// bits.
void shorten(std::vector<Coordinates>& basis) {
  bool has_changed = true;
  for (int round = 0; round < 32 && std::exchange(has_changed, false); ++round) {
    for (const Coordinates& by : basis) {
      const double square = inner(by, by);
      for (Coordinates& x : basis) {
        const double share = inner(x, by) / square;
        if (&x == &by || !(std::abs(share) > 0.5)) continue;
        add_multiple(x, -std::round(share), by);
        has_changed = true;
      }
    }
  }
}

/// Leaves a basis of the lattice on which a form vanishes, by Euclid's algorithm on the form's values.
void restrict_to_zeros(std::vector<Coordinates>& basis, const ExactForm& exact_form) {
  Coordinates form;
  std::ranges::transform(exact_form, form.begin(), rigid3d::nearest);
  const auto size = [&form](const Coordinates& x) {
    const double value = std::abs(inner(form, x));
    return value > 0 ? value : HUGE_VAL;
  };
  for (int round = 0; round < 64; ++round) {
    const auto pivot = std::ranges::min_element(basis, {}, size);
    if (pivot == basis.end() || size(*pivot) == HUGE_VAL) return;
    bool is_last = true;
    for (Coordinates& x : basis) {
      if (&x == &*pivot) continue;
      add_multiple(x, -std::round(inner(form, x) / inner(form, *pivot)), *pivot);
      is_last = is_last && inner(form, x) == 0;
    }
    if (!is_last) continue;
    basis.erase(pivot);
    return shorten(basis);
  }
}

/// Sets the path's vectors, unless its spins cannot give the order. The whole numbers of the lattice are held
/// in doubles, and could be rounded, so the caller checks the result exactly.
bool draw_vectors(SkewPath& path, int order, bool is_straight, ChoiceSequence& draw) {
  const GapDerivatives derivatives(path, order + 1);
  std::vector<Coordinates> basis;
  for (const std::size_t i : {1U, 0U, 3U, 2U}) {
    for (const Vec3 unit : unit_vectors) {
      if (!is_straight || i != 2) basis.emplace_back()[i] = unit;
    }
  }
  for (int k = 1; k < order; ++k) restrict_to_zeros(basis, derivatives.of_f[k]);
  const auto leading =
      std::ranges::find_if(basis, [&](const Coordinates& x) { return !derivatives.at(order, x).is_zero(); });
  if (leading == basis.end()) return false;
  const auto add = [&path](const Coordinates& x, double weight) {
    add_multiple(path.vectors, std::ldexp(weight, -std::ilogb(largest_of(x))), x);
  };
  for (const Coordinates& x : basis) add(x, draw.within(2));
  if (derivatives.at(order, path.vectors).is_zero()) add(*leading, 1);
  // Flip the path so that seven cases in eight start apart.
  const int before = derivatives.at(order, path.vectors).sign() * (order % 2 == 0 ? 1 : -1);
  if ((before < 0) != draw.one_in(8)) {
    for (Vec3& v : path.vectors) v = -v;
  }
  return true;
}

double norm_of(Vec3 v) { return std::sqrt(dot(v, v)); }

/// A bound, up to rounding, on how far r moves in the frame of a. Its velocity there is Aᵀ times
/// d' - α × d + (β - α) × B r.
double travel_of(const SkewPath& path) {
  const auto [p, v, g, r] = path.vectors;
  const double h = path.reach;
  const auto across = [&path](Vec3 x) { return norm_of(cross(path.alpha, x)); };
  return h * (norm_of(v) + across(p) + norm_of(path.beta - path.alpha) * norm_of(r) +
              h * (norm_of(g) + across(v) + h * across(g)));
}

}  // namespace

// Derivative k of F is at most (1 + k)² λ^k times a few of the path's coordinates, with λ = |α| + |β|, and
// that of w is at most 2λ^k. With λ h <= 2, the remainders of F and w are below 2^-138, and that of F' w - F
// w' is below 2^-80. The first term of F is required to be above 2^-40 at the reach.
std::optional<SkewTangency> draw_skew_tangency(int order, double scale, ChoiceSequence& draw) {
  const auto spin = [&draw] {
    return Vec3{1.0 * draw.within(2), 1.0 * draw.within(2), 1.0 * draw.within(2)};
  };
  SkewPath path{spin(), spin()};
  if (draw.one_in(2)) path.edge = Vec3{1, 0, draw.within(1) / 2.0};
  const bool is_straight = !draw.one_in(2) && (order < 8 || path.edge);
  // Some spins are parallel, and some cannot give the order.
  for (std::size_t tries = 0;
       cross(path.alpha, path.beta) == Vec3() || !draw_vectors(path, order, is_straight, draw); ++tries) {
    if (tries == 6) return std::nullopt;
    Vec3& raised = tries % 2 == 0 ? path.alpha : path.beta;
    raised = raised + unit_vectors[2 * tries % 3];
  }

  const GapDerivatives derivatives(path, Rise::terms);
  const auto rise_of = [&](const Coordinates& x) {
    std::vector<Dyadic> of_f(Rise::terms);
    for (int k = 1; k < Rise::terms; ++k) of_f[k] = derivatives.at(k, x);
    return Rise(order, std::move(of_f), derivatives.of_weight);
  };
  // The margins of 1/64 cover the rounding of these bounds. The reach takes the values 1, 3/4, 1/2, 3/8, …
  const double longest =
      std::min(0.75 / norm_of(path.beta - path.alpha), 2 / (norm_of(path.alpha) + norm_of(path.beta)));
  const Rise unscaled = rise_of(path.vectors);
  path.reach = 1;
  for (int step = 1; path.reach > 63.0 / 64 * longest || !unscaled.is_monotone(path.reach); ++step) {
    if (step == 32) return std::nullopt;
    path.reach = std::ldexp(step % 2 == 1 ? 0.75 : 1, -step / 2);
  }
  const int exponent =
      std::max(std::ilogb(largest_of(path.vectors)), 3 + std::ilogb(65.0 / 64 * travel_of(path)));
  for (Vec3& v : path.vectors) {
    v = std::ldexp(1, -exponent) * v;
    if (std::min({Dyadic(v.x).low_bit(), Dyadic(v.y).low_bit(), Dyadic(v.z).low_bit()}) < -36)
      return std::nullopt;
    v = scale * v;
  }
  for (int k = 1; k < order; ++k) {
    if (!derivatives.at(k, path.vectors).is_zero()) return std::nullopt;
  }
  Rise rise = rise_of(path.vectors);
  if (std::abs(rise.estimate(path.reach)) < 0x1p-40) return std::nullopt;
  return SkewTangency{path, std::move(rise)};
}

}  // namespace osculate::detail
