#pragma once

#include "io/text/records.hpp"

#include <osculate/limits.hpp>

#include <cstdio>
#include <cstdlib>

/// libFuzzer saves the input that aborts.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

/// `use` may throw a refusal, which is an answer too.
template <class Splitter = osculate::io::RecordSplitter, class Use>
int for_each_record(const std::uint8_t* data, std::size_t size, Use use) {
  Splitter splitter;
  splitter.feed({reinterpret_cast<const char*>(data), size});
  splitter.finish();
  while (const std::optional<osculate::io::Record> record = splitter.next()) {
    try {
      use(*record);
    } catch (const osculate::Error& error) {
      require(*error.what() != 0, "a refusal has a cause");
    }
  }
  return 0;
}
