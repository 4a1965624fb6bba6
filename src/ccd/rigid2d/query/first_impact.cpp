// The public `first_impact`: one body against a list. A broad phase of bounding circles gives each body in
// the list an arrival time, before which it is out of reach. The bodies are then solved in the order of those
// times, until the best hit so far is before the next arrival.

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/context/query_context.hpp"
#include "ccd/rigid2d/context/refusal.hpp"
#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/safe_time.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/input_checks.hpp"
#include "core/environment.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate {
namespace {

using namespace detail;

/// An upper bound on the distance of any point of the body from its centre's exact path, in any rounded pose
/// up to the time `far`. It includes room for the rounding in `arrival_time`, which is less than `pose_error`
/// in each of five places: the offset, the velocity, its direction, the two products, and the caller's own
/// poses.
double bounding_radius(const Body& body, double far) {
  const ShapeData& shape = ShapeData::of(body.shape);
  if (shape.has_half_plane()) return infinity;
  return shape.reach() + shape.rounding() + taxicab(body.motion.centre) + 8 * pose_error(body, far);
}

/// Whether the shape is a single polygon or half-plane. The slop's special rules for points and segments
/// never apply against such a shape.
bool is_one_solid(const Shape& shape) {
  const std::span<const Outline> outlines = ShapeData::of(shape).outlines();
  return outlines.size() == 1 && (outlines[0].form == Form::polygon || outlines[0].form == Form::half_plane);
}

class ListSearch {
 public:
  ListSearch(const Body& a, std::span<const Body> others, const Settings& settings, Method method)
      : a_(a), others_(others), settings_(settings), method_(method) {
    best_.status = Status::miss;
    best_.t_safe = settings.window.hi;
  }

  FirstImpact run() && {
    check_query(a_, {}, settings_);
    if (const std::optional<std::size_t> invalid = find_near_bodies())
      return {solve(a_, others_[*invalid], settings_, method_), invalid};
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
    const double own = bounding_radius(a_, magnitude(window)) + settings_.separation;
    for (std::size_t i = 0; i < others_.size(); ++i) {
      const Body& b = others_[i];
      if (ShapeData::of(a_.shape).has_half_plane() && ShapeData::of(b.shape).has_half_plane()) return i;
      try {
        check_motion(b.motion, window, "b");
      } catch (const Error&) {
        return i;
      }
      const double arrival =
          arrival_time(a_.motion, b.motion, own + bounding_radius(b, magnitude(window)), window);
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

  /// Body `i`, for the exact stages. Those stages cache `ConvexPieces` in each shape that they read, which
  /// take several times the memory of a small shape. So after the first few, small shapes are passed as
  /// temporary copies.
  Body body_for_exact_stages(std::size_t i) {
    constexpr std::size_t most_cached_shapes = 256;
    constexpr std::size_t small = 16;
    const Body& b = others_[i];
    const std::span<const Part> parts = b.shape.parts();
    if (++exact_bodies_ <= most_cached_shapes || parts.size() > 1 || parts[0].vertices.size() > small)
      return {ShapeData::borrow(b.shape), b.motion};
    return {Shape(std::vector(parts.begin(), parts.end())), b.motion};
  }

  [[nodiscard]] bool filter_proves_miss(std::size_t i, const Settings& settings) const {
    return method_ == Method::automatic && !filter_until(a_, others_[i], settings, nullptr);
  }

  Impact solve_one(std::size_t i, const Settings& settings) {
    const std::string_view stop = reason_to_stop();
    Impact impact =
        stop.empty() ? solve(a_, body_for_exact_stages(i), settings, method_) : refusal(stop, settings);
    if (impact.status == Status::hit) before_any_hit_ = std::min(before_any_hit_, impact.t.lo);
    if (impact.status == Status::overlap) before_any_hit_ = settings.window.lo;
    stage_ = std::max(stage_, impact.stage);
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
    } else if (exact_bodies_ > 0 && filter_proves_miss(i, settings_)) {
      return;
    }
    Impact impact = solve_one(i, settings_);
    const bool deeper =
        impact.status == Status::overlap && (best_.status != Status::overlap || impact.depth > best_.depth ||
                                             (impact.depth == best_.depth && i < best_.body));
    if (impact.status == Status::error || deeper) {
      best_ = {std::move(impact), i};
    } else if (impact.status == Status::hit && best_.status != Status::overlap) {
      keep_earlier(std::move(impact), i);
    } else if (best_.status == Status::miss) {
      best_.depth_bound = std::max(best_.depth_bound, impact.depth_bound);
    }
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

  /// Whether the filter proves that body `i` is clear at `t`, by more than rounding can move the poses.
  [[nodiscard]] bool filter_proves_safe(std::size_t i, double t) const {
    const double margin = 2 * (pose_error(a_, t) + pose_error(others_[i], t));
    const double separation = above(settings_.separation + margin);
    if (filter_proves_miss(i, {.window = {t, t}, .separation = separation})) return true;
    // Bodies that touch still have that room if they stay within a slop that is smaller by the margin.
    Settings shallower = settings_;
    shallower.window.hi = t;
    shallower.slop = below(slop_of(settings_) - margin);
    return shallower.slop > margin && (is_one_solid(a_.shape) || is_one_solid(others_[i].shape)) &&
           filter_proves_miss(i, shallower);
  }

  /// A time up to `t` that is safe for body `i`.
  double safe_for_one(std::size_t i, double t) {
    if (filter_proves_safe(i, t)) return t;
    stop_if_asked();
    const Body b = body_for_exact_stages(i);
    BudgetMeter budget = budget_for(settings_);
    QueryContext context(a_, b, settings_, settings_.window.lo, budget);
    const BodyPair* const only = &context.bodies();
    return safe_time({&only, 1}, settings_.window.lo, t);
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
        if (const double safe = safe_for_one(near.index, t); safe < t)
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
  std::size_t exact_bodies_ = 0;
};

}  // namespace

FirstImpact first_impact(const Body& a, std::span<const Body> others, const Settings& settings,
                         Method method) {
  const detail::DefaultEnvironment environment;
  try {
    return ListSearch(a, others, settings, method).run();
  } catch (const Error& error) {
    return {refusal(error.what(), settings), std::nullopt};
  }
}

}  // namespace osculate
