#pragma once

#include <osculate/solver.hpp>

namespace osculate::solver::detail {

/// @throws Error unless `x` is finite and within `limits::magnitude`. It names `what`, and the index if there
/// is one.
void check_number(double x, std::string_view what, std::size_t index = SIZE_MAX);
/// The same, and not negative.
void check_size(double x, std::string_view what, std::size_t index = SIZE_MAX);

/// @throws Error if the problem is invalid, or if `r` is not empty and no impulses for it.
void check(const Problem& problem, std::span<const double> r);
void check(const Options& options);

/// What the norm of the natural map is divided by.
[[nodiscard]] double residual_unit(const Problem& problem);

/// The part of that which is left without the rows that open by themselves. A wide gap is a large q, which
/// must not loosen the goal of the other rows.
[[nodiscard]] double driving_share(const Problem& problem);

/// The impulses with their velocities and residual. `relaxed` measures the convex relaxation's.
[[nodiscard]] Solution measure(const Problem& problem, std::vector<double> r, bool relaxed = false);

/// `solve` for valid input. With `relaxed`, Newton's method solves the convex relaxation, and is measured by
/// that.
[[nodiscard]] Solution solve_valid(const Problem& problem, const Options& options,
                                   std::span<const double> guess, bool relaxed = false);

}  // namespace osculate::solver::detail
