#pragma once

// Frictional contact problems, as matrices. Link `osculate::solver`, which needs no other part of osculate.
// To start from bodies and contact points, see impulses.hpp.

#include <osculate/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace osculate::solver {

/// An entry of a sparse matrix. Entries at the same place add up.
struct Entry {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  double value = 0;
};

/// Find impulses r, with velocities u = W r + q, that obey each row's law. The rows are in this order:
///
/// - `dimension` for each contact, its normal first: Signorini's condition, and Coulomb's friction;
/// - `unilateral` rows, as for a limit: r ≥ 0, u ≥ 0, and one of them is 0;
/// - `bilateral` rows, as for a joint: u = 0.
///
/// W need not be symmetric or invertible. The methods work best if it is positive semi-definite.
struct Problem {
  int dimension = 3;  ///< 2 or 3.
  std::vector<Entry> W{};
  std::vector<double> q{};
  std::vector<double> mu{};  ///< The friction of each contact.
  std::size_t unilateral = 0;
  std::size_t bilateral = 0;
};

enum class Method : std::uint8_t {
  automatic,       ///< By island: Gauss-Seidel while that is fast, and then Newton.
  newton,          ///< Proximal semi-smooth Newton.
  admm,            ///< Proximal ADMM.
  admm_convex,     ///< The same without De Saxcé's term, so that sliding contacts drift apart.
  pgs,             ///< Projected Gauss-Seidel, row by row.
  nsgs,            ///< Nonlinear block Gauss-Seidel, with each contact solved exactly,
  nsgs_bisection,  ///< or by bisection on the direction in which it slides.
  prox,            ///< Proximal-point sweeps, whose step shrinks when they diverge.
};

struct Options {
  Method method = Method::automatic;
  /// Stop when `residual` is at most this.
  double tolerance = 1e-8;
  /// Sweeps, or steps of ADMM or Newton, for each island. 0 for 100,000 sweeps, 50,000 steps of ADMM, or
  /// 10,000 of Newton.
  std::size_t max_iterations = 0;
  /// Looked at between iterations. With this set, results depend on the machine's speed.
  double max_seconds = std::numeric_limits<double>::infinity();
  /// Of the last four methods: above 0 and below 2.
  double relaxation = 1;
};

/// Why a method stopped.
enum class Stop : std::uint8_t {
  converged,
  iterations,
  time,     ///< `max_seconds` have passed, or the deadline or the flag of a `Budget` stopped it.
  stalled,  ///< It can come no nearer: rounding is in the way, or the numbers overflowed.
  relaxed,  ///< `admm_convex` solved its relaxation, whose answer is not the problem's.
};

struct Solution {
  std::vector<double> r{};  ///< The best that was found.
  std::vector<double> u{};
  double residual = 0;
  std::size_t iterations = 0;  ///< Of the island that took most.
  Stop stop = Stop::iterations;

  [[nodiscard]] bool converged() const noexcept { return stop == Stop::converged; }
};

/// `guess` is empty, or the impulses to start from. It runs on the calling thread, and many may call it.
///
/// @throws Error for sizes that do not match, a negative friction, a number that is not finite or is beyond
/// `limits::magnitude`, invalid options, or a factorisation past `limits::factor_blocks`.
[[nodiscard]] Solution solve(const Problem& problem, const Options& options = {},
                             std::span<const double> guess = {});

/// ‖r − proj(r − (u + μ‖u_T‖ e_N))‖ / (1 + ‖q‖), which is 0 only at a solution. The projection is on the
/// impulses that each law allows. @throws Error as `solve` does.
[[nodiscard]] double residual(const Problem& problem, std::span<const double> r);

/// Of the solutions that have the same velocities as `solution`, the one whose impulses have the least norm.
/// Gives `solution` back if that has not converged, or if no other is found within the options' tolerance and
/// time.
/// @pre W is symmetric and positive semi-definite. @throws Error as `solve` does.
[[nodiscard]] Solution least_norm(const Problem& problem, const Solution& solution,
                                  const Options& options = {});

/// The names that the command uses, such as "nsgs-bisection".
[[nodiscard]] std::string_view name(Method method) noexcept;
[[nodiscard]] std::string_view name(Stop stop) noexcept;
[[nodiscard]] std::span<const Method> methods() noexcept;

}  // namespace osculate::solver
