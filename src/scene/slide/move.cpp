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
        footing_(around_, rules.slopes, rules.step_height) {}

  Move run() && {
    const auto [start, end] = rules_.window;
    move_.position = path_.position_at(start);
    move_.velocity = path_.velocity_at(start);
    const double longest = std::sqrt(8 * around_.setup().tolerance / length(path_.acceleration));
    double t = start;
    for (double duration = std::min(end - start, longest); !move_.is_crushed;) {
      const Interval step{t, duration >= end - t ? end : t + duration};
      if (step.hi == t && t < end)
        throw Error("the move needs steps that are too short for the times of its window");
      if (!take_step(step)) {
        duration = std::max(0.9 * around_.longest_step(), (step.hi - step.lo) / 8);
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

  /// Moves the body out of what it overlaps. Returns false if it is crushed.
  bool recover(Moment& at, bool may_be_deep) {
    const std::optional<Obstacle> inside = around_.deepest(at, -3 * around_.skin());
    const bool is_shallow = inside && inside->gap >= -rules_.slop;
    if (!inside && !(may_be_deep && around_.is_in_a_solid_mesh(at))) return true;
    // A point that lies on a segment goes to the side from which it comes.
    if (inside && around_.setup().shape.thickness < around_.skin())
      at.position = at.position - around_.skin() / 2 * unit(move_.velocity);
    // To get out from under a moving body by a long way round would be to slip out of a crush.
    const bool searches =
        may_be_deep && !is_shallow && !around_.deepest(at, -3 * around_.skin(), Among::moving);
    if (const std::optional<Vec3> out =
            searches ? way_out(around_, at, up(), Walls::respected) : push_to_rest(around_, at)) {
      at.position = at.position + *out;
      return true;
    }
    if (is_shallow) around_.lower_stopping_gap(inside->gap - around_.skin());
    return is_shallow;
  }

  /// Returns false, and changes nothing, if the step is too long.
  bool take_step(Interval step) {
    const double duration = step.hi - step.lo;
    Vec3 own = move_.velocity + duration / 2 * path_.acceleration;
    around_.begin(move_.position, step, expected_places(move_.position, duration * own));
    Moment at{move_.position};
    if (around_.longest_step() < duration) return false;
    if (around_.is_alone_on(at.position, duration * own)) {
      move_.position = move_.position + duration * own;
      move_.velocity = own + duration / 2 * path_.acceleration;
      move_.floor.reset();
      last_hits_.clear();
      allowed_step_ = around_.longest_step();
      return true;
    }
    if (!recover(at, step.lo == rules_.window.lo)) return move_.is_crushed = true;

    const std::optional<SurfaceContact> floor = rules_.slopes.has_up() ? footing_.floor_at(at) : std::nullopt;
    const Vec3 carry = floor ? floor->velocity : Vec3{};
    // A body that walks keeps level. It is put down afterwards, at least as far as it would have fallen.
    const bool walks = floor && dot(own, up()) <= 0x1p-40 * taxicab(own);
    const double fall = walks ? -dot(own, up()) * duration : 0;
    if (walks) own = across(own, up());

    Slide slid = slide(around_, rules_.slopes, at.position, own + carry);
    if (walks && rules_.step_height > 0 && !slid.is_crushed && slid.met(SurfaceKind::wall)) {
      if (std::optional<Slide> lifted = footing_.step_up(at.position, own + carry, slid))
        slid = std::move(*lifted);
    }
    if ((allowed_step_ = around_.longest_step()) < duration) return false;

    const bool is_on_floor = walks || slid.met(SurfaceKind::floor);
    keep_velocity(slid, carry, is_on_floor);
    keep_hits(slid.hits);
    const double climb = std::max(0.0, dot(slid.end.position - at.position - duration * carry, up()));
    move_.is_crushed = slid.is_crushed || !finish(slid.end, is_on_floor,
                                                  std::max(walks ? rules_.snap_distance : 0, fall + climb));
    move_.position = slid.end.position;
    return true;
  }

  /// The step has used half of its acceleration. This adds the other half.
  void keep_velocity(const Slide& slid, const Vec3& carry, bool is_on_floor) {
    Vec3 velocity = slid.velocity;
    if (const double duration = around_.step().hi - around_.step().lo;
        path_.acceleration != Vec3{} && duration > 0 && !slid.is_crushed) {
      velocity = rules_.slopes
                     .resolve(velocity + duration / 2 * path_.acceleration, slid.touching,
                              around_.skin() / (16 * duration))
                     .value_or(velocity);
    }
    move_.velocity = is_on_floor ? across(velocity - carry, up()) : velocity - carry;
  }

  /// A contact that lasts from one step to the next is reported once.
  void keep_hits(const SurfaceContacts& hits) {
    for (const SurfaceContact& hit : hits) {
      if (!is_among(hit, last_hits_)) move_.hits.push_back(hit);
    }
    budget_.hold(BudgetMeter::Store::contacts, move_.hits.size() * sizeof(SurfaceContact));
    if (around_.step().hi < rules_.window.hi) last_hits_ = hits;
  }

  /// Ends a step with the true poses: the body is outside, and on its floor. Returns false if it is crushed.
  bool finish(Moment& at, bool is_on_floor, double snap) {
    if (const double t = around_.step().hi; around_.is_curved()) {
      snap += around_.thickness() / 4;
      at.elapsed = 0;
      around_.begin(at.position, {t, t}, expected_places(at.position, {}));
      if (!recover(at, false)) return false;
    }
    move_.floor.reset();
    if (rules_.slopes.has_up() && (is_on_floor || dot(move_.velocity, up()) <= 0)) {
      move_.floor = footing_.put_down(at, is_on_floor ? snap : 0);
      if (move_.floor) move_.velocity = across(move_.velocity, up());
    }
    at.position = at.position + push_to_rest(around_, at).value_or(Vec3{});
    return true;
  }

  const MoveRules& rules_;
  const Path& path_;
  BudgetMeter budget_;
  Surroundings around_;
  Footing footing_;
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
