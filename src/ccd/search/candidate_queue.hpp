#pragma once

#include "roots/exact/instant.hpp"

#include <list>
#include <optional>
#include <queue>
#include <vector>

namespace osculate::detail {

/// Puts candidate instants, which are roots of different gaps, in their exact order, and gives each time only
/// once. The heap is ordered by the brackets in doubles. Only candidates whose brackets overlap are compared
/// exactly. `Origin` says which features gave a candidate, in whatever form the search needs.
template <class Origin>
class CandidateQueue {
 public:
  /// Only instants after `start` are given.
  CandidateQueue(Instant start, BudgetMeter& budget) : last_(std::move(start)), budget_(budget) {}

  /// `bytes` is about the memory that the candidate keeps alive.
  void add(Instant instant, const Origin& origin, std::size_t bytes) {
    const Interval bounds = instant.bounds();
    heap_.push({bounds, instants_.insert(instants_.end(), std::move(instant)), origin, bytes});
    bytes_ += bytes;
  }

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] std::size_t size() const { return instants_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// The bracket that starts first. @pre The queue is not empty.
  [[nodiscard]] Interval first_bracket() const { return heap_.top().bounds; }

  /// Removes the earliest candidate and all that are equal to it, and returns it. It is valid until the next
  /// call. A candidate is dropped if its time has been given already, or unless `is_wanted(bracket, origin)`.
  /// If that happens to the one with the first bracket, the result is null: search further and call again.
  ///
  /// @pre The queue is not empty, and holds every candidate up to the end of `first_bracket`.
  template <class IsWanted>
  [[nodiscard]] Instant* take_earliest(const IsWanted& is_wanted) {
    std::optional<Entry> earliest = pop(is_wanted);
    if (!earliest) return nullptr;
    std::vector<Entry> later;
    std::vector<Entry> equal;
    while (!empty() && first_bracket().lo <= earliest->instant->bounds().hi) {
      std::optional<Entry> rival = pop(is_wanted);
      if (!rival) continue;
      const int order = compare(*rival->instant, *earliest->instant, budget_);
      if (order < 0) {
        std::swap(rival, earliest);
        later.insert(later.end(), equal.begin(), equal.end());
        equal.clear();
      }
      (order == 0 ? equal : later).push_back(*rival);
    }
    for (const Entry& rival : later)
      heap_.push({rival.instant->bounds(), rival.instant, rival.origin, rival.bytes});
    for (const Entry& rival : equal) discard(rival);
    last_ = std::move(*earliest->instant);
    discard(*earliest);
    return &last_;
  }

 private:
  struct Entry {
    Interval bounds;
    std::list<Instant>::iterator instant;
    Origin origin;
    std::size_t bytes = 0;

    friend bool operator<(const Entry& a, const Entry& b) { return a.bounds.lo > b.bounds.lo; }
  };

  template <class IsWanted>
  std::optional<Entry> pop(const IsWanted& is_wanted) {
    budget_.spend(1);
    const Entry top = heap_.top();
    heap_.pop();
    if (is_wanted(top.bounds, top.origin) && compare(last_, *top.instant, budget_) < 0) return top;
    discard(top);
    return std::nullopt;
  }

  void discard(const Entry& entry) {
    bytes_ -= entry.bytes;
    instants_.erase(entry.instant);
  }

  Instant last_;
  BudgetMeter& budget_;
  std::list<Instant> instants_;
  std::priority_queue<Entry> heap_;
  std::size_t bytes_ = 0;
};

}  // namespace osculate::detail
