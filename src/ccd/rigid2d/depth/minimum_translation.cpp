// A sweep by a circle that grows from the origin of the plane of translations. Everything inside the circle
// is proved to be covered by the obstacles that are known so far. The circle stops at each of their critical
// points, and asks the bodies' hierarchies for another obstacle that covers that point. The first point that
// no obstacle covers is the minimum translation.

#include "ccd/rigid2d/depth/minimum_translation.hpp"

#include "ccd/rigid2d/classify/body_touch.hpp"
#include "ccd/rigid2d/depth/ray_search.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "ccd/rigid2d/gap/separating_faces.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <deque>
#include <queue>
#include <set>

namespace osculate::detail {
namespace {

/// A search may use the query's work divided by this. After that, it settles for a translation that may not
/// be the shortest.
constexpr std::size_t searches_per_query = 10;
/// Among the pairs that cover a point, the deepest of this many is taken. The choice affects only the cost.
constexpr int covers_compared = 16;
/// No input comes near this length, and its square does not overflow.
constexpr double longest_move = 1e120;

/// An estimate of the gap of two pieces, as if rounded corners were sharp. It may be infinite if it is above
/// `limit`.
double gap_along_faces(const BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds,
                       double limit) {
  const std::optional<std::vector<FaceGap>> faces = best_faces(bodies, pair, motion_bounds, limit);
  if (!faces) return infinity;
  return faces->empty() ? bodies.estimate(nearest_corners(bodies, pair, {}).front(), motion_bounds).hi
                        : faces->front().gap;
}

class GrowingCircle {
 public:
  GrowingCircle(const BodyPair& bodies, const Dyadic& u, int bits)
      : bodies_(bodies),
        u_(u),
        bits_(bits),
        motion_bounds_(bodies.motion_bounds(u.enclosure())),
        work_limit_(bodies.budget().spent() + bodies.budget().nominal_limit() / searches_per_query) {}

  MinimumTranslation run(double limit) {
    if (!add_deepest_cover({}) && is_free({})) return {};
    while (!events_.empty() && !(best_ && events_.top().distance > best_bounds_.hi)) {
      const SweepEvent event = events_.top();
      events_.pop();
      radius_ = std::max(radius_, best_ ? std::min(event.distance, best_bounds_.lo) : event.distance);
      if (!best_ && radius_ > limit) return without_move(MinimumTranslation::Kind::too_long);
      if (bodies_.budget().spent() > work_limit_) return best_effort();
      bodies_.budget().spend(1);
      if (event.starts_border) {
        start_border(*event.point.first);
      } else {
        examine(event);
      }
    }
    return best_ ? std::move(*best_) : without_move(MinimumTranslation::Kind::none);
  }

 private:
  /// An event of the sweep: the circle reaches a border or a critical point.
  struct SweepEvent {
    double distance;  ///< A lower bound on the radius at which it happens.
    CriticalPoint point;
    RoughMove move;
    bool starts_border = false;
    bool refined = false;  ///< `move` was computed in multiple precision.

    friend bool operator<(const SweepEvent& a, const SweepEvent& b) { return a.distance > b.distance; }
  };

  /// Returns false if the obstacle is known already.
  bool add_obstacle(PiecePair pair) {
    if (!known_.insert(pair).second) return false;
    const Obstacle& obstacle = obstacles_.emplace_back(bodies_, motion_bounds_, pair);
    covers_.push_back(&obstacle);
    for (const Border& border : obstacle.borders()) {
      if (border.distance.hi >= radius_) events_.push({border.distance.lo, {&border}, {}, true});
    }
    return true;
  }

