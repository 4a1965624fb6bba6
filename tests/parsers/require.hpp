#pragma once

#include <cstdio>
#include <cstdlib>

/// libFuzzer saves the input that aborts.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}
