#pragma once

#include <osculate/solver.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace osculate::io {

[[nodiscard]] inline bool is_hdf5(std::string_view bytes) { return bytes.starts_with("\x89HDF\r\n\x1a\n"); }

/// Which array of a matrix in triplet form holds the row indices; the other holds the columns. `fclib.h` says
/// `p`, but the files that Siconos publishes follow CSparse and use `i`.
enum class TripletRows : std::uint8_t { i, p };

struct FclibProblem {
  solver::Problem problem;
  /// If not empty, the name of a matrix that was read with its rows in `i`, although `p` also fits its shape
  /// and gives a different matrix.
  std::string ambiguous_matrix;
};

/// The local or global problem in the bytes of an FCLIB file. Its equalities become bilateral rows.
/// Unless `rows` is given, it is the order in which the triplets of all the matrices fit their shapes.
///
/// @throws Error that names the data set and the cause, or says that this build has no HDF5.
[[nodiscard]] FclibProblem read_fclib(std::string_view bytes, std::optional<TripletRows> rows = {});

}  // namespace osculate::io
