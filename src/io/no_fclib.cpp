// Checked alone, since it stands in for fclib.cpp.

#include "io/fclib.hpp"

namespace osculate::io {

solver::Problem read_fclib(std::string_view /*bytes*/) {
  throw Error("this is an HDF5 file, and the program was built without HDF5");
}

}  // namespace osculate::io
