#pragma once

// Piecewise Chebyshev approximation of a function that can only be sampled, in the manner of Chebfun.

#include <osculate/detail/piece_roots.hpp>
#include <osculate/detail/sampler.hpp>
#include <osculate/limits.hpp>

#include <type_traits>
#include <utility>

namespace osculate {

/// A function on an interval, stored as Chebyshev series on pieces of the interval, to about the precision of
/// `Real`. `Real` is a built-in floating-point type, or one of Boost.Multiprecision's with a fixed precision.
///
/// It is built from samples, so **nothing about it is proved**: a feature that lies between the samples is
/// lost. For a proof, give the formula to `find_roots`. It is immutable, and threads may share one.
template <class Real = double>
class ChebyshevFunction {
 public:
  struct Piece {
    Real lo;
    Real hi;
    /// The coefficients of T₀(x), T₁(x), …, where x runs from -1 to 1 over the piece.
    std::vector<Real> coefficients;
    Real error;  ///< An estimate of the error, and not a bound.
    /// False if the series never converged, as at a pole. A sample that was not finite leaves a NaN as a
    /// coefficient.
    bool resolved;
  };

  struct Root {
    Real x;
    int multiplicity;  ///< How many roots lie within the error of each other.
  };

  struct Roots {
    static constexpr bool proved = false;

    std::vector<Root> roots;  ///< In rising order. A change of sign at a jump or a pole is not a root.
    /// False if parts of the interval were left out, because the function is unresolved there, or is zero
    /// throughout them to within its error.
    bool resolved = true;
  };

  struct Extremum {
    Real x;
    Real value;
    bool is_maximum;
  };

  struct Extrema {
    std::vector<Extremum> extrema;  ///< In rising order of x.
    bool resolved = true;           ///< False if the derivative is unresolved somewhere.
  };

