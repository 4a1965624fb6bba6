#include "scene/slide/move.hpp"

#include "scene/slide/footing.hpp"
#include "scene/slide/recovery.hpp"

namespace osculate::detail::scene {
namespace {

/// How far a curved path may be from the straight steps that stand for it.
double tolerance_of(const PieceSet& shape, const Path& path, const MoveRules& rules) {
  const double duration = rules.window.hi - rules.window.lo;
  const double travel =
      (taxicab(path.velocity_at(rules.window.lo)) + taxicab(path.acceleration) * duration) * duration;
  // A thin body is made this thick beside what spins. Its steps are short in proportion to that over how far
  // it reaches.
  const double reach = shape.reach + (rules.slopes.has_up() ? rules.step_height + rules.snap_distance : 0);
  const double for_a_thin_body = shape.thickness + rules.separation < 0x1p-14 * reach ? 0x1p-14 * reach : 0;
  return std::max(
      {rules.slop, for_a_thin_body, 0x1p-24 * (shape.reach + shape.rounding + travel) + underflow_pad});
}

/// Cuts the window into steps that are short enough for whatever spins or accelerates. Most moves are one
/// step.
class Mover {
 public:
  Mover(const SceneIndex& scene, const PieceSet& shape, const Path& path, const MoveRules& rules)
      : rules_(rules),
        path_(path),
        around_({scene, rules.filter, Among::all, shape, path, rules.slop, tolerance_of(shape, path, rules),
                 budget_, rules.separation}),
        footing_(around_, rules.slopes, rules.step_height, rules.snap_distance) {}

  Move run() && {
    const auto [start, end] = rules_.window;
    move_.position = path_.position_at(start);
    move_.velocity = world_velocity_ = path_.velocity_at(start);
    const double longest = std::sqrt(8 * around_.setup().tolerance / length(path_.acceleration));
    double t = start;
    for (double duration = std::min(end - start, longest); !move_.is_crushed;) {
      const Interval step{t, duration >= end - t ? end : t + duration};
      if (step.hi == t && t < end)
        throw Error("the move needs steps that are too short for the times of its window");
      if (!take_step(step)) {
        duration = std::max(0.9 * allowed_step_, (step.hi - step.lo) / 8);
        continue;
      }
      if ((t = step.hi) == end) break;
      duration = std::min({longest, 2 * duration, std::max(duration, 0.9 * allowed_step_)});
    }
    return std::move(move_);
  }

 private:
  [[nodiscard]] Vec3 up() const { return rules_.slopes.up(); }

  /// The box that the body's centre is likely to stay in.
  [[nodiscard]] Box expected_places(const Vec3& position, const Vec3& travel) const {
    const PieceSet& shape = around_.setup().shape;
    const double size = shape.reach + shape.rounding;
    const Box start = Box{position, position}.grown(size / 64);
    if (taxicab(travel) > 8 * size) return start;
    return start.swept(travel).swept(-std::min(rules_.snap_distance, size) * up()).grown(taxicab(travel) / 2);
  }

  /// The move out of an overlap that may be deep. To get out from under a moving body by a long way round
  /// would be to slip out of a crush, so only a short way is taken, where a push would lead further into a
  /// solid mesh.
  std::optional<Vec3> way_out_at_the_start(const Moment& at) {
    if (!around_.deepest(at, -3 * around_.skin(), Among::moving) &&
        !around_.is_in_a_solid_mesh(at, Among::moving))
      return way_out(around_, at, up(), Walls::last_resort);
    const std::optional<Vec3> push = push_to_rest(around_, at);
    if (!push || !around_.is_in_a_solid_mesh({at.position + *push})) return push;
    const std::optional<Vec3> out = way_out(around_, at, up(), Walls::respected);
    const PieceSet& shape = around_.setup().shape;
    return out && length(*out) <= taxicab(shape.core_box.half()) + 2 * shape.rounding + rules_.slop
               ? out
               : std::nullopt;
  }

