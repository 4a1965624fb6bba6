#pragma once

#include "testing/fuzzer/adapter.hpp"

#include <osculate/generate_space.hpp>

#include <array>

namespace osculate::fuzz {

/// The faults come first, from the worst to the mildest.
enum class Verdict : std::uint8_t {
  missed,
  late,
  early,
  false_hit,
  mislabelled,
  error,
  hang,
  crash,
  unsupported,
  right
};

inline constexpr std::array<std::string_view, 10> verdict_names{
    "missed", "late", "early", "false-hit", "mislabelled", "error", "hang", "crash", "unsupported", "right"};

inline std::string_view name(Verdict verdict) { return verdict_names[static_cast<std::size_t>(verdict)]; }
inline bool is_fault(Verdict verdict) { return verdict < Verdict::unsupported; }

/// What is asked of an engine, and how far off it may be.
struct Rules {
  First first = First::contact;
  /// The allowed error in time, as a fraction of the window's length. At least 4 ulp are always allowed.
  double tolerance = 1e-9;
  /// The allowed error in length: the bodies may be stopped this far apart, or let this far into each other.
  double margin = 0;
};

/// @pre The query was asked.
[[nodiscard]] Verdict judge(const Case& asked, const Reply& reply, const Rules& rules);
[[nodiscard]] Verdict judge(const space::Case& asked, const Reply& reply, const Rules& rules);

}  // namespace osculate::fuzz