  /// Queues the border's foot, and the points where the border meets the others that the circle now crosses.
  void start_border(const Border& border) {
    if (is_covered_whole(border)) return;
    // If the origin is outside the border, the distance falls as a point moves off the foot into free space.
    // So that foot is not a minimum.
    const double inside =
        border.radius + (border.is_circle() ? -length(border.from) : dot(border.normal, border.from));
    if (inside >= -4 * motion_bounds_.slack()) add_event({&border});
    std::erase_if(crossed_, [this](const Border* other) { return other->distance.hi < radius_; });
    bodies_.budget().spend(crossed_.size() / 32);
    for (const Border* other : crossed_) {
      if (other->pair == border.pair || !other->box.meets(border.box) || are_parallel(border, *other))
        continue;
      const CriticalPoint point =
          border.is_circle() ? CriticalPoint{other, &border} : CriticalPoint{&border, other};
      add_event(point);
      if (point.second->is_circle()) add_event({point.first, point.second, -1});
    }
    crossed_.push_back(&border);
  }

  /// Whether two borders are parallel or concentric, in the cases that the input alone decides: two faces of
  /// one body, or two circles around the same two vertices.
  [[nodiscard]] bool are_parallel(const Border& a, const Border& b) const {
    if (a.feature_pair.kind != b.feature_pair.kind || a.feature_pair.owner != b.feature_pair.owner)
      return false;
    const Face& of_a = bodies_.face(a.feature_pair);
    const Face& of_b = bodies_.face(b.feature_pair);
    if (a.is_circle())
      return of_a.from == of_b.from && bodies_.vertex(a.feature_pair) == bodies_.vertex(b.feature_pair);
    return cross_sign(of_a.arrow(), of_b.arrow()) == 0;
  }

  /// Whether a whole border is inside one known obstacle. An obstacle is convex, so it covers an edge if it
  /// covers both ends.
  [[nodiscard]] bool is_covered_whole(const Border& border) {
    if (border.endless) return false;
    const double error = 4 * motion_bounds_.slack() + (border.is_circle() ? border.radius : 0);
    return is_any_cover([&](const Obstacle& obstacle) {
      return obstacle.covers({border.ends().from, error}, bodies_.budget()) &&
             obstacle.covers({border.ends().to, error}, bodies_.budget());
    });
  }

  /// Whether any known obstacle passes `test`. The latest are tried first, since they reach furthest.
  template <class Test>
  [[nodiscard]] bool is_any_cover(Test test) {
    bodies_.budget().spend(covers_.size() / 32);
    return std::any_of(covers_.rbegin(), covers_.rend(), [&](const Obstacle* cover) { return test(*cover); });
  }

  void add_event(CriticalPoint point) {
    bodies_.budget().spend(1);
    if (const std::optional<RoughMove> move = rough_move(point, motion_bounds_))
      add_event(point, *move, false);
  }

  void add_event(CriticalPoint point, RoughMove move, bool refined) {
    const double distance = length(move.middle);
    const double least = std::max(below(below(distance) - move.error), radius_);
    if (above(above(distance) + move.error) < radius_ || least > longest_move) return;
    const double reached =
        std::max(point.first->distance.lo, point.second == nullptr ? 0 : point.second->distance.lo);
    events_.push({std::max(least, reached), point, move, false, refined});
  }

  void examine(const SweepEvent& event) {
    const auto covers = [&](const Obstacle& obstacle) {
      return obstacle.covers(event.move, bodies_.budget());
    };
    if (event.move.error < infinity && is_any_cover(covers)) return;
    const bool accurate = event.refined || event.move.error < 1024 * motion_bounds_.slack();
    if (accurate && add_deepest_cover(event.move)) return;
    if (!precise_) precise_.emplace(bodies_, u_, bits_);
    const std::optional<PreciseMove> move = precise_->move_to(event.point, scene_size(motion_bounds_));
    if (!move || move->least > longest_move) return;
    if (!accurate) {
      const Vec2 middle = nearest(move->middle);
      return add_event(event.point, {middle, above(move->error.enclosure().hi + roundoff * taxicab(middle))},
                       true);
    }
    if (!(best_ && move->least >= best_->move.least) && is_free(*move)) keep(event.point, *move);
  }

