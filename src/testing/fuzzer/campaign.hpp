#pragma once

#include "testing/fuzzer/verdict.hpp"

#include <map>
#include <variant>

namespace osculate::fuzz {

/// A case in the plane or in space.
using AnyCase = std::variant<Case, space::Case>;

/// The cases to generate: every `shards`-th of the first `count` cases of a seed, starting at number `shard`.
struct CaseRange {
  CaseKind kind;
  bool in_space = false;
  std::uint64_t seed = 1;
  std::uint64_t count = 1000;
  std::uint64_t shard = 0;
  std::uint64_t shards = 1;

  [[nodiscard]] std::uint64_t size() const { return count / shards + (shard < count % shards ? 1 : 0); }
  [[nodiscard]] std::uint64_t index(std::uint64_t k) const { return shard + k * shards; }
  [[nodiscard]] AnyCase at(std::uint64_t k) const {
    return in_space ? AnyCase(space::generate_case(seed, index(k), kind))
                    : generate_case(seed, index(k), kind);
  }
  /// Such as "tangent-1-17": the family, the seed and the number.
  [[nodiscard]] std::string id(std::uint64_t k, Family family) const;
};

struct Campaign {
  CaseRange range;
  Adapter adapter;
  Rules rules;
  std::size_t keep = 3;  ///< How many cases of each kind of fault are shrunk and reported.
  std::size_t most_hangs = 10;
};

/// A fault, with the simplest case that still shows it.
struct Finding {
  Verdict verdict;
  std::string id;    ///< The id of the case before it was shrunk.
  AnyCase simplest;  ///< Its query has the campaign's `first`.
  std::string reply;
  int steps = 0;
  bool is_repeat = false;  ///< An earlier finding has the same fault and shrank to the same query.
};

struct Counts {
  std::uint64_t cases = 0;
  std::uint64_t degenerate = 0;  ///< Exact touches other than plain crossings.
  std::array<std::uint64_t, verdict_names.size()> verdicts{};

  void add(bool is_degenerate, Verdict verdict);
  [[nodiscard]] std::uint64_t of(Verdict verdict) const {
    return verdicts[static_cast<std::size_t>(verdict)];
  }
  [[nodiscard]] std::uint64_t faults() const { return cases - of(Verdict::right) - of(Verdict::unsupported); }
};

struct Tally {
  Counts all;
  std::map<Family, Counts> by_family;
};

/// Calls `found` with each finding, and `progress` now and then. It stops early after `most_hangs` hangs.
///
/// @throws Error if the command cannot be started, or is broken.
[[nodiscard]] Tally run_campaign(const Campaign& campaign, const std::function<void(const Finding&)>& found,
                                 const std::function<void(const Tally&)>& progress);

}  // namespace osculate::fuzz
