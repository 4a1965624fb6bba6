#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace osculate::detail {

/// Numbers that determine a gap as a function of time, for bodies that do not turn against each other. The
/// tiles of a row have many gaps with one signature.
using Signature = std::array<double, 7>;

/// Keeps one value for each hash of a signature, so its size is fixed.
template <class Value>
class SignatureCache {
 public:
  template <class Compute>
  Value find_or(const Signature& signature, Compute compute) {
    constexpr unsigned bits = 12;
    std::uint64_t hash = 0;
    for (const double x : signature)
      hash = (std::rotl(hash, 23) ^ std::bit_cast<std::uint64_t>(x)) * 0x9E3779B97F4A7C15U;
    index_.resize(std::size_t{1} << bits);
    std::uint16_t& place = index_[hash >> (64 - bits)];
    if (place == 0) {
      entries_.push_back({signature, compute()});
      place = static_cast<std::uint16_t>(entries_.size());
    } else if (entries_[place - 1].signature != signature) {
      entries_[place - 1] = {signature, compute()};
    }
    return entries_[place - 1].value;
  }

 private:
  struct Entry {
    Signature signature;
    Value value;
  };

  std::vector<std::uint16_t> index_;  ///< For each hash, one more than its entry's index, or 0.
  std::vector<Entry> entries_;
};

}  // namespace osculate::detail
