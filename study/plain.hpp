#pragma once

// The usual ways to find a first penetration in doubles. Both are handed the right pair of features.

#include <osculate/query.hpp>

#include <complex>
#include <functional>
#include <optional>
#include <vector>

namespace osculate::study {

/// A gap in plain doubles, on the window as [-1, 1].
using Gap = std::function<double(double)>;

/// Of the vertex and the edge that are nearest at the window's start; nothing if two vertices are.
[[nodiscard]] std::optional<Gap> plain_gap(const Query& query);

/// Of its interpolant of degree 16, by rising real part.
[[nodiscard]] std::vector<std::complex<double>> chebyshev_roots(const Gap& gap);

/// The first cluster with an odd number of real roots. Within 1e-8 counts as real, and as one cluster.
[[nodiscard]] std::optional<double> by_parity(const std::vector<std::complex<double>>& roots);

/// Bisects the first of 101 steps that ends below zero. The number is prime, so no sample is on a tangency.
[[nodiscard]] std::optional<double> by_sampling(const Gap& gap);

}  // namespace osculate::study
