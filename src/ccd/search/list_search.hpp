#pragma once

// One body against a list, in the plane or in space. A broad phase of bounding spheres gives each body in
// the list an arrival time, before which it is out of reach. The bodies are then solved in the order of those
// times, until the best hit so far is before the next arrival.
//
// A `Geometry` names the types `Body`, `Impact` and `FirstImpact`, and the relative error `depth_error` of a
// depth. It has these functions:
//
// - `check_query(a, b, settings)` throws for invalid input, and `check_other(a, b, window)` checks only b.
// - `bounding_radius(body, far)` and `arrival_time(a, b, reach, window)` serve the broad phase.
// - `filter_proves_miss(a, b, settings)` and `solve(a, b, settings, method)` answer one pair.
// - `safe_time(a, b, settings, method, t)` gives a time up to t that is safe for these two bodies.

#include "ccd/search/refusal.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <vector>

namespace osculate::detail {

template <class Geometry>
class ListSearch {
 public:
  using Body = typename Geometry::Body;
  using Impact = typename Geometry::Impact;
  using FirstImpact = typename Geometry::FirstImpact;

  ListSearch(const Body& a, std::span<const Body> others, const Settings& settings, Method method)
      : a_(a), others_(others), settings_(settings), method_(method) {
    best_.status = Status::miss;
    best_.t_safe = settings.window.hi;
  }

  FirstImpact run() && {
    Geometry::check_query(a_, {}, settings_);
    if (const std::optional<std::size_t> invalid = find_near_bodies())
      return {geometry_.solve(a_, others_[*invalid], settings_, method_), invalid};
    for (const NearBody& near : near_) {
      if (best_.status == Status::error) before_any_hit_ = std::min(before_any_hit_, near.arrival);
      if (best_.status == Status::error || near.arrival > horizon()) break;
      examine(near.index);
    }
    // An error's proved time must hold for the bodies that were hit, and for those that are left.
    if (best_.status == Status::error)
      set_proved_time(best_, std::min(best_.t.lo, before_any_hit_), settings_);
    if (best_.status == Status::hit) best_.t_safe = safe_for_all();
    best_.stage =
        method_ == Method::spectral && !others_.empty() ? std::max(stage_, Stage::spectral) : stage_;
    return std::move(best_);
  }

 private:
  /// A body of the list that may come within reach, and a time before which it does not.
  struct NearBody {
    double arrival;
    std::size_t index;
  };

  /// Fills in `near_`, in the order of arrival. Returns the first invalid body, if there is one.
  std::optional<std::size_t> find_near_bodies() {
    const Interval window = settings_.window;
    const double own = Geometry::bounding_radius(a_, magnitude(window)) + settings_.separation;
    for (std::size_t i = 0; i < others_.size(); ++i) {
      const Body& b = others_[i];
      try {
        Geometry::check_other(a_, b, window);
      } catch (const Error&) {
        return i;
      }
      const double arrival =
          Geometry::arrival_time(a_, b, own + Geometry::bounding_radius(b, magnitude(window)), window);
      if (arrival <= window.hi) near_.push_back({arrival, i});
    }
    std::ranges::sort(near_, {}, [](const NearBody& near) { return std::pair(near.arrival, near.index); });
    return std::nullopt;
  }

  /// Nothing after this time can change the result. It is past the best hit by more than the width of the
  /// narrowest brackets, since hits whose brackets overlap count as simultaneous.
  [[nodiscard]] double horizon() const {
    const Interval window = settings_.window;
    if (best_.status != Status::hit) return best_.status == Status::overlap ? window.lo : window.hi;
    const double room = 0x1p-38 * (window.hi - window.lo) + 32 * roundoff * std::abs(best_.t.hi) + DBL_MIN;
    return std::min(window.hi, best_.t.hi + room);
  }

  [[nodiscard]] bool filter_proves_miss(std::size_t i, const Settings& settings) const {
    return method_ == Method::automatic && Geometry::filter_proves_miss(a_, others_[i], settings);
  }

  Impact solve_one(std::size_t i, const Settings& settings) {
    const std::string_view stop = reason_to_stop();
    Impact impact =
        stop.empty() ? geometry_.solve(a_, others_[i], settings, method_) : refusal<Impact>(stop, settings);
    if (impact.status == Status::hit) before_any_hit_ = std::min(before_any_hit_, impact.t.lo);
    if (impact.status == Status::overlap) before_any_hit_ = settings.window.lo;
    stage_ = std::max(stage_, impact.stage);
    has_solved_any_ = true;
    return impact;
  }

  void examine(std::size_t i) {
    // The shorter window serves only to rule bodies out. The reported answer is the one for the whole window.
    if (const double until = horizon(); until < settings_.window.hi) {
      Settings shorter = settings_;
      shorter.window.hi = until;
      if (filter_proves_miss(i, shorter)) return;
      Impact early = solve_one(i, shorter);
      if (early.status == Status::miss) return;
      // A hit that is close to the best one will be solved again anyway.
      if (early.status == Status::error || is_close_to_best(early)) return keep_earlier(std::move(early), i);
    } else if (has_solved_any_ && filter_proves_miss(i, settings_)) {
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
    const bool is_equal = std::abs(depth - best_.depth) <= Geometry::depth_error * (depth + best_.depth);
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
    // The index of a body that is known to accept `t`, or an index past the list.
    std::size_t settled = t == best_.t_safe ? best_.body.value() : others_.size();
    for (int round = 0; round < most_rounds; ++round) {
      const double before = t;
      for (const NearBody& near : near_) {
        if (t <= start) return start;
        if (near.arrival > t) break;
        if (near.index == settled) continue;
        if (const double safe = geometry_.safe_time(a_, others_[near.index], settings_, method_, t); safe < t)
          std::tie(t, settled) = std::pair(safe, near.index);
      }
      if (t == before) return t;
    }
    return start;
  }

  const Body& a_;
  std::span<const Body> others_;
  const Settings& settings_;
  Method method_;
  std::vector<NearBody> near_;
  FirstImpact best_;
  bool best_is_narrow_ = false;       ///< The best hit was solved with a tolerance of 0.
  double before_any_hit_ = infinity;  ///< No body that has been answered is hit before this time.
  Stage stage_ = Stage::filter;
  bool has_solved_any_ = false;
  Geometry geometry_;
};

/// Errors go in the result.
template <class Geometry, class Body = typename Geometry::Body>
typename Geometry::FirstImpact search_list(const Body& a, std::span<const Body> others,
                                           const Settings& settings, Method method) {
  try {
    return ListSearch<Geometry>(a, others, settings, method).run();
  } catch (const Error& error) {
    return {refusal<typename Geometry::Impact>(error.what(), settings), std::nullopt};
  }
}

}  // namespace osculate::detail