  /// Moves the body out of what it overlaps. Returns false if it is crushed.
  bool recover(Moment& at, bool is_the_start) {
    // A point that lies on a segment is on its upper side, or on the side from which it comes.
    const Vec3 side = rules_.slopes.has_up() ? up() : -move_.velocity;
    if (is_the_start && around_.setup().shape.thickness < around_.skin() && side != Vec3{})
      at.position = at.position + around_.skin() / 2 * unit(side);
    const std::optional<Obstacle> inside = around_.deepest(at, -3 * around_.skin());
    if (!inside && !(is_the_start && around_.is_in_a_solid_mesh(at))) return true;
    const bool is_shallow = inside && inside->gap >= -std::min(rules_.slop, around_.thickness() / 2) &&
                            !(is_the_start && around_.is_in_a_solid_mesh(at));
    if (const std::optional<Vec3> out =
            is_the_start && !is_shallow ? way_out_at_the_start(at) : push_to_rest(around_, at)) {
      at.position = at.position + *out;
      return true;
    }
    if (is_shallow) around_.lower_stopping_gap(inside->gap - around_.skin());
    return is_shallow;
  }

  /// How the body starts a step.
  struct Stance {
    Vec3 velocity;                       ///< In the world.
    std::optional<std::uint32_t> floor;  ///< The body that it stands on.
    Vec3 carry;                          ///< That floor's velocity.
    /// A body that walks keeps level. It is put down afterwards, at least as far as it would have fallen.
    bool walks = false;
    double fall = 0;
  };

  /// `gain` is what the acceleration adds by the middle of the step.
  Stance stance_at(const Moment& at, const Vec3& gain) {
    Stance stance{.velocity = world_velocity_ + gain, .floor = {}, .carry = {}};
    const std::optional<SurfaceContact> floor = rules_.slopes.has_up() ? footing_.floor_at(at) : std::nullopt;
    if (!floor) return stance;
    stance.floor = floor->body;
    // It is carried by its feet, wherever its centre is.
    const Vec3 to_the_feet = dot(floor->point - at.position, floor->normal) * floor->normal;
    stance.carry = floor->velocity + cross(around_.setup().scene[floor->body].path.spin, to_the_feet);
    const Vec3 own = gain + (is_relative_ ? move_.velocity : world_velocity_ - stance.carry);
    stance.walks = dot(own, up()) <= 0x1p-40 * taxicab(own);
    if (stance.walks) stance.fall = -dot(own, up()) * (around_.step().hi - around_.step().lo);
    stance.velocity = stance.carry + (stance.walks ? across(own, up()) : own);
    return stance;
  }

  /// Returns false, and changes nothing, if the step is longer than `allowed_step_` turns out to be.
  bool take_step(Interval step) {
    const double duration = step.hi - step.lo;
    const Vec3 gain = duration / 2 * path_.acceleration;
    const Vec3 travel = duration * (world_velocity_ + gain);
    around_.begin(move_.position, step, expected_places(move_.position, travel));
    Moment at{move_.position};
    if ((allowed_step_ = around_.longest_step()) < duration) return false;
    if (around_.is_alone_on(at.position, travel)) {
      move_.position = move_.position + travel;
      move_.velocity = world_velocity_ = world_velocity_ + 2 * gain;
      is_relative_ = false;
      move_.floor.reset();
      last_hits_.clear();
      return true;
    }
    if (!recover(at, step.lo == rules_.window.lo)) return move_.is_crushed = true;

    const Stance stance = stance_at(at, gain);
    Slide slid = slide(around_, rules_.slopes, at.position, stance.velocity);
    if (stance.walks && footing_.has_met_a_step(slid)) {
      // On stairs, the body climbs one at a time.
      const double stride = std::max(around_.thickness(), rules_.step_height) / 2;
      if ((allowed_step_ = stride / length(across(stance.velocity - stance.carry, up()))) < duration)
        return false;
      if (std::optional<Slide> lifted = footing_.step_up(at.position, stance.velocity, slid))
        slid = std::move(*lifted);
    }
    if ((allowed_step_ = std::min(allowed_step_, around_.longest_step())) < duration) return false;

    const bool was_on_floor = stance.walks || slid.met(SurfaceKind::floor);
    const double climb = std::max(0.0, dot(slid.end.position - at.position - duration * stance.carry, up()));
    const double snap = std::max(stance.walks ? rules_.snap_distance : 0, stance.fall + climb);
    keep_hits(slid.hits);
    world_velocity_ = velocity_after(slid);
    const bool is_rising = !was_on_floor && dot(world_velocity_ - stance.carry, up()) > 0;
    move_.floor.reset();
    move_.is_crushed = slid.is_crushed ||
                       !finish(slid.end, is_rising ? std::nullopt : std::optional(was_on_floor ? snap : 0));
    move_.position = slid.end.position;
    keep_velocity(stance, was_on_floor, slid.end);
    return true;
  }

