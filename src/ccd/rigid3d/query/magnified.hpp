#pragma once

// Bounds in doubles have a fixed pad for underflow, so they rule out nothing for bodies that are not much
// larger than the pad. The exact stages take such a query with all its lengths multiplied by a power of two.
// That rounds nothing, and changes no time and no label.

#include <osculate/space.hpp>

#include <optional>

namespace osculate::detail::rigid3d {

struct Magnified {
  /// It is empty unless every length of the query is tiny.
  [[nodiscard]] static std::optional<Magnified> of(const space::Body& a, const space::Body& b,
                                                   const Settings& settings);

  /// Each takes a result for `query` back to the original lengths. `t_safe` is left as it is, although it
  /// does not allow for poses that underflow.
  void restore(space::Touch& touch) const;
  void restore(space::Impact& impact) const;

  space::Query query;
  int exponent = 0;
};

}  // namespace osculate::detail::rigid3d
