#include "scene/slide/surroundings.hpp"

#include "ccd/search/input_checks.hpp"
#include "scene/index/ray.hpp"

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
  const double spare = 16 * skin_ + setup_.tolerance;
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

Obstacle Surroundings::obstacle_of(const Pair& pair, const GapPlane& plane, const Moment& at) const {
  return {.body = pair.body,
          .piece = pair.piece,
          .normal = plane.normal,
          .gap = plane.at(pair.offset(at)),
          .velocity = pair.velocity,
          .pair = static_cast<std::uint32_t>(&pair - pairs_.data())};
}

bool Surroundings::is_passing_through(Pair& pair, const Moment& at) {
  const Vec3 offset = pair.offset(at);
  if (!pair.convex.contact_box().contains({offset, offset})) return false;
  const bool is_modelled = setup_.path.spins() || !setup_.scene[pair.body].path.is_straight();
  return pair.convex.refine(offset) < -(setup_.slop + 4 * skin_ + (is_modelled ? thickness() / 2 : 0));
}

bool Surroundings::lets_pass(Pair& pair, const Moment& from, const Moment& at) {
  if (!setup_.scene[pair.body].stops(-pair.convex.plane().normal, step_.lo)) return true;
  const auto box_of = [&](const Pair& of) {
    return of.convex.obstacle().core_box.grown(of.convex.obstacle().radius + skin_).moved(-of.offset(at));
  };
  // On its way through one tile of a platform, a body must not catch on the corner of the next.
  const bool is_on_a_face = std::ranges::any_of(pair.convex.obstacle().facets, [&](const Facet& facet) {
    return dot(facet.normal, pair.convex.plane().normal) > 1 - 0x1p-30;
  });
  const bool passes = is_passing_through(pair, from) || std::ranges::any_of(pairs_, [&](Pair& other) {
                        return !is_on_a_face && other.is_one_way && &other != &pair &&
                               box_of(other).meets(box_of(pair)) && is_passing_through(other, at);
                      });
  pair.convex.refine(pair.offset(at));
  return passes;
}

std::optional<Obstacle> Surroundings::sweep(const Moment& from, const Vec3& move, double duration,
                                            double excused) {
  cover(from.position, move);
  setup_.budget.spend(1 + pairs_.size());
  const Pair* first = nullptr;
  GapPlane plane;
  double limit = 1;
  for (Pair& pair : pairs_) {
    const Vec3 offset = pair.offset(from);
    const Vec3 relative = move - duration * pair.velocity;
    // The tiles of a floor are all met at once, and one of them will do.
    if (pair.convex.stays_above(offset, limit * relative,
                                stopping_gap() - (first != nullptr ? skin_ / 8 : 0)))
      continue;
    const std::optional<double> fall = pair.convex.first_fall(offset, relative, stopping_gap(), limit,
                                                              pair.is_one_way ? -infinity : excused);
    if (!fall || (first != nullptr && *fall >= limit)) continue;
    if (pair.is_one_way &&
        lets_pass(pair, from, {from.position + *fall * move, from.elapsed + *fall * duration}))
      continue;
    limit = *fall;
    first = &pair;
    plane = pair.convex.plane();
  }
  if (first == nullptr) return std::nullopt;
  Obstacle obstacle = obstacle_of(*first, plane, from);
  if (obstacle.gap > 2 * skin_ && limit > 0)
    obstacle.fraction =
        std::clamp((skin_ - obstacle.gap) / dot(plane.normal, move - duration * first->velocity), 0.0, limit);
  obstacle.time_to_enter = (limit - obstacle.fraction) * duration;
  return obstacle;
}

bool Surroundings::crosses_a_wall(const Moment& from, const Vec3& move) {
  cover(from.position, move);
  // A convex body that passes through a piece is at some time at least its thickness deep in it.
  const double level = 2 * skin_ - thickness();
  return std::ranges::any_of(pairs_, [&](Pair& pair) {
    const Vec3 offset = pair.offset(from);
    return !pair.is_one_way && pair.convex.refine(offset) > level &&
           pair.convex.first_fall(offset, move, level, 1);
  });
}