  /// The velocity is relative to a floor whenever the next call would find that floor, even if the body is
  /// leaving it.
  void keep_velocity(const Stance& stance, bool was_on_floor, const Moment& at) {
    const bool may_be_near_a_platform =
        !move_.floor && !move_.is_crushed && rules_.slopes.has_up() && around_.is_near_a_moving_body();
    const std::optional<SurfaceContact> floor = may_be_near_a_platform ? footing_.floor_at(at) : move_.floor;
    const Vec3 carry = !floor ? Vec3{} : floor->body == stance.floor ? stance.carry : floor->velocity;
    // What a slope has lent to the velocity is not kept.
    if (was_on_floor || move_.floor)
      world_velocity_ = across(world_velocity_, up()) + dot(move_.floor ? carry : stance.carry, up()) * up();
    move_.velocity = world_velocity_ - carry;
    is_relative_ = floor.has_value();
  }

  /// The step has used half of its acceleration. This adds the other half.
  [[nodiscard]] Vec3 velocity_after(const Slide& slid) const {
    const double duration = around_.step().hi - around_.step().lo;
    if (path_.acceleration == Vec3{} || duration == 0 || slid.is_crushed) return slid.velocity;
    const Vec3 velocity = slid.velocity + duration / 2 * path_.acceleration;
    return rules_.slopes.resolve(velocity, slid.touching, around_.skin() / (16 * duration))
        .value_or(slid.velocity);
  }

  /// A contact that lasts from one step to the next is reported once.
  void keep_hits(const SurfaceContacts& hits) {
    for (const SurfaceContact& hit : hits) {
      if (!is_among(hit, last_hits_)) move_.hits.push_back(hit);
    }
    budget_.hold(BudgetMeter::Store::contacts, move_.hits.size() * sizeof(SurfaceContact));
    if (around_.step().hi < rules_.window.hi) last_hits_ = hits;
  }

  /// Ends a step with the true poses. The body is moved outside, and on to a floor that is within `snap`, if
  /// that is set. Returns false if it is crushed.
  bool finish(Moment& at, std::optional<double> snap) {
    const bool is_curved = around_.is_curved();
    if (const double t = around_.step().hi; is_curved) {
      at.elapsed = 0;
      around_.begin(at.position, {t, t}, expected_places(at.position, {}));
      if (!recover(at, false)) return false;
    }
    if (snap && rules_.slopes.has_up())
      move_.floor = footing_.put_down(
          at, *snap + (is_curved ? around_.thickness() / 4 + around_.setup().tolerance : 0));
    at.position = at.position + push_to_rest(around_, at).value_or(Vec3{});
    return true;
  }

  const MoveRules& rules_;
  const Path& path_;
  BudgetMeter budget_;
  Surroundings around_;
  Footing footing_;
  Vec3 world_velocity_;
  /// Whether the move's velocity is relative to a floor. The one that was given is, if there turns out to be
  /// a floor.
  bool is_relative_ = true;
  double allowed_step_ = infinity;
  SurfaceContacts last_hits_;
  Move move_;
};

}  // namespace

Move move_and_slide(const SceneIndex& scene, const PieceSet& shape, const Path& path,
                    const MoveRules& rules) {
  return Mover(scene, shape, path, rules).run();
}

}  // namespace osculate::detail::scene
