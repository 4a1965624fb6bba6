#pragma once

#include <cfenv>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace osculate::detail {

/// Gives the thread the default floating-point environment while it lives. Every public entry point holds
/// one, because the proofs need rounding to nearest and subnormal numbers, and callers change both: interval
/// libraries round upwards, and game engines flush to zero.
class DefaultEnvironment {
 public:
  DefaultEnvironment() noexcept {  // NOLINT(cppcoreguidelines-pro-type-member-init)
#ifdef __SSE2__
    // All exceptions masked, to nearest, no flushing. The low six bits only record what has happened.
    changed_ = (_mm_getcsr() & 0xFFC0U) != 0x1F80U;
#endif
    if (!changed_) return;
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }

  DefaultEnvironment(const DefaultEnvironment&) = delete;
  DefaultEnvironment(DefaultEnvironment&&) = delete;
  DefaultEnvironment& operator=(const DefaultEnvironment&) = delete;
  DefaultEnvironment& operator=(DefaultEnvironment&&) = delete;

  ~DefaultEnvironment() {
    if (changed_) std::fesetenv(&callers_);
  }

 private:
  std::fenv_t callers_;
  bool changed_ = true;
};

}  // namespace osculate::detail
