#pragma once

#include "io/text/records.hpp"

#include <osculate/find_roots.hpp>
#include <osculate/parse_formula.hpp>

#include <array>

namespace osculate::io {

/// A record of `osculate roots` or `osculate extrema`.
struct RootsRecord : RecordInfo {
  std::string text;
  std::string variable;
  Expression function;
  std::array<IntervalEnd, 2> ends;
  RootSettings settings;
};

/// The record's settings start as `defaults`, and its names as `names`. If it is refused, the result has the
/// error.
[[nodiscard]] RootsRecord read_roots_record(const Record& record, const RootSettings& defaults,
                                            FormulaNames names = {});

}  // namespace osculate::io
