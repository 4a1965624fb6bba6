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

/// An entry of a sparse matrix. Entries with the same row and column add up.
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
  std::vector<double> mu{};  ///< The coefficient of friction of each contact.
  std::size_t unilateral = 0;
  std::size_t bilateral = 0;
};

enum class Method : std::uint8_t {
  automatic,       ///< For each island, Gauss-Seidel while it converges quickly, and then Newton.
  newton,          ///< Proximal semi-smooth Newton.
  admm,            ///< Proximal ADMM.
  admm_convex,     ///< ADMM without De Saxcé's term, so that sliding contacts drift apart.
  pgs,             ///< Projected Gauss-Seidel, row by row.
  nsgs,            ///< Nonlinear block Gauss-Seidel, with each contact solved exactly.
  nsgs_bisection,  ///< Like `nsgs`, with each contact solved by bisection on its direction of sliding.
  prox,            ///< Proximal-point sweeps, whose step shrinks when they diverge.
};

struct Options {
  Method method = Method::automatic;
  /// Stop when `residual` is at most this.
  double tolerance = 1e-8;
  /// The most iterations for each island. 0 stands for 100,000 sweeps, 50,000 steps of ADMM, or 10,000 steps
  /// of Newton.
  std::size_t max_iterations = 0;
  /// A limit that is checked between iterations. With it, results depend on the machine's speed.
  double max_seconds = std::numeric_limits<double>::infinity();
  /// The relaxation factor of `pgs`, `nsgs`, `nsgs_bisection` and `prox`. It must be above 0 and below 2.
  double relaxation = 1;
};

/// Why a method stopped.
enum class Stop : std::uint8_t {
  converged,
  iterations,
  time,     ///< `max_seconds` have passed, or the deadline or the flag of a `Budget` stopped it.
  stalled,  ///< The residual no longer falls, because of rounding or because the numbers overflowed.
  relaxed,  ///< `admm_convex` solved its convex relaxation, whose answer does not solve the original problem.
};

struct Solution {
  std::vector<double> r{};  ///< The best impulses that were found.
  std::vector<double> u{};
  double residual = 0;
  std::size_t iterations = 0;  ///< The most iterations that any island took.
  Stop stop = Stop::iterations;

  [[nodiscard]] bool converged() const noexcept { return stop == Stop::converged; }
};

/// Solves a problem on the calling thread. Safe to call from many threads. `guess` is empty, or holds the
/// impulses for a warm start.
///
/// @throws Error for sizes that do not match, a negative friction, a number that is not finite or is beyond
/// `limits::magnitude`, invalid options, or a factorisation past `limits::factor_blocks`.
[[nodiscard]] Solution solve(const Problem& problem, const Options& options = {},
                             std::span<const double> guess = {});

/// ‖r − proj(r − (u + μ‖u_T‖ e_N))‖ / (1 + ‖q‖), which is 0 only at a solution. The projection is onto the
/// impulses that each row's law allows.
/// @throws Error as `solve` does.
[[nodiscard]] double residual(const Problem& problem, std::span<const double> r);

/// Among the solutions that have the same velocities as `solution`, finds the one whose impulses have the
/// least norm. It returns `solution` itself if that has not converged, or if no other is found within the
/// tolerance and the time in `options`.
///
/// @pre W is symmetric and positive semi-definite.
/// @throws Error as `solve` does.
[[nodiscard]] Solution least_norm(const Problem& problem, const Solution& solution,
                                  const Options& options = {});

/// The names that the command uses, such as "nsgs-bisection".
[[nodiscard]] std::string_view name(Method method) noexcept;
[[nodiscard]] std::string_view name(Stop stop) noexcept;
[[nodiscard]] std::span<const Method> methods() noexcept;

}  // namespace osculate::solver
