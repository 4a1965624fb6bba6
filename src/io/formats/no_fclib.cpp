// Checked alone, since it stands in for fclib.cpp.

#include "io/formats/fclib.hpp"

namespace osculate::io {

FclibProblem read_fclib(std::string_view /*bytes*/, std::optional<TripletRows> /*rows*/) {
  throw Error("this is an HDF5 file, and the program was built without HDF5");
}

}  // namespace osculate::io