  /// Adds an obstacle that is likely to cover the point. Returns whether doubles prove that it does.
  bool add_deepest_cover(RoughMove move) {
    const BodyPair moved = bodies_.shifted(Shift::fixed_in(0, exact(move.middle)));
    const MotionBounds motion_bounds = moved.motion_bounds(u_.enclosure());
    std::optional<PiecePair> deepest;
    double least = -move.error - 8 * motion_bounds.slack();
    int left = covers_compared;
    for_each_near_pair(moved, motion_bounds, least, [&](PiecePair pair) {
      if (const double gap = gap_along_faces(moved, pair, motion_bounds, least); gap < least) {
        least = gap;
        deepest = pair;
      }
      return deepest && --left <= 0 ? -infinity : least;
    });
    if (!deepest) return false;
    std::erase_if(covers_, [this](const Obstacle* cover) { return cover->farthest() < radius_; });
    return add_obstacle(*deepest) && obstacles_.back().covers(move, bodies_.budget());
  }

  /// Tests a translation exactly. If the bodies penetrate there, the obstacles of the pairs that prove it
  /// become known.
  bool is_free(const PreciseMove& move) {
    const Placement placement(bodies_, u_, move.middle, move.error, bits_);
    const BodyTouch& whole = placement.touch();
    if (whole.state != State::penetrating) return true;
    if (whole.penetrating_pair) {
      add_obstacle(*whole.penetrating_pair);
    } else {
      for (const PairTouch& touch : whole.touches) add_obstacle(touch.pair);
    }
    return false;
  }

  /// Records a free point. If the precision cannot tell two points apart, a foot is preferred, as the
  /// simpler.
  void keep(CriticalPoint point, const PreciseMove& move) {
    if (!best_ || move.most < best_->move.least || (point.second == nullptr && best_->second)) {
      best_ = {MinimumTranslation::Kind::shortest, move, point.first->feature_pair,
               point.second == nullptr ? std::nullopt : std::optional(point.second->feature_pair)};
    }
    best_->move.least = move.least;
    best_bounds_ = {move.least.enclosure().lo, best_->move.most.enclosure().hi};
  }

  [[nodiscard]] MinimumTranslation without_move(MinimumTranslation::Kind kind) const {
    MinimumTranslation translation;
    translation.kind = kind;
    translation.move.least = radius_;
    return translation;
  }

  MinimumTranslation best_effort() {
    MinimumTranslation translation = best_ ? std::move(*best_) : MinimumTranslation();
    if (!best_) {
      const std::optional<Vec2> move = search_rays(bodies_, u_, radius_);
      // If no ray is free, some other translation still may be, so nothing can be reported.
      if (!move) bodies_.budget().refuse_work();
      translation.move = {exact(*move), 0, 0, above(length(*move)), exact(*move), exact(*move)};
    }
    translation.kind = MinimumTranslation::Kind::unfinished;
    translation.move.least = radius_;
    return translation;
  }

  const BodyPair& bodies_;
  const Dyadic& u_;
  int bits_;
  MotionBounds motion_bounds_;
  std::size_t work_limit_;
  double radius_ = 0;
  std::set<PiecePair> known_;
  std::deque<Obstacle> obstacles_;
  std::vector<const Obstacle*> covers_;  ///< The known obstacles that may reach beyond the circle.
  std::vector<const Border*> crossed_;   ///< The borders that the circle has reached, and may not have left.
  std::priority_queue<SweepEvent> events_;
  std::optional<PreciseBorders> precise_;
  std::optional<MinimumTranslation> best_;
  Interval best_bounds_;
};

}  // namespace

MinimumTranslation find_minimum_translation(const BodyPair& bodies, const Dyadic& u, int bits, double limit) {
  return GrowingCircle(bodies, u, bits).run(limit);
}

Vec2 world_direction_of(const MinimumTranslation& translation, const MotionBounds& motion_bounds) {
  return motion_bounds.world_direction(0, direction_of(translation.move.heading));
}

}  // namespace osculate::detail
