#pragma once

// A program that links heap.cpp has its `new` and `delete` replaced by ones that count. It must use one
// thread.

#include <cstddef>

namespace osculate::benchmark {

/// What the program has asked of `new` since this object was made. Only one may be in use at a time.
class HeapUse {
 public:
  HeapUse();

  [[nodiscard]] std::size_t allocations() const;
  /// The most bytes that were held at once, beyond those that were held at the start.
  [[nodiscard]] std::size_t peak_bytes() const;

 private:
  std::size_t allocations_before_;
  std::size_t bytes_before_;
};

}  // namespace osculate::benchmark
