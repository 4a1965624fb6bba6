#pragma once

#include "io/text/records.hpp"

#include <osculate/find_roots.hpp>

namespace osculate::io {

/// A record of `osculate roots`.
struct RootsRecord : RecordInfo {
  std::string text;
  Expression function;
  Interval interval;
  RootSettings settings;
};

/// The record's settings start as `defaults`. If it is refused, the result has the error.
[[nodiscard]] RootsRecord read_roots_record(const Record& record, const RootSettings& defaults);

}  // namespace osculate::io
