#pragma once

#include <osculate/contact.hpp>
#include <osculate/query.hpp>

#include <optional>
#include <string>
#include <vector>

namespace osculate {

struct Event : Touch {
  /// For a `resting` event: the bodies touch up to this time, which is the next event's `t.lo` or the
  /// window's end.
  std::optional<double> until;
};

/// Everything that happens in a window.
struct Timeline {
  State initial = State::apart;  ///< At the window's start.
  std::vector<Event> events;     ///< In time order.
  /// Set, to the cause, if the query is invalid or past a limit. The other fields then say nothing.
  std::optional<std::string> error;
};

/// Every instant at which the whole bodies touch, as if they passed through each other. A rest is one
/// event, and its end another. Vertices that cross edges while the bodies overlap are not events.
/// `first` and `slop` do not affect the events.
[[nodiscard]] Timeline find_events(const Query& query, Method method = Method::automatic);

}  // namespace osculate
