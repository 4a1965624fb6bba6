#pragma once

// The limits on input and work, and the exception for input that breaks them.

#include <cstddef>
#include <stdexcept>

namespace osculate {

/// Thrown by constructors and pipeline steps for input that is invalid or past a limit. Queries do not throw
/// it: they return its text with their result.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Past any of these limits, the answer is an error. A later release may raise them.
namespace limits {

/// Vertices in one shape, over all its parts but its meshes.
inline constexpr std::size_t vertices = 1'000'000;
/// Triangles in the meshes of one shape. They may have three times as many vertices.
inline constexpr std::size_t triangles = 10'000'000;
/// Turns of one body in one window.
inline constexpr double turns = 100'000;
/// Events in one window.
inline constexpr std::size_t events = 250'000;
/// Absolute value of any input, and of the distance that a body travels from t = 0.
inline constexpr double magnitude = 1e100;
/// Units of work, and bytes of memory, in one query, unless a `BudgetScope` sets others.
inline constexpr std::size_t work = 100'000'000;
inline constexpr std::size_t memory = 500'000'000;
/// Bits to which a sine, a cosine or a square root is computed.
inline constexpr int precision = 32'768;
/// Roots of a function, or of one of its factors, on one interval.
inline constexpr std::size_t roots = 250'000;
/// Characters in the text of an expression, and the depth to which its brackets, signs and powers may nest.
inline constexpr std::size_t expression_length = 100'000;
inline constexpr std::size_t expression_nesting = 200;
/// The longest chain of operations in an expression, each on the result of the one before. A sum of n terms
/// has a depth of n - 1.
inline constexpr std::size_t expression_depth = 10'000;
/// Absolute value of the order of a Bessel function.
inline constexpr double bessel_order = 1000;

/// Bodies in a `CollisionScene`.
inline constexpr std::size_t scene_bodies = 100'000'000;
/// Bodies, and joints, in a world.
inline constexpr std::size_t bodies = 1'000'000;
/// Rows of a contact problem.
inline constexpr std::size_t rows = 10'000'000;
/// Blocks in the factorisation of an island's matrix, where a block couples two contacts. Past this limit,
/// the automatic method uses only Gauss-Seidel sweeps.
inline constexpr std::size_t factor_blocks = 10'000'000;

}  // namespace limits
}  // namespace osculate