  /// Samples `f`, ends included, until its series converge. It splits the interval at kinks and jumps, where
  /// the degree would pass 128 for doubles, and where the size of `f` varies widely. After about
  /// `most_pieces` pieces, the rest is left unresolved.
  ///
  /// @throws Error unless `lo < hi` and both are finite. An exception from `f` is passed on.
  template <class Function>
  ChebyshevFunction(Function&& f, const std::type_identity_t<Real>& lo, const std::type_identity_t<Real>& hi,
                    std::size_t most_pieces = 20'000)
      : ChebyshevFunction(from_batches(
            [&f](std::span<Real> points) {
              for (Real& x : points) x = static_cast<Real>(f(std::as_const(x)));
            },
            lo, hi, most_pieces)) {}

  /// The same for a function that takes many points in one call. `evaluate` must replace each point by the
  /// function's value there.
  [[nodiscard]] static ChebyshevFunction from_batches(std::function<void(std::span<Real>)> evaluate,
                                                      const Real& lo, const Real& hi,
                                                      std::size_t most_pieces = 20'000) {
    if (!(lo < hi && detail::is_finite<Real>(hi - lo)))
      throw Error("the interval must be finite, and have a length");
    return ChebyshevFunction(detail::Sampler<Real, Piece>(std::move(evaluate), most_pieces).run(lo, hi));
  }

  /// The pieces, in rising order. At a kink or a jump, two neighbours are a few ulp apart.
  [[nodiscard]] const std::vector<Piece>& pieces() const noexcept { return pieces_; }
  [[nodiscard]] bool resolved() const noexcept { return std::ranges::all_of(pieces_, &Piece::resolved); }

  /// The value at `x`.
  /// @throws Error if `x` is outside the interval.
  [[nodiscard]] Real operator()(const Real& x) const {
    if (!(pieces_.front().lo <= x && x <= pieces_.back().hi))
      throw Error("the point is outside the interval");
    const Piece& piece = *std::ranges::lower_bound(pieces_, x, {}, &Piece::hi);
    return detail::clenshaw(piece.coefficients,
                            std::max<Real>(-1, (2 * (x - piece.lo)) / (piece.hi - piece.lo) - 1));
  }

  /// The derivative of each piece. A jump between two pieces does not show in it.
  [[nodiscard]] ChebyshevFunction derivative() const {
    ChebyshevFunction result = *this;
    for (Piece& piece : result.pieces_) {
      const Real scale = 2 / (piece.hi - piece.lo);
      piece.error *= scale * static_cast<int>(piece.coefficients.size() * piece.coefficients.size());
      if (detail::is_finite(piece.coefficients[0]))
        piece.coefficients = detail::differentiated(piece.coefficients, scale);
      piece.resolved = piece.resolved && std::ranges::all_of(piece.coefficients, detail::is_finite<Real>);
    }
    return result;
  }

  /// The function whose value at x is the integral from the interval's lower end to x.
  [[nodiscard]] ChebyshevFunction antiderivative() const {
    ChebyshevFunction result = *this;
    Piece before{0, 0, {Real(0)}, 0, true};
    for (Piece& piece : result.pieces_) {
      piece.coefficients = detail::integrated<Real>(piece.coefficients, (piece.hi - piece.lo) / 2,
                                                    detail::clenshaw<Real>(before.coefficients, 1));
      piece.error = before.error + piece.error * (piece.hi - piece.lo);
      piece.resolved = piece.resolved && before.resolved;
      before = piece;
    }
    return result;
  }

  /// The integral over the whole interval.
  [[nodiscard]] Real integral() const { return antiderivative()(pieces_.back().hi); }

  /// Finds the roots as eigenvalues of balanced colleague matrices, on subintervals of degree 20 or less, and
  /// polishes them by Newton's method.
  [[nodiscard]] Roots roots() const {
    Roots result;
    std::vector<detail::NearRoot<Real>> found;
    for (const Piece& piece : pieces_) {
      if (!piece.resolved || !detail::RootSeeker<Real>(piece.lo, piece.hi, found)
                                  .seek({piece.lo, piece.hi, piece.coefficients, piece.error}))
        result.resolved = false;
    }
    result.roots.reserve(found.size());
    for (const detail::NearRoot<Real>& root : found) result.roots.push_back({root.x, root.multiplicity});
    return result;
  }

  /// The local maxima and minima: smooth ones, kinks, and the ends of the interval.
  [[nodiscard]] Extrema extrema() const {
    const ChebyshevFunction slope = derivative();
    std::vector<Real> places;
    for (const Root& root : slope.roots().roots) places.push_back(root.x);
    for (const Piece& piece : pieces_) places.push_back(piece.lo);
    places.push_back(pieces_.back().hi);
    std::ranges::sort(places);

    // The function rises or falls between neighbouring places, or is level to within its error.
    std::vector<Extremum> result;
    int way = 0;
    Real turn = places.front();
    for (std::size_t i = 1; i < places.size(); ++i) {
      const int next = slope.sign_at(places[i - 1] + (places[i] - places[i - 1]) / 2);
      if (next == 0) continue;
      if (next != way) result.push_back({turn, (*this)(turn), next < 0});
      way = next;
      turn = places[i];
    }
    if (way != 0) result.push_back({places.back(), (*this)(places.back()), way > 0});
    return {std::move(result), slope.resolved()};
  }

 private:
  explicit ChebyshevFunction(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {}

  /// The sign at `x`, or 0 if the value is within the error of zero.
  [[nodiscard]] int sign_at(const Real& x) const {
    const Real error = std::ranges::lower_bound(pieces_, x, {}, &Piece::hi)->error;
    const Real value = (*this)(x);
    return value > error ? 1 : value < -error ? -1 : 0;
  }

  std::vector<Piece> pieces_;
};

template <class Function, class Lo, class Hi, class... Limit>
ChebyshevFunction(Function&&, Lo, Hi, Limit...) -> ChebyshevFunction<
    std::conditional_t<std::is_integral_v<std::common_type_t<Lo, Hi>>, double, std::common_type_t<Lo, Hi>>>;

}  // namespace osculate
