// The spectral stage: root isolation by Chebyshev interpolation, in doubles. Eigenvalues of the colleague
// matrix only choose where to cut. Each piece is then proved free of roots, proved monotone, or handed on as
// undecided, so a wrong eigenvalue costs time and nothing else.

#include "roots/chebyshev/isolate.hpp"

#include "core/environment.hpp"
#include "numeric/rounding.hpp"
#include "roots/chebyshev/chebyshev.hpp"

#include <array>
#include <cstdint>
#include <numeric>

namespace osculate {
namespace detail {
namespace {

constexpr int degree = spectral_degree;
constexpr std::size_t most_pieces = 1'000'000;
constexpr std::size_t piece_cost = 6;
constexpr std::size_t eigenvalue_cost = 40;

/// The orders of the derivatives that are worth interpolating to prove that they have no zero, as bits of a
/// mask. The guess comes from differentiating the series, and affects only the cost.
unsigned promising_orders(const Interpolant& series) {
  std::array<double, degree + 2> c{};
  std::ranges::copy(series.coefficients, c.begin());
  const auto variation = [&c] {
    return std::accumulate(c.begin() + 1, c.end(), 0.0,
                           [](double sum, double x) { return sum + std::abs(x); });
  };
  // A series that is mostly error says nothing of its derivatives.
  if (!(variation() > 64 * series.error)) return 0b110U;
  for (unsigned order = 1; order < degree; ++order) {
    std::array<double, degree + 2> derivative{};
    for (int k = degree; k > 0; --k) derivative[k - 1] = derivative[k + 1] + 2 * k * c[k];
    derivative[0] /= 2;
    c = derivative;
    if (std::abs(c[0]) > variation()) return 0b11U << order;
  }
  return 0;
}

class Isolator {
 public:
  Isolator(const BatchedFunction& f, BudgetMeter& budget, const IsolationLog* log)
      : f_(f), budget_(budget), log_(log) {}

  std::vector<RootBracket> run(Interval domain) {
    pending_.push_back({domain, false});
    for (std::size_t count = 0; !pending_.empty(); ++count) {
      const Piece piece = pending_.back();
      pending_.pop_back();
      if (count < most_pieces) {
        PieceTrace step;
        step.outcome = examine(piece, step);
        if (log_ != nullptr && log_->pieces.size() < log_->most_pieces)
          log_->pieces.push_back(std::move(step));
      } else {
        leave_undecided(piece.x);
      }
    }
    for (RootBracket& bracket : found_) {
      bracket.before = certified_sign(f_.derivative(0, bracket.x.lo));
      bracket.after = certified_sign(f_.derivative(0, bracket.x.hi));
    }
    if (log_ != nullptr) log_->brackets = found_;
    return std::move(found_);
  }

 private:
  struct Piece {
    Interval x;
    bool proposed;  ///< The eigenvalues of an enclosing piece have been used.
  };

  [[nodiscard]] int sign_at(int order, double t) const { return strict_sign(f_.derivative(order, t)); }

  [[nodiscard]] bool has_one_sign(int order, Interval x) const {
    return sign_on_domain(fit(f_, order, x, degree).series) != Sign::unknown;
  }

  /// Whether the first derivative is proved to have no zero. A derivative has none if its own series says so,
  /// or if the next derivative has none and this one has the same sign at both ends. Beside a root of order
  /// m, that takes up to m derivatives.
  [[nodiscard]] bool is_monotone(const Interpolant& series) const {
    const Interval x = series.domain;
    const unsigned promising = promising_orders(series);
    for (int order = 1; promising >> order != 0; ++order) {
      if (sign_at(order, x.lo) * sign_at(order, x.hi) <= 0) return false;
      if ((promising >> order & 1U) != 0 && has_one_sign(order, x)) return true;
    }
    return false;
  }

