#pragma once

#include "testing/fuzzer/adapter.hpp"

#include <osculate/generate.hpp>

#include <array>

namespace osculate::fuzz {

/// The faults come first, the worst before the others.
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

/// What an engine is held to.
struct Rules {
  First first = First::contact;
  /// Of time, as a share of the window's length. It is never less than 4 ulp.
  double tolerance = 1e-9;
  /// Of length: the bodies may be stopped this far apart, or let this far in.
  double margin = 0;
};

/// @pre The query was asked.
[[nodiscard]] Verdict judge(const Case& asked, const Reply& reply, const Rules& rules);

}  // namespace osculate::fuzz
