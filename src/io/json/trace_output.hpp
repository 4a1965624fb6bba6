#pragma once

#include <osculate/trace.hpp>

#include <string>
#include <string_view>

namespace osculate::io {

/// One line. `result` is the query's own line of JSON.
[[nodiscard]] std::string trace_json(const Trace& trace, std::string_view result);

/// An indented outline for people.
[[nodiscard]] std::string trace_text(const Trace& trace);

}  // namespace osculate::io
