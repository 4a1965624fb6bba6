#pragma once

#include "roots/expression/sign_table.hpp"

namespace osculate::detail {

/// Moves along several sign tables at once, and stops at each breakpoint of any of them.
class TableCursor {
 public:
  TableCursor(std::vector<const SignTable*> tables, RootContext& context)
      : tables_(std::move(tables)), passed_(tables_.size()), here_(tables_.size()), context_(context) {}

  /// Moves to the next point, and merges the breakpoints that the tables have there. Returns nothing after
  /// the end of the interval.
  std::optional<Breakpoint> next() {
    if (passed_[0] == tables_[0]->points.size()) return std::nullopt;
    context_.budget.spend(2 * tables_.size());
    Breakpoint least;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const Breakpoint& point = tables_[i]->points[passed_[i]];
      const std::optional<int> order = i == 0 ? -1 : order_of(point, i, least);
      here_[i] = order.value_or(0) <= 0 ? &point : nullptr;
      if (order == -1) {
        std::fill_n(here_.begin(), i, nullptr);
        least = {point.at};
        at_end_ = is_last(i);
      }
      if (here_[i] != nullptr) join(least, point, order.has_value());
    }
    for (std::size_t i = 0; i < tables_.size(); ++i) passed_[i] += here_[i] != nullptr ? 1 : 0;
    return least;
  }

  [[nodiscard]] bool at_end() const { return at_end_; }
  /// The breakpoint that table i has here, or a default one if it has none.
  [[nodiscard]] const Breakpoint& point(std::size_t i) const {
    static const Breakpoint none;
    return here_[i] != nullptr ? *here_[i] : none;
  }
  /// The sign that table i has just above this point. @pre This is not the end of the interval.
  [[nodiscard]] SignState sign_above(std::size_t i) const { return tables_[i]->signs[passed_[i] - 1]; }
  /// The sign that table i has at this point.
  [[nodiscard]] SignState sign_here(std::size_t i) const {
    return here_[i] != nullptr ? tables_[i]->sign_at(passed_[i] - 1) : sign_above(i);
  }
  /// Whether table i has no breakpoint here, so that its sign holds on all of the cluster.
  [[nodiscard]] bool is_inside_stretch(std::size_t i) const { return here_[i] == nullptr; }

 private:
  [[nodiscard]] bool is_last(std::size_t i) const { return passed_[i] + 1 == tables_[i]->points.size(); }

  /// Compares the next point of table i with `least`. The end of the interval is above every other point,
  /// however near.
  std::optional<int> order_of(const Breakpoint& point, std::size_t i, const Breakpoint& least) {
    if (is_last(i) || at_end_) return (is_last(i) ? 1 : 0) - (at_end_ ? 1 : 0);
    return try_compare(*point.at, *least.at, context_);
  }

  static void join(Breakpoint& shared, const Breakpoint& point, bool surely_equal) {
    shared.undefined = shared.undefined || point.undefined;
    shared.is_singular = shared.is_singular || point.is_singular;
    shared.proved = shared.proved && point.proved && surely_equal;
    shared.surely_undefined = shared.surely_undefined || point.surely_undefined;
    if (point.cluster || !surely_equal) shared.widen_cluster(point.extent());
  }

  std::vector<const SignTable*> tables_;
  std::vector<std::size_t> passed_;  ///< How many points of each table are behind the cursor.
  std::vector<const Breakpoint*> here_;
  bool at_end_ = false;
  RootContext& context_;
};

}  // namespace osculate::detail
