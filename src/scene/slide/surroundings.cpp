// The searches of `Surroundings` among the pieces that it has gathered.

#include "scene/slide/surroundings.hpp"

#include "scene/index/ray.hpp"

namespace osculate::detail::scene {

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
    // To leave a solid mesh is not to enter a wall.
    const auto is_left = [&](const NearBody& body) {
      return body.index == pair.body && is_in_a_solid_mesh_of(body, from);
    };
    return !pair.is_one_way && pair.convex.refine(offset) > level &&
           pair.convex.first_fall(offset, move, level, 1) && std::ranges::none_of(bodies_, is_left);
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

bool Surroundings::is_in_a_solid_mesh_of(const NearBody& body, const Moment& at) const {
  const Slot& slot = setup_.scene[body.index];
  if (!slot.shape->has_solid_mesh || slot.is_one_way) return false;
  return std::ranges::any_of(mover_, [&](const Convex& piece) {
    Vec3 middle = at.position + mover_frame_.origin - at.elapsed * body.velocity;
    for (const Vec3 vertex : piece.vertices) middle = middle + vertex * (1.0 / piece.vertices.size());
    return in_solid_mesh(*slot.shape, body.frame.to_body(middle), slot.error_until(magnitude(step_))) ==
           Containment::inside;
  });
}

bool Surroundings::is_in_a_solid_mesh(const Moment& at, Among among) {
  cover(at.position, {});
  return std::ranges::any_of(bodies_, [&](const NearBody& body) {
    return (among == Among::all || !setup_.scene[body.index].stands_still) && is_in_a_solid_mesh_of(body, at);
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

std::vector<Obstacle> Surroundings::lips(const Obstacle& obstacle, const Moment& at) {
  constexpr std::size_t most_lips = 6;
  Pair& pair = pairs_[obstacle.pair];
  std::vector<Obstacle> sides;
  // A rounded body rolls over a lip by itself.
  if (setup_.slop <= 4 * skin_ || !pair.convex.is_sharp()) return sides;
  for (const GapPlane& plane : pair.convex.separating_axes()) {
    const Obstacle side = obstacle_of(pair, plane, at);
    const auto is_same = [&side](const Obstacle& known) {
      return dot(known.normal, side.normal) > 1 - 0x1p-20;
    };
    if (side.gap < 0 && side.gap >= -setup_.slop && std::abs(dot(side.normal, obstacle.normal)) < 0.9 &&
        sides.size() < most_lips && std::ranges::none_of(sides, is_same))
      sides.push_back(side);
  }
  return sides;
}

// It comes back from beyond the piece until it meets it.
double Surroundings::exit_distance(const Obstacle& obstacle, const Moment& at, const Vec3& direction) {
  Pair& pair = pairs_[obstacle.pair];
  if (pair.convex.obstacle().kind == Piece::Kind::half_space) {
    const double rate = dot(obstacle.normal, direction);
    return rate > 0x1p-10 ? -obstacle.gap / rate : infinity;
  }
  const double beyond = 2 * taxicab(pair.convex.contact_box().half()) +
                        taxicab(pair.offset(at) - pair.convex.contact_box().centre());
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
