#pragma once

// Draws cases until the engine supports one. Below, `attempt` builds a case from a `Random`, and returns an
// empty optional if it is not supported.

#include "testing/generators/choices.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail {

[[noreturn]] inline void throw_none_supported() {
  throw Error("the engine supports none of 20,000 cases of this kind: allow more, or choose another family");
}

inline constexpr int most_attempts = 20'000;

/// Chooses as `source` does, and appends each choice to `made`.
template <class Source>
Chooser recording(Choices& made, Source source) {
  return [&made, source](std::size_t count) { return made.emplace_back(source(count)); };
}

/// Chooses what `choices` has, as far as each is allowed, and then zeros.
inline Chooser replaying(const Choices& choices) {
  return [&choices, used = std::size_t{0}](std::size_t count) mutable {
    return used < choices.size() ? std::min(choices[used++], static_cast<int>(count) - 1) : 0;
  };
}

/// The chooser is asked for one case only, since a property-testing library gives up on a strategy that needs
/// many. If that case is not supported, the seed finds one that is. Its choices are then replaced by the
/// chooser's, one at a time, wherever it stays supported. So lower choices still give a simpler case.
template <class Attempt>
[[nodiscard]] auto supported_near_chosen(Random& random, Attempt attempt) {
  Choices wanted;
  const Chooser chooser = random.chooser();
  random.set_chooser(recording(wanted, chooser));
  if (auto drawn = attempt(random)) return std::move(*drawn);

  Random source(random.next(), 0);
  for (int tries = 0; tries < most_attempts; ++tries) {
    Random start = random;
    Choices found;
    random.set_chooser(recording(found, [&source](std::size_t count) { return source.below(count); }));
    auto drawn = attempt(random);
    if (!drawn) continue;
    wanted.resize(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] == wanted[i]) continue;
      const int kept = std::exchange(found[i], wanted[i]);
      Random again = start;
      again.set_chooser(replaying(found));
      if (auto nearer = attempt(again)) {
        drawn = std::move(nearer);
      } else {
        found[i] = kept;
      }
    }
    return std::move(*drawn);
  }
  throw_none_supported();
}

/// @throws Error if no attempt gives a case.
template <class Attempt>
[[nodiscard]] auto first_supported(Random& random, Attempt attempt) {
  if (random.chooser()) return supported_near_chosen(random, attempt);
  for (int tries = 0; tries < most_attempts; ++tries) {
    if (auto drawn = attempt(random)) return std::move(*drawn);
  }
  throw_none_supported();
}

}  // namespace osculate::detail
