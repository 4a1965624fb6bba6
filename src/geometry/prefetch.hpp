#pragma once

#include <cstddef>

namespace osculate::detail {

/// Asks for the cache lines of an object.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object* object) {
  const char* first = reinterpret_cast<const char*>(object);
  for (std::size_t offset = 0; offset < sizeof(Object); offset += 64) __builtin_prefetch(first + offset);
  __builtin_prefetch(first + sizeof(Object) - 1);
}

}  // namespace osculate::detail
