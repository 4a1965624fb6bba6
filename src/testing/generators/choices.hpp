#pragma once

// Random generation with shrinking, in the manner of Hypothesis: a case is a function of a list of small
// whole numbers, its choices, and it shrinks by being built again from a simpler list.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

namespace osculate::detail {

/// Returns a whole number from 0 up to, but not including, its argument. A property-testing library supplies
/// it.
using Chooser = std::function<int(std::size_t)>;

/// The SplitMix64 generator. The standard library's distributions differ between vendors, so none is used.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream, Chooser chooser = {})
      : state_(seed), chooser_(std::move(chooser)) {
    state_ = next() ^ stream;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }

  int below(std::size_t count) { return static_cast<int>(next() % count); }

  /// Like `below`, but asks the chooser if there is one.
  int choose(std::size_t count) { return chooser_ ? chooser_(count) : below(count); }
  [[nodiscard]] const Chooser& chooser() const { return chooser_; }
  void set_chooser(Chooser chooser) { chooser_ = std::move(chooser); }

 private:
  std::uint64_t state_;
  Chooser chooser_;
};

using Choices = std::vector<int>;

/// Simpler lists to try, each with a lower sum than `choices`. First come prefixes, whose missing tails count
/// as zeros, and then lists with one choice lowered.
inline std::vector<Choices> shrink_candidates(const Choices& choices) {
  std::vector<Choices> result;
  for (std::size_t kept = 0; kept < choices.size(); kept = 2 * kept + 2) {
    const auto tail = choices.begin() + static_cast<std::ptrdiff_t>(kept);
    if (*std::max_element(tail, choices.end()) > 0) result.emplace_back(choices.begin(), tail);
  }
  for (std::size_t i = 0; i < choices.size(); ++i) {
    int last = -1;
    for (const int lower : {0, choices[i] / 2, choices[i] - 1}) {
      if (last < lower && lower < choices[i]) result.emplace_back(choices)[i] = last = lower;
    }
  }
  return result;
}

/// The source of every choice in a case. Any list of choices builds a valid case, and 0 is always the
/// simplest choice, so a case shrinks by lowering its choices.
///
/// Draw only once in a statement, or else within braces: the compiler decides the order in which arguments
/// and operands are evaluated.
class ChoiceSequence {
 public:
  /// Replays `choices`. After them it draws new ones from `random`, or zeros if that is null.
  ChoiceSequence(Choices choices, Random* random) : choices_(std::move(choices)), random_(random) {}

  int below(std::size_t count) {
    if (used_ == choices_.size()) choices_.push_back(random_ == nullptr ? 0 : random_->choose(count));
    int& choice = choices_[used_++];
    return choice = std::min(choice, static_cast<int>(count) - 1);
  }

  bool one_in(int count) { return below(count) == count - 1; }
  /// A whole number from -`most` to `most`. From the simplest, they are 0, 1, -1, 2, -2, …
  int within(int most) {
    const int choice = below(2 * most + 1);
    return choice % 2 == 1 ? (choice + 1) / 2 : -choice / 2;
  }
  double sign() { return one_in(2) ? -1 : 1; }

  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  /// The choices that were made.
  [[nodiscard]] Choices used() const {
    return {choices_.begin(), choices_.begin() + static_cast<std::ptrdiff_t>(used_)};
  }

 private:
  Choices choices_;
  Random* random_;
  std::size_t used_ = 0;
};

}  // namespace osculate::detail
