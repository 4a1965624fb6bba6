#include "batch/linear/first_hit.hpp"

#include "batch/linear/pairs.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"

#include <algorithm>
#include <mutex>
#include <string>

namespace osculate::detail::straight {

std::vector<FirstHit::Open> FirstHit::filter(Kind kind, std::span<const Candidate> block) const {
  std::vector<Open> open;
  std::mutex mutex;
  const auto load = [&](std::size_t first, std::span<Pair> pairs) {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = paths_of_(kind, block[first + i]);
  };
  const auto take = [&](std::size_t first, std::span<const Pair>,
                        std::span<const FilterResult<double>> findings) {
    for (std::size_t i = 0; i < findings.size(); ++i) {
      if (findings[i].outcome == outcome::miss || !may_be_first(findings[i].clear)) continue;
      const std::scoped_lock lock(mutex);
      open.emplace_back(first + i, findings[i]);
    }
    return BatchStats{};
  };
  run({kind, block.size(), aim_, load, take}, options_);
  std::ranges::sort(open, {}, [](const Open& one) { return std::pair(one.second.clear, one.first); });
  return open;
}

void FirstHit::test(Kind kind, std::span<const Candidate> block) {
  const std::vector<Open> open = filter(kind, block);
  // In waves, so that pairs which are clear until after a known touch never reach the exact stage.
  std::vector<Answer> answers;
  for (std::size_t first = 0; first < open.size() && may_be_first(open[first].second.clear);
       first += answers.size()) {
    stop_if_asked();
    answers.resize(std::min({first + 1, std::size_t{256}, open.size() - first}));
    for_each_index(answers.size(), [&](std::size_t k) {
      const DefaultEnvironment environment;
      BudgetMeter meter;
      const Open& one = open[first + k];
      answers[k] = decide(kind, paths_of_(kind, block[one.first]), aim_, one.second, meter);
    });
    for (std::size_t k = 0; k < answers.size(); ++k) {
      if (answers[k].status == Status::error) throw Error(std::string(answers[k].message));
      if (answers[k].status != Status::hit) continue;
      earliest_ = std::min(earliest_, answers[k].t.lo);
      if (!may_be_first(answers[k].t.hi)) continue;
      answer_ = answers[k];
      kind_ = kind;
      pair_ = block[open[first + k].first];
    }
  }
}

}  // namespace osculate::detail::straight
