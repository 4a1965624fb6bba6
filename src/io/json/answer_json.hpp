#pragma once

#include <osculate/toi.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace osculate::io {

/// What another engine says about a query, in the format of `osculate toi --json`. Only the status, and the
/// time of a hit, are required. Other keys are ignored.
struct Answer {
  std::optional<std::string> id;  ///< As JSON.
  /// A line that cannot be read is an `error`. Unset for `unsupported`.
  std::optional<Status> status = Status::error;

  Interval t;
  bool is_bracket = false;  ///< `t` was a pair, and not one number.
  std::optional<std::string> before;
  std::optional<std::string> after;
  std::optional<std::string> transition;
  std::optional<int> order;
  std::optional<int> sign;
  bool is_noise = false;  ///< The line has neither an id nor a status, as in a log.
};

[[nodiscard]] Answer read_answer(std::string_view line);

}  // namespace osculate::io
