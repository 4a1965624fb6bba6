#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace osculate::plain {

/// Random numbers for seeded scenes. The standard distributions would differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double between(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(bits_() >> 11U) * 0x1p-53;
  }
  double within(double most) { return between(-most, most); }
  /// Both ends are included.
  int whole(int lo, int hi) {
    return lo + static_cast<int>(bits_() % static_cast<std::uint64_t>(hi - lo + 1));
  }
  bool chance(double probability) { return between(0, 1) < probability; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[bits_() % choices.size()];
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace osculate::plain
