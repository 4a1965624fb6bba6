#pragma once

// What the threads of one kernel may do to the same memory. Each result is the same in any order of threads,
// except for who gets which place in a list.

#include "numeric/simd/lanes.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>

namespace osculate::detail::device {

/// The least of some whole numbers. Memory that is filled with the byte 0xFF holds none yet.
class LeastKey {
 public:
  OSCULATE_SHARED void offer(std::uint64_t key) {
#ifdef __CUDA_ARCH__
    // Many threads share one of these, and most of them need not write.
    if (key < *static_cast<volatile std::uint64_t*>(&key_))
      atomicMin(reinterpret_cast<unsigned long long*>(&key_), key);
#else
    const std::atomic_ref<std::uint64_t> least(key_);
    std::uint64_t seen = least.load();
    while (key < seen && !least.compare_exchange_weak(seen, key)) continue;
#endif
  }

  /// These are for later kernels.
  [[nodiscard]] OSCULATE_SHARED bool is_set() const { return key_ != UINT64_MAX; }
  [[nodiscard]] OSCULATE_SHARED std::uint64_t key() const { return key_; }

 private:
  std::uint64_t key_ = UINT64_MAX;
};

/// The least of some doubles, which are kept as whole numbers with the same order.
class Least {
 public:
  /// @pre It is not a NaN.
  OSCULATE_SHARED void offer(double x) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &x, sizeof bits);
    least_.offer((bits & sign_bit) != 0 ? ~bits : bits | sign_bit);
  }

  [[nodiscard]] OSCULATE_SHARED bool is_set() const { return least_.is_set(); }
  /// Infinite if there is none.
  [[nodiscard]] OSCULATE_SHARED double value() const {
    const std::uint64_t bits = (least_.key() & sign_bit) != 0 ? least_.key() ^ sign_bit : ~least_.key();
    double x = HUGE_VAL;
    if (is_set()) std::memcpy(&x, &bits, sizeof x);
    return x;
  }

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

  LeastKey least_;
};

/// The length of a list that threads append to.
struct SharedLength {
  /// The place for a new entry. If it is `capacity` or more, the list is full and the entry is lost.
  [[nodiscard]] OSCULATE_SHARED std::uint32_t append() const {
#ifdef __CUDA_ARCH__
    return atomicAdd(length, 1U);
#else
    return std::atomic_ref<std::uint32_t>(*length).fetch_add(1);
#endif
  }

  /// For later kernels.
  [[nodiscard]] OSCULATE_SHARED bool has_overflowed() const { return *length > capacity; }

  /// A thread must stop appending once it finds the list full. So this stays below 2³².
  std::uint32_t* length;
  std::uint32_t capacity;  ///< Below 2³¹.
};

}  // namespace osculate::detail::device
