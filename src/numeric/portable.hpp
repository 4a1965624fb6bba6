#pragma once

// Stand-ins for functions of the standard library, in code that also runs on a device. Such code may use
// `std::array`, `std::span`, `std::optional` and the like, but not the algorithms or the counts of bits:
// those call functions that only the host has, and nvcc does not always say so.

#include "numeric/simd/lanes.hpp"

#include <bit>
#include <cstdint>

namespace osculate::detail {

/// The place of the lowest bit that is set. @pre There is one.
OSCULATE_PORTABLE int lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

OSCULATE_PORTABLE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

template <class Range, class Test>
OSCULATE_SHARED bool holds_for_all(const Range& range, Test test) {
  for (const auto& item : range) {  // NOLINT(readability-use-anyofallof)
    if (!test(item)) return false;
  }
  return true;
}

template <class Range, class Value>
OSCULATE_SHARED bool is_among(const Range& range, Value value) {
  return !holds_for_all(range, [value](Value item) { return item != value; });
}

}  // namespace osculate::detail
