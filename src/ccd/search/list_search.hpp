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

#include "ccd/search/earliest_impact.hpp"

#include <algorithm>
#include <vector>

namespace osculate::detail {

template <class Geometry>
class ListSearch {
 public:
  using Body = typename Geometry::Body;
  using Impact = typename Geometry::Impact;
  using FirstImpact = typename Geometry::FirstImpact;

  static constexpr double depth_error = Geometry::depth_error;

  ListSearch(const Body& a, std::span<const Body> others, const Settings& settings, Method method)
      : a_(a), others_(others), settings_(settings), method_(method) {}

  FirstImpact run() && {
    Geometry::check_query(a_, {}, settings_);
    if (const std::optional<std::size_t> invalid = find_near_bodies())
      return {solve(*invalid, settings_), invalid};
    EarliestImpact earliest(*this, settings_);
    auto next = near_.begin();
    while (next != near_.end() && earliest.status() != Status::error && next->arrival <= earliest.horizon())
      earliest.examine(*next++);
    FirstImpact first = std::move(earliest).finish(next == near_.end() ? infinity : next->arrival);
    if (method_ == Method::spectral && !others_.empty()) first.stage = std::max(first.stage, Stage::spectral);
    return first;
  }

  // What `EarliestImpact` asks.
  [[nodiscard]] bool filter_proves_miss(std::size_t i, const Settings& settings) const {
    return method_ == Method::automatic && Geometry::filter_proves_miss(a_, others_[i], settings);
  }
  Impact solve(std::size_t i, const Settings& settings) {
    return geometry_.solve(a_, others_[i], settings, method_);
  }
  double safe_time(std::size_t i, const Settings& settings, double t) {
    return geometry_.safe_time(a_, others_[i], settings, method_, t);
  }

 private:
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

  const Body& a_;
  std::span<const Body> others_;
  const Settings& settings_;
  Method method_;
  std::vector<NearBody> near_;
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
