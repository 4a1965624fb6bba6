#pragma once

#include <osculate/solver.hpp>

namespace osculate::solver::detail {

/// @throws Error unless the dimension is 2 or 3.
void check_dimension(int dimension);
/// @throws Error unless `x` is finite and within `limits::magnitude`. It names `what`, and the index if there
/// is one.
void check_number(double x, std::string_view what, std::size_t index = SIZE_MAX);
/// Like `check_number`, and also refuses a negative number.
void check_non_negative(double x, std::string_view what, std::size_t index = SIZE_MAX);

/// @throws Error if the problem is invalid, or if `r` is neither empty nor a valid list of impulses for it.
void check(const Problem& problem, std::span<const double> r);
void check(const Options& options);

/// 1 + ‖q‖. The residual is the norm of the natural map divided by this.
[[nodiscard]] double residual_unit(const Problem& problem);

/// The fraction of `residual_unit` that remains without the rows that separate by themselves. A wide gap
/// gives a large entry of q, which must not loosen the tolerance of the other rows.
[[nodiscard]] double active_fraction(const Problem& problem);

/// The impulses with their velocities and residual. With `relaxed`, it is the residual of the convex
/// relaxation, which lacks De Saxcé's term.
[[nodiscard]] Solution evaluate(const Problem& problem, std::vector<double> r, bool relaxed = false);

/// `solve` without the checks of its input. With `relaxed`, Newton's method solves the convex relaxation, and
/// the residual is the relaxation's.
[[nodiscard]] Solution solve_unchecked(const Problem& problem, const Options& options,
                                       std::span<const double> guess, bool relaxed = false);

}  // namespace osculate::solver::detail
