#pragma once

// The earliest impact of one body with those that a broad phase hands over one by one, in the plane or in
// space.
//
// `Pairs` names the types `Impact` and `FirstImpact`, and the relative error `depth_error` of a depth. It
// answers for the body with index i:
//
// - `filter_proves_miss(i, settings)` and `solve(i, settings)` answer the pair.
// - `safe_time(i, settings, t)` gives a time up to t that is safe for the pair.

#include "ccd/search/refusal.hpp"
#include "numeric/rounding.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace osculate::detail {

/// A body that may come within reach, and a time before which it does not.
struct NearBody {
  double arrival;
  std::size_t index;
};

template <class Pairs>
class EarliestImpact {
 public:
  using Impact = typename Pairs::Impact;
  using FirstImpact = typename Pairs::FirstImpact;

  /// The objects must outlive this one.
  EarliestImpact(Pairs& pairs, const Settings& settings) : pairs_(pairs), settings_(settings) {
    best_.status = Status::miss;
    best_.t_safe = settings.window.hi;
  }

  [[nodiscard]] Status status() const { return best_.status; }

  /// Nothing after this time can change the result. It is past the best hit by more than the width of the
  /// narrowest brackets, since hits whose brackets overlap count as simultaneous.
  [[nodiscard]] double horizon() const {
    const Interval window = settings_.window;
    if (best_.status != Status::hit) return best_.status == Status::overlap ? window.lo : window.hi;
    const double room = 0x1p-38 * (window.hi - window.lo) + 32 * roundoff * std::abs(best_.t.hi) + DBL_MIN;
    return std::min(window.hi, best_.t.hi + room);
  }

  /// Bodies may come in any order, but the order of arrival is the quickest. @pre There was no error.
  void examine(NearBody near) {
    examined_.push_back(near);
    compare(near.index);
  }

  /// The result, once every body that arrives by the horizon has been examined. After an error, those that
  /// were not arrive no earlier than `next_arrival`.
  FirstImpact finish(double next_arrival) && {
    if (best_.status == Status::error)
      set_proved_time(best_, std::min({best_.t.lo, before_any_hit_, next_arrival}), settings_);
    if (best_.status == Status::hit) best_.t_safe = safe_for_all();
    best_.stage = stage_;
    return std::move(best_);
  }

 private:
  Impact solve_one(std::size_t i, const Settings& settings) {
    const std::string_view stop = reason_to_stop();
    Impact impact = stop.empty() ? pairs_.solve(i, settings) : refusal<Impact>(stop, settings);
    if (impact.status == Status::hit) before_any_hit_ = std::min(before_any_hit_, impact.t.lo);
    if (impact.status == Status::overlap) before_any_hit_ = settings.window.lo;
    stage_ = std::max(stage_, impact.stage);
    has_solved_any_ = true;
    return impact;
  }

  void compare(std::size_t i) {
    // The shorter window serves only to rule bodies out. The reported answer is the one for the whole window.
    if (const double until = horizon(); until < settings_.window.hi) {
      Settings shorter = settings_;
      shorter.window.hi = until;
      if (pairs_.filter_proves_miss(i, shorter)) return;
      Impact early = solve_one(i, shorter);
      if (early.status == Status::miss) return;
      // A hit that is close to the best one will be solved again anyway.
      if (early.status == Status::error || is_close_to_best(early)) return keep_earlier(std::move(early), i);
    } else if (has_solved_any_ && pairs_.filter_proves_miss(i, settings_)) {
      return;
    }
    Impact impact = solve_one(i, settings_);
    const bool deeper = impact.status == Status::overlap && is_deepest(impact.depth, i);
    if (impact.status == Status::error || deeper) {
      best_ = {std::move(impact), i};
    } else if (impact.status == Status::hit && best_.status != Status::overlap) {
      keep_earlier(std::move(impact), i);
    } else if (best_.status == Status::miss) {
      best_.depth_bound = std::max(best_.depth_bound, impact.depth_bound);
    }
  }

  /// Of depths that are equal within their error, the first in the list counts as the deepest.
  [[nodiscard]] bool is_deepest(double depth, std::size_t i) const {
    if (best_.status != Status::overlap) return true;
    const bool is_equal = std::abs(depth - best_.depth) <= Pairs::depth_error * (depth + best_.depth);
    return is_equal ? i < best_.body : depth > best_.depth;
  }

  [[nodiscard]] bool is_close_to_best(const Impact& impact) const {
    return impact.status == Status::hit && best_.status == Status::hit && best_.t.lo <= impact.t.hi &&
           impact.t.lo <= best_.t.hi;
  }

  /// Keeps the earlier of the best hit so far and a hit on body `i`.
  void keep_earlier(Impact hit, std::size_t i) {
    const bool close = is_close_to_best(hit);
    if (close) {
      Settings narrowest = settings_;
      narrowest.tolerance = 0;
      if (!best_is_narrow_) best_ = {solve_one(*best_.body, narrowest), best_.body};
      best_is_narrow_ = true;
      hit = solve_one(i, narrowest);
    }
    if (best_.status == Status::error || hit.status == Status::miss) return;
    if (best_.status == Status::miss || hit.status == Status::error || hit.t.hi < best_.t.lo) {
      best_ = {std::move(hit), i};
      best_is_narrow_ = close;
      return;
    }
    const Interval earliest{std::min(best_.t.lo, hit.t.lo), std::min(best_.t.hi, hit.t.hi)};
    if (hit.t.lo <= best_.t.hi && i < best_.body) best_ = {std::move(hit), i};
    best_.t = earliest;
  }

  /// A hit's own safe time says nothing about the other bodies. So each body in turn may move the time back,
  /// until all have accepted the same time.
  double safe_for_all() {
    constexpr int most_rounds = 16;
    const double start = settings_.window.lo;
    double t = std::min(best_.t_safe, best_.t.lo);
    // The index of a body that is known to accept `t`, if there is one.
    std::size_t settled = t == best_.t_safe ? best_.body.value() : SIZE_MAX;
    for (int round = 0; round < most_rounds; ++round) {
      const double before = t;
      for (const NearBody& near : examined_) {
        if (t <= start) return start;
        if (near.arrival > t || near.index == settled) continue;
        if (const double safe = pairs_.safe_time(near.index, settings_, t); safe < t)
          std::tie(t, settled) = std::pair(safe, near.index);
      }
      if (t == before) return t;
    }
    return start;
  }

  Pairs& pairs_;
  const Settings& settings_;
  boost::container::small_vector<NearBody, 16> examined_;
  FirstImpact best_;
  bool best_is_narrow_ = false;       ///< The best hit was solved with a tolerance of 0.
  double before_any_hit_ = infinity;  ///< No body that has been answered is hit before this time.
  Stage stage_ = Stage::filter;
  bool has_solved_any_ = false;
};

}  // namespace osculate::detail
