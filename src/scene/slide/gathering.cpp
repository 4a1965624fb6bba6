// How `Surroundings` finds the pieces near a mover, and how long a step they allow.

#include "ccd/search/input_checks.hpp"
#include "scene/slide/surroundings.hpp"

namespace osculate::detail::scene {

void Surroundings::begin(const Vec3& position, Interval step, const Box& expected) {
  step_ = step;
  start_ = position;
  const Path& path = setup_.path;
  mover_frame_ = path.frame_at(step.lo);
  mover_frame_.origin = -mover_frame_.turned(path.centre);
  const PieceSet& shape = setup_.shape;
  mover_box_ = Box::around(mover_frame_.to_world(shape.core_box.centre()),
                           mover_frame_.turned_extents(shape.core_box.half()))
                   .grown(shape.rounding + setup_.separation);
  skin_ = 0;
  lowered_gap_ = 0;
  longest_step_ = infinity;
  if (const double arm = shape.reach + length(path.centre); path.spins() && arm > 0) {
    least_thickness_ = setup_.tolerance;
    longest_step_ = std::min(thickness() / (8 * arm * length(path.spin)), DBL_MAX);
  }
  covered_ = expected;
  gather(SweptBox::of(expected));
}

void Surroundings::cover(const Vec3& from, const Vec3& move) {
  const Box needed = Box{from, from}.swept(move);
  if (covered_.contains(needed)) return;
  // The box around a long move holds far more than the move can meet.
  if (taxicab(move) > 8 * taxicab(mover_box_.half())) {
    covered_ = {};
    return gather({from, move, {}});
  }
  covered_ = needed.grown(taxicab(move) / 2 + taxicab(mover_box_.half()) / 8);
  gather(SweptBox::of(covered_));
}

void Surroundings::gather(const SweptBox& centres) {
  const double own_error = setup_.path.error(setup_.shape, magnitude(step_)) + 16 * roundoff * centres.size();
  skin_ = std::max(skin_, 8 * own_error);
  const double spare = 16 * skin_ + std::max(setup_.tolerance, least_thickness_);
  const SweptBox path{centres.from + mover_box_.centre(), centres.move,
                      centres.half + mover_box_.half() + all_axes(spare)};
  bodies_.clear();
  pieces_.clear();
  const double limit = 1;
  setup_.scene.sweep(path, step_, setup_.among, setup_.filter, limit,
                     [&](std::uint32_t index, double /*fraction*/) { add_body(index, path); });
  for (const NearPiece& near : pieces_) {
    const NearBody& body = bodies_[near.body];
    const Slot& slot = setup_.scene[body.index];
    const double lever = slot.shape->has_half_space ? body.frame.error_of(path) : 0;
    skin_ = std::max(skin_, 8 * (own_error + slot.error_until(magnitude(step_)) + lever));
  }
  least_thickness_ = std::max(least_thickness_, 4 * skin_);
  make_pairs(centres);
}

void Surroundings::add_body(std::uint32_t index, const SweptBox& path) {
  const Slot& slot = setup_.scene[index];
  const auto place = static_cast<std::uint32_t>(bodies_.size());
  if (slot.stands_still && slot.shape->pieces.size() == 1) {
    bodies_.push_back({index, slot.frame, {}});
    return pieces_.push_back({place, 0});
  }
  const double duration = step_.hi - step_.lo;
  Vec3 velocity = slot.path.velocity_at(step_.lo);
  if (!slot.stands_still) {
    check_travel(taxicab(slot.path.velocity), taxicab(slot.path.acceleration), 0, step_,
                 "a body of the scene");
    if (!slot.shape->has_half_space && !slot.path.swept_box(*slot.shape, step_).bounds().meets(path.bounds()))
      return;
  }
  const Frame frame = slot.frame_at(step_.lo);
  if (!slot.path.is_straight()) {
    if (!can_reach(slot, frame, path)) return;
    limit_step_for(slot, path);
    // The step will be done again, in shorter ones.
    if (longest_step_ < duration) return;
    velocity = slot.path.velocity_at(step_.lo, start_);
    // Along the chord, a body that is carried round keeps its distance from the axis.
    if (duration * taxicab(slot.path.spin) > 0x1p-20) {
      velocity = (1 / duration) * (slot.path.frame_at(step_.hi).to_world(frame.to_body(start_)) - start_);
    } else {
      velocity = velocity + duration / 2 * slot.path.acceleration;
    }
  }
  bodies_.push_back({index, frame, velocity});
  const SweptBox relative{path.from - duration / 2 * velocity, path.move,
                          path.half + duration / 2 * absolute(velocity)};
  const double limit = 1;
  slot.shape->sweep(frame.to_body(relative, 16 * slot.error_until(magnitude(step_))), limit,
                    [&](std::uint32_t piece, double /*fraction*/) {
                      pieces_.push_back({place, piece});
                    });
}

bool Surroundings::can_reach(const Slot& slot, const Frame& frame, const SweptBox& path) const {
  const PieceSet& shape = *slot.shape;
  if (shape.has_half_space || shape.has_solid_mesh) return true;
  const double duration = step_.hi - step_.lo;
  const double arm = shape.reach + length(slot.path.centre);
  const double travel = (length(slot.path.velocity_at(step_.lo)) + length(slot.path.acceleration) * duration +
                         length(slot.path.spin) * arm) *
                        duration;
  const SweptBox local = frame.to_body(path, inflated(travel) + 16 * slot.error_until(magnitude(step_)));
  return local.bounds().meets(shape.core_box.grown(shape.rounding)) && shape.has_a_piece_on(local, 1);
}

// The model errs in two ways. A point's path bends away from its chord, which must stay within the tolerance.
// And the obstacle turns about that point, which moves what the mover can touch by the angle times the lever.
// That must stay well below the mover's thickness, so that the push at the step's end goes to the right side.
void Surroundings::limit_step_for(const Slot& slot, const SweptBox& path) {
  const double duration = step_.hi - step_.lo;
  const double spin = length(slot.path.spin);
  const double arm = length(start_ - slot.path.position_at(step_.lo));
  const double bend = length(slot.path.acceleration) + spin * spin * arm;
  const double tolerance = std::max(setup_.tolerance, 0x1p-24 * slot.shape->reach + skin_);
  least_thickness_ = std::max(least_thickness_, tolerance);
  const double lever = length(path.from - start_) + length(path.move) + length(path.half) +
                       (length(slot.path.velocity_at(step_.lo, start_)) + bend * duration) * duration;
  longest_step_ = std::min({longest_step_, std::sqrt(8 * tolerance / bend), thickness() / (8 * spin * lever),
                            0.25 / spin, DBL_MAX});
}

void Surroundings::make_pairs(const SweptBox& centres) {
  pairs_.clear();
  mover_.clear();
  memory_.release();
  const PieceSet& shape = setup_.shape;
  for (const Piece& piece : shape.pieces) mover_.emplace_back(shape, piece, mover_frame_, memory_);
  setup_.budget.spend(16 + (pieces_.size() + 1) * mover_.size());
  const Box reached = centres.bounds().grown(4 * skin_);
  for (const NearPiece& near : pieces_) {
    const NearBody& body = bodies_[near.body];
    const Slot& slot = setup_.scene[body.index];
    const Convex& obstacle = *std::pmr::polymorphic_allocator<>(&memory_).new_object<Convex>(
        *slot.shape, slot.shape->pieces[near.piece], body.frame, memory_);
    const Vec3 origin = body.frame.origin - mover_frame_.origin;
    const Box offsets = reached.moved(-origin).swept((step_.lo - step_.hi) * body.velocity);
    for (std::size_t i = 0; i < mover_.size(); ++i) {
      const double thickening = std::max(setup_.separation, least_thickness_ - shape.pieces[i].thickness);
      if (!ConvexPair::contact_box(mover_[i], obstacle, thickening + skin_).meets(offsets)) continue;
      pairs_.emplace_back(body, near.piece, slot.is_one_way, origin, mover_[i], obstacle, shape.axes,
                          thickening, skin_ / 16, memory_);
    }
    setup_.budget.hold(BudgetMeter::Store::search, pairs_.size() * sizeof(Pair));
  }
}

}  // namespace osculate::detail::scene
