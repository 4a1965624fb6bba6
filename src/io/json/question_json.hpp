#pragma once

#include "io/text/records.hpp"

#include <osculate/find_roots.hpp>

namespace osculate::io {

/// A record of `osculate roots`.
struct Question : Identity {
  std::string text;
  Expression function;
  Interval interval;
  RootSettings settings;
};

/// Its settings start as `defaults`. A refusal is put in its `error`.
[[nodiscard]] Question read_question(const Record& record, const RootSettings& defaults);

}  // namespace osculate::io