  /// Settles a piece or splits it, and leaves its series and eigenvalues in `step`.
  PieceTrace::Outcome examine(Piece piece, PieceTrace& step) {
    budget_.spend(piece_cost);
    const Interval x = piece.x;
    Fit fitted = fit(f_, 0, x, degree);
    const double truncation = fitted.truncation;
    const Interpolant& series = step.series = std::move(fitted.series);
    if (sign_on_domain(series) != Sign::unknown) return PieceTrace::Outcome::excluded;
    if (is_monotone(series)) {
      settle_monotone(x);
      return PieceTrace::Outcome::monotone;
    }

    double size = 0;
    for (const double c : series.coefficients) size += std::abs(c);
    const double noise = series.error - truncation;
    const double cut = cut_point(x);
    const bool unresolved = !(truncation <= noise || truncation <= size * 0x1p-20);
    // If the remainder has no bound even at three single points, splitting is unlikely to give it one.
    const auto unbounded = [this](double t) { return !(f_.bound(degree + 1, {t, t}) < infinity); };
    const bool hopeless = !(truncation < infinity) && unbounded(x.lo) && unbounded(cut) && unbounded(x.hi);
    if (hopeless || !(x.lo < cut && cut < x.hi) || (!unresolved && !(size > 4 * noise))) {
      leave_undecided(x);
      return PieceTrace::Outcome::undecided;
    }

    if (!unresolved && !piece.proposed) step.eigenvalues = eigenvalues_of(series);
    std::vector<double> cuts = propose_cuts(x, step.eigenvalues);
    if (cuts.empty()) cuts.push_back(cut);
    split(x, std::move(cuts), piece.proposed || !unresolved);
    return PieceTrace::Outcome::split;
  }

  [[nodiscard]] std::vector<std::complex<double>> eigenvalues_of(const Interpolant& series) const {
    budget_.spend(eigenvalue_cost);
    std::span<const double> terms = series.coefficients;
    while (terms.size() > 1 && std::abs(terms.back()) <= series.error) terms = terms.first(terms.size() - 1);
    return colleague_eigenvalues(terms);
  }

  /// Cuts that put each real eigenvalue, and each cluster near the axis, in a short piece of its own.
  static std::vector<double> propose_cuts(Interval x, std::span<const std::complex<double>> roots) {
    std::vector<double> cuts;
    for (const std::complex<double>& root : roots) {
      if (std::abs(root.imag()) > 0.125) continue;
      double nearest = 0.5;
      for (const std::complex<double>& other : roots) {
        if (&other != &root) nearest = std::min(nearest, std::abs(other - root));
      }
      const double reach = std::abs(root.imag()) + nearest / 4;
      for (const double at : {root.real() - reach, root.real() + reach}) {
        const double t = middle(x) + radius(x) * at;
        if (x.lo < t && t < x.hi) cuts.push_back(t);
      }
    }
    std::sort(cuts.begin(), cuts.end());
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
    return cuts;
  }

  void split(Interval x, std::vector<double> cuts, bool proposed) {
    for (; !cuts.empty(); cuts.pop_back()) {
      pending_.push_back({{cuts.back(), x.hi}, proposed});
      x.hi = cuts.back();
    }
    pending_.push_back({x, proposed});
  }

  /// A monotone piece has at most one root. It is between the ends, or near an end whose sign rounding hides.
  void settle_monotone(Interval x) {
    const int before = sign_at(0, x.lo);
    const int after = sign_at(0, x.hi);
    if (before * after > 0) return;
    if (before * after < 0) return found_.push_back({polish(f_, x), true});
    if (before == after) return leave_undecided(x);
    // Walk from the unknown end to the first point that has the other end's sign.
    const double from = before == 0 ? x.lo : x.hi;
    double& to = before == 0 ? x.hi : x.lo;
    for (double share = 0x1p-48; share < 1; share *= 8) {
      const double t = std::clamp(from * (1 - share) + to * share, x.lo, x.hi);
      if (sign_at(0, t) == before + after) {
        to = t;
        break;
      }
    }
    leave_undecided(x);
  }

  void leave_undecided(Interval x) {
    if (!found_.empty() && !found_.back().simple && found_.back().x.hi == x.lo) {
      found_.back().x.hi = x.hi;
    } else {
      found_.push_back({x, false});
    }
  }

  const BatchedFunction& f_;
  BudgetMeter& budget_;
  const IsolationLog* log_;
  std::vector<Piece> pending_;  ///< A stack, with the earliest piece on top.
  std::vector<RootBracket> found_;
};

}  // namespace

std::vector<RootBracket> isolate(const BatchedFunction& f, Interval domain, BudgetMeter& budget,
                                 const IsolationLog* log) {
  return Isolator(f, budget, log).run(domain);
}

}  // namespace detail

std::vector<RootBracket> isolate_roots(const SmoothFunction& f, Interval domain) {
  const detail::DefaultEnvironment environment;
  detail::check_domain(domain);
  detail::BudgetMeter unlimited(SIZE_MAX);
  return detail::isolate(detail::Unbatched(f), domain, unlimited);
}

}  // namespace osculate
