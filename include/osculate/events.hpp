#pragma once

// Lists every touch of two bodies in a window of time, and not only the first.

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
  State initial = State::apart;  ///< The state at the window's start.
  std::vector<Event> events;     ///< In time order.
  /// The cause, if the query is invalid or past a limit. The other fields then have no meaning.
  std::optional<std::string> error;
};

/// Every instant at which the whole bodies touch, as if they could pass through each other. The start of a
/// rest is one event, and its end is another. A vertex that crosses an edge while the bodies overlap is not
/// an event. `Settings::first` and `Settings::slop` do not affect the events.
[[nodiscard]] Timeline find_events(const Query& query, Method method = Method::automatic);

}  // namespace osculate
