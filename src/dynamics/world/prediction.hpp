#pragma once

// What the collision queries say of two bodies' present paths.

#include "dynamics/world/touch.hpp"

namespace osculate::world::detail {

/// The next time at which two bodies must be looked at.
struct Meeting {
  double time = never;
  bool lasting = false;  ///< They have sunk into each other without parting, and must take a step.
  /// If the queries classified it:
  bool classified = false;
  Features features = Features::vertex_edge;
  int order = 1;
};

/// From now until one of their paths ends. @pre a < b. @throws Error if a query is refused.
[[nodiscard]] Meeting next_meeting(Cast& cast, std::uint32_t a, std::uint32_t b);

/// How long two bodies are proved to stay within their bound, if that is less than `time`. The motions start
/// now. The proof takes nothing from the contact points. @throws Error as above.
[[nodiscard]] std::optional<double> time_to_bound(Cast& cast, std::uint32_t a, const Motion& of_a,
                                                  std::uint32_t b, const Motion& of_b, double time);

/// Makes room for two bodies' skin. @throws Error if they start more than half their bound into each other.
void prepare_start(Cast& cast, std::uint32_t a, std::uint32_t b);

/// Such as "bodies 3 and 7".
[[nodiscard]] std::string name_pair(std::uint32_t a, std::uint32_t b);
/// To six digits.
[[nodiscard]] std::string rounded(double x);

}  // namespace osculate::world::detail
