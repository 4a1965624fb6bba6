#pragma once

// The narrow phase of a mesh: the earliest touch among many pairs.

#include "batch/linear/primitives.hpp"
#include "ccd/linear/answer.hpp"

namespace osculate::detail::straight {

class FirstHit {
 public:
  /// The paths of a candidate's vertices. Many threads call it at once.
  using PathsOf = std::function<Pair(Kind, const Candidate&)>;

  FirstHit(PathsOf paths_of, const FilterSettings& aim, const BatchOptions& options)
      : paths_of_(std::move(paths_of)), aim_(aim), options_(options) {}

  /// Takes more pairs into account. @throws Error if one of them goes over its budget.
  void test(Kind kind, std::span<const Candidate> block);

  [[nodiscard]] bool is_hit() const { return answer_.status == Status::hit; }
  /// No touch after this time can be the first.
  [[nodiscard]] double horizon() const { return is_hit() ? answer_.t.hi : 1; }
  /// A time at or before the first touch.
  [[nodiscard]] double earliest() const { return earliest_; }

  /// The hit whose bracket ends first, or a miss. Its `t_safe` is only the filter's, for that one pair.
  [[nodiscard]] const Answer& answer() const { return answer_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const Candidate& pair() const { return pair_; }

 private:
  using Open = std::pair<std::size_t, FilterResult<double>>;

  [[nodiscard]] bool may_be_first(double clear) const { return !is_hit() || clear < answer_.t.hi; }
  /// Those that the filter does not prove to miss, the earliest first.
  [[nodiscard]] std::vector<Open> filter(Kind kind, std::span<const Candidate> block) const;

  PathsOf paths_of_;
  FilterSettings aim_;
  BatchOptions options_;
  Answer answer_{.status = Status::miss, .t_safe = 1};
  Kind kind_ = Kind::vertex_face;
  Candidate pair_{};
  double earliest_ = 1;
};

}  // namespace osculate::detail::straight
