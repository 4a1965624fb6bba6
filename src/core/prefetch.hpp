#pragma once

#include <cstddef>

namespace osculate::detail {

/// Asks for the cache lines of some bytes. @pre There is at least one.
[[gnu::always_inline]] inline void prefetch(const void* start, std::size_t bytes) {
  const char* first = static_cast<const char*>(start);
  for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(first + offset);
  __builtin_prefetch(first + bytes - 1);
}

}  // namespace osculate::detail
