#pragma once

// Reads bodies from a device's arrays, in the plane or in space.

#include "ccd/rigid2d/motion/members.hpp"
#include "ccd/rigid3d/motion/members.hpp"

#include <cstdint>

namespace osculate::detail::device {

/// An array that is left out holds default values, which are zeros but for an orientation.
template <class Value>
OSCULATE_PORTABLE Value entry_or_default(const Value* array, std::uint32_t i) {
  return array == nullptr ? Value{} : array[i];
}

/// Writes to an array of results that the caller may have left out.
template <class Value>
OSCULATE_PORTABLE void write_if_wanted(Value* array, std::uint32_t i, const Value& value) {
  if (array != nullptr) array[i] = value;
}

template <class Motion>
struct LoadedBody {
  std::uint32_t number;  ///< Its entry in the arrays.
  std::uint32_t shape;   ///< Past the last shape if the body does not exist.
  Motion motion;
};

template <class Motion, class Bodies>
OSCULATE_PORTABLE LoadedBody<Motion> load_body(const Bodies& bodies, std::uint32_t query) {
  const std::uint32_t i = bodies.index == nullptr ? query : bodies.index[query];
  if (bodies.index != nullptr && i >= bodies.size) return {i, 0xFFFFFFFFU, {}};
  LoadedBody<Motion> body{i, entry_or_default(bodies.shape, i), {}};
  for_each_motion_member(
      [i](const char* /*name*/, auto& value, const auto* array) { value = entry_or_default(array, i); },
      body.motion, bodies);
  return body;
}

/// One whole query, on its way to the CPU.
template <class Motion>
struct RigidQuestion {
  std::uint32_t index;
  LoadedBody<Motion> a;
  LoadedBody<Motion> b;
};

}  // namespace osculate::detail::device
