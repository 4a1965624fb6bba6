#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace osculate::detail {

/// Room for an intermediate result: on the stack for up to `stack_count` elements, and on the heap beyond.
/// Elements must be written before they are read.
template <class T, std::size_t stack_count>
class ScratchBuffer {
 public:
  explicit ScratchBuffer(std::size_t count) : heap_(count > stack_count ? count : 0) {}
  [[nodiscard]] T* data() { return heap_.empty() ? stack_.data() : heap_.data(); }

 private:
  std::array<T, stack_count> stack_;
  std::vector<T> heap_;
};

}  // namespace osculate::detail