std::optional<Obstacle> Surroundings::deepest(const Moment& at, double gap, Among among) {
  cover(at.position, {});
  setup_.budget.spend(1 + pairs_.size());
  const Pair* found = nullptr;
  GapPlane plane;
  for (Pair& pair : pairs_) {
    const Vec3 offset = pair.offset(at);
    if (pair.convex.stays_above(offset, {}, gap) || pair.convex.prove_gap(offset, gap) >= gap) continue;
    if (among == Among::moving && setup_.scene[pair.body].stands_still) continue;
    if (pair.is_one_way && lets_pass(pair, at, at)) continue;
    found = &pair;
    plane = pair.convex.plane();
    gap = plane.at(offset);
  }
  if (found == nullptr) return std::nullopt;
  return obstacle_of(*found, plane, at);
}

bool Surroundings::is_in_a_solid_mesh(const Moment& at) {
  cover(at.position, {});
  return std::ranges::any_of(bodies_, [&](const NearBody& body) {
    const Slot& slot = setup_.scene[body.index];
    if (!slot.shape->has_solid_mesh || slot.is_one_way) return false;
    return std::ranges::any_of(mover_, [&](const Convex& piece) {
      Vec3 middle = at.position + mover_frame_.origin - at.elapsed * body.velocity;
      for (const Vec3 vertex : piece.vertices) middle = middle + vertex * (1.0 / piece.vertices.size());
      return in_solid_mesh(*slot.shape, body.frame.to_body(middle), slot.error_until(magnitude(step_))) ==
             Containment::inside;
    });
  });
}

bool Surroundings::is_solid_at(const Vec3& point, double elapsed) const {
  return std::ranges::any_of(pairs_, [&](const Pair& pair) {
    const Convex& piece = pair.convex.obstacle();
    return piece.kind == Piece::Kind::solid && !pair.is_one_way &&
           piece.contains(pair.offset({point, elapsed}) - mover_frame_.origin, 0);
  });
}

double Surroundings::span_of_solid_meshes() const {
  double span = 0;
  for (const NearBody& body : bodies_) {
    const PieceSet& shape = *setup_.scene[body.index].shape;
    if (shape.has_solid_mesh) span = std::max(span, 2 * taxicab(shape.core_box.half()));
  }
  return span;
}

Vec3 Surroundings::contact_point(const Obstacle& obstacle, const Moment& at) const {
  const Pair& pair = pairs_[obstacle.pair];
  const Vec3 offset = pair.offset(at);
  return at.position + mover_frame_.origin - offset + pair.convex.contact_point(offset, obstacle.normal);
}

std::optional<Obstacle> Surroundings::lip(const Obstacle& obstacle, const Moment& at) {
  Pair& pair = pairs_[obstacle.pair];
  // A rounded body rolls over a lip by itself.
  if (setup_.slop <= 4 * skin_ || !pair.convex.is_sharp()) return std::nullopt;
  pair.convex.refine(pair.offset(at) - 2 * setup_.slop * obstacle.normal);
  const Obstacle side = obstacle_of(pair, pair.convex.plane(), at);
  const bool is_lip =
      std::abs(dot(side.normal, obstacle.normal)) < 0.9 && side.gap >= -setup_.slop && side.gap < 0;
  return is_lip ? std::optional(side) : std::nullopt;
}

// It comes back from beyond the piece until it meets it.
double Surroundings::exit_distance(const Obstacle& obstacle, const Moment& at, const Vec3& direction) {
  Pair& pair = pairs_[obstacle.pair];
  if (pair.convex.obstacle().kind == Piece::Kind::half_space) {
    const double rate = dot(obstacle.normal, direction);
    return rate > 0x1p-10 ? -obstacle.gap / rate : infinity;
  }
  const double beyond = 2 * taxicab(pair.convex.contact_box().half());
  const std::optional<double> back =
      pair.convex.first_fall(pair.offset(at) + beyond * direction, -beyond * direction, 0, 1);
  return std::max(beyond * (1 - back.value_or(1)), skin_);
}

double Surroundings::extent(const Vec3& direction) const {
  double furthest = -infinity;
  for (const Convex& piece : mover_)
    furthest =
        std::max(furthest, dot(direction, mover_frame_.origin + piece.support(direction)) + piece.radius);
  return furthest + setup_.separation;
}

}  // namespace osculate::detail::scene
