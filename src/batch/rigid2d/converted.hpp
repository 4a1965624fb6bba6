#pragma once

#include "batch/scheduler.hpp"

namespace osculate::detail {

/// Rigid queries that are kept in another form than `Query` and `Impact`. They are converted a range at a
/// time, so that they stay in the cache. Many threads call `load` and `store`.
class ConvertedWorkload : public Workload {
 public:
  explicit ConvertedWorkload(std::size_t count);

  [[nodiscard]] BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                         const BatchOptions& options) const override;
  [[nodiscard]] BatchStats answer_on_device(device::Batcher& batcher) const override;

 private:
  /// Writes the queries from number `first` on. It must set every member.
  virtual void load(std::size_t first, std::span<Query> queries) const = 0;
  /// Takes the results from number `first` on.
  virtual void store(std::size_t first, std::span<const Impact> impacts) const = 0;

  /// Loads, answers and stores the queries from `begin` up to `end`, at most `longest` at a time.
  template <class Answer>
  [[nodiscard]] BatchStats convert(std::size_t begin, std::size_t end, std::size_t longest,
                                   const Answer& answer) const;
};

}  // namespace osculate::detail
