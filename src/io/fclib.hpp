#pragma once

#include <osculate/solver.hpp>

#include <string_view>

namespace osculate::io {

[[nodiscard]] inline bool is_hdf5(std::string_view bytes) { return bytes.starts_with("\x89HDF\r\n\x1a\n"); }

/// The local or global problem in the bytes of an FCLIB file. Its equalities become bilateral rows.
/// @throws Error that names the data set and the cause, or says that this build has no HDF5.
[[nodiscard]] solver::Problem read_fclib(std::string_view bytes);

}  // namespace osculate::io
