#include "io/json/json_writer.hpp"

#include <fmt/compile.h>

#include <cmath>

namespace osculate::io {

char* format_result(char* to, double x) {
  // Adding 0 turns -0 into 0.
  return std::isfinite(x) ? fmt::format_to(to, FMT_COMPILE("{}"), x + 0.0)
                          : fmt::format_to(to, FMT_COMPILE("null"));
}

}  // namespace osculate::io
