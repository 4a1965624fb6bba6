#include "scene/slide/convex_pair.hpp"

#include "ccd/rigid3d/gap/nearest_point.hpp"

#include <boost/container/small_vector.hpp>

namespace osculate::detail::scene {
namespace {

template <class Value, class Map>
std::span<const Value> mapped_copy(std::span<const Value> values, std::pmr::memory_resource& memory,
                                   Map map) {
  Value* const copy = std::pmr::polymorphic_allocator<Value>(&memory).allocate(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) std::construct_at(copy + i, map(values[i]));
  return {copy, values.size()};
}

double highest_along(const Vec3& direction, std::span<const Vec3> vertices) {
  double highest = -infinity;
  for (const Vec3 vertex : vertices) highest = std::max(highest, dot(direction, vertex));
  return highest;
}

using Directions = boost::container::small_vector<Vec3, 16>;

Directions edges_of(const Convex& piece) {
  if (piece.kind != Piece::Kind::triangle) return {piece.edges.begin(), piece.edges.end()};
  const std::span<const Vec3> corners = piece.vertices;
  return {unit(corners[1] - corners[0]), unit(corners[2] - corners[1]), unit(corners[0] - corners[2])};
}

}  // namespace

Convex::Convex(const PieceSet& shape, const Piece& piece, const Frame& frame,
               std::pmr::memory_resource& memory)
    : vertices(piece.vertices.of(shape.vertices)),
      facets(piece.facets.of(shape.facets)),
      edges(piece.edges.of(shape.edges)),
      core_box(shape.core_box),
      radius(piece.radius),
      kind(piece.kind) {
  if (frame.is_turned) {
    const auto turn = [&frame](const Vec3& v) { return frame.turned(v); };
    vertices = mapped_copy(vertices, memory, turn);
    edges = mapped_copy(edges, memory, turn);
    facets = mapped_copy(facets, memory, [&turn](const Facet& f) { return Facet{turn(f.normal), f.offset}; });
  }
  if (kind == Piece::Kind::triangle) {
    // A sliver's normal is rough, so its facets are placed to hold all its corners.
    std::array<Facet, 2> room;
    facets = mapped_copy(shape.facets_of(piece, room), memory, [&](const Facet& f) {
      return Facet{frame.turned(f.normal), highest_along(frame.turned(f.normal), vertices)};
    });
  }
  if (shape.pieces.size() == 1 && !frame.is_turned) return;
  core_box = {};
  for (const Vec3 vertex : vertices) core_box = core_box.with(vertex);
}

bool Convex::contains(const Vec3& point, double tolerance) const {
  if (kind == Piece::Kind::solid)
    return std::ranges::all_of(facets,
                               [&](const Facet& facet) { return facet.height_of(point) <= tolerance; });
  const auto is_left_of = [&](std::size_t from, std::size_t to) {
    return dot(cross(vertices[to] - vertices[from], point - vertices[from]), facets[0].normal) >= 0;
  };
  return !facets.empty() && std::abs(facets[0].height_of(point)) <= tolerance && is_left_of(0, 1) &&
         is_left_of(1, 2) && is_left_of(2, 0);
}

Vec3 Convex::support(const Vec3& direction) const {
  std::size_t best = 0;
  double highest = -infinity;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const double height = dot(direction, vertices[i]);
    best = height > highest ? i : best;
    highest = std::max(highest, height);
  }
  return vertices[best];
}

ConvexPair::ConvexPair(const Convex& mover, const Convex& obstacle, int axes, double thickening,
                       double accuracy, std::pmr::memory_resource& memory)
    : mover_(&mover),
      obstacle_(&obstacle),
      axes_(axes),
      radius_(mover.radius + obstacle.radius + thickening),
      accuracy_(accuracy),
      contact_box_(contact_box(mover, obstacle, thickening)),
      separating_axes_(&memory) {
  if (obstacle.kind != Piece::Kind::half_space) return;
  const Facet& boundary = obstacle.facets[0];
  plane_ = {boundary.normal, -highest_along(-boundary.normal, mover.vertices) - boundary.offset - radius_};
}

GapPlane ConvexPair::plane_along(const Vec3& normal) const {
  return {normal,
          -highest_along(-normal, mover_->vertices) - highest_along(normal, obstacle_->vertices) - radius_};
}

double ConvexPair::size_at(const Vec3& offset) const {
  return taxicab(offset - contact_box_.centre()) + taxicab(contact_box_.half());
}

double ConvexPair::try_nearest_points(const Vec3& probe, const Vec3& offset) {
  const double size = size_at(probe);
  const auto lowest = [&, scale = 1 / size](const Vec3& direction) {
    return scale * (probe - obstacle_->support(direction) + mover_->support(-direction));
  };
  const rigid3d::NearestPoint nearest = rigid3d::nearest_point(
      std::cref(lowest), plane_.constant == -infinity ? probe - contact_box_.centre() : plane_.normal);
  // Cores that overlap in the plane are nearest along z, which is no way out.
  const bool leaves_the_plane = axes_ == 2 && nearest.direction.z != 0;
  if (const GapPlane found = plane_along(leaves_the_plane ? plane_.normal : nearest.direction);
      found.at(offset) >= plane_.at(offset) - accuracy_ / 4)
    plane_ = found;
  return nearest.distance * size;
}

void ConvexPair::add_both_ways(const Vec3& direction) {
  if (direction == Vec3{}) return;
  const Vec3 normal = unit(direction);
  separating_axes_.push_back(plane_along(normal));
  separating_axes_.push_back(plane_along(-normal));
}

void ConvexPair::add_facets(const Convex& of, const Convex& other, double side) {
  // Two huge pieces are left to `descend`, which starts from the obstacle's best face.
  if (of.facets.size() * other.vertices.size() > std::size_t{1} << 22U) return;
  for (const Facet& facet : of.facets) {
    separating_axes_.push_back(
        {side * facet.normal, -highest_along(-facet.normal, other.vertices) - facet.offset - radius_});
  }
}

// These are the normals of the cores' Minkowski difference. If that may be flat, they are the normals of its
// sum with an infinitely small cube, so that they enclose it all the same.
std::span<const GapPlane> ConvexPair::separating_axes() {
  if (!separating_axes_.empty() || obstacle_->kind == Piece::Kind::half_space) return separating_axes_;
  separating_axes_.reserve(axes_ == 2 ? 8 : 32);
  add_facets(*obstacle_, *mover_, 1);
  add_facets(*mover_, *obstacle_, -1);
  if (!has_all_axes()) return separating_axes_;
  Directions own = edges_of(*mover_);
  Directions others = edges_of(*obstacle_);
  if (mover_->kind != Piece::Kind::solid && obstacle_->kind != Piece::Kind::solid) {
    if (axes_ == 3) own.insert(own.end(), {{1, 0, 0}, {0, 1, 0}});
    own.push_back({0, 0, 1});
    others.insert(others.end(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  }
  for (const Vec3 edge : own) {
    for (const Vec3 other : others) add_both_ways(cross(edge, other));
  }
  return separating_axes_;
}

// Cores that overlap have no nearest points. Those of the cores when they are just drawn apart along the best
// normal so far give a normal that is at least as good.
void ConvexPair::descend(const Vec3& offset) {
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds; ++round) {
    const double gap = plane_.at(offset);
    const double lift = std::max(0.0, -(gap + radius_)) + 0x1p-20 * size_at(offset);
    try_nearest_points(offset + lift * plane_.normal, offset);
    if (plane_.at(offset) <= gap + accuracy_) return;
  }
}

std::optional<Vec3> ConvexPair::point_over_obstacle(const Vec3& offset, const Vec3& normal) const {
  const Convex& below = *obstacle_;
  if (below.kind != Piece::Kind::solid && below.kind != Piece::Kind::triangle) return std::nullopt;
  const double top = highest_along(normal, below.vertices);
  const double bottom = -highest_along(-normal, mover_->vertices);
  for (const Vec3 vertex : mover_->vertices) {
    if (dot(normal, vertex) > bottom + accuracy_) continue;
    const Vec3 foot = offset + vertex - (dot(normal, offset + vertex) - top) * normal;
    if (below.contains(foot, accuracy_)) return foot;
  }
  return std::nullopt;
}

const Facet* ConvexPair::try_best_face(const Vec3& offset) {
  // The mover's box stands for it in choosing the face.
  const Vec3 middle = offset + mover_->core_box.centre();
  const Vec3 half = mover_->core_box.half();
  const Facet* face = nullptr;
  double highest = -infinity;
  for (const Facet& facet : obstacle_->facets) {
    const double height = facet.height_of(middle) - dot(absolute(facet.normal), half);
    face = height > highest ? &facet : face;
    highest = std::max(highest, height);
  }
  if (face == nullptr) return nullptr;
  const GapPlane best{face->normal, -highest_along(-face->normal, mover_->vertices) - face->offset - radius_};
  if (best.at(offset) < plane_.at(offset) - accuracy_ / 4) return nullptr;
  plane_ = best;
  return face;
}

bool ConvexPair::is_best_plane(const Facet& face, const Vec3& offset) const {
  // Once the cores overlap, a plane at the side may be better, unless the point is further from every side.
  const std::optional<Vec3> foot = point_over_obstacle(offset, face.normal);
  const double depth = -(plane_.at(offset) + radius_);
  const auto is_further = [&](const Facet& side) {
    return &side == &face || side.height_of(*foot - depth * face.normal) < -depth;
  };
  return foot && (depth < 0 || (obstacle_->kind == Piece::Kind::solid &&
                                std::ranges::all_of(obstacle_->facets, is_further)));
}

template <class IsEnough>
bool ConvexPair::refine_unless(const Vec3& offset, IsEnough is_enough) {
  // A rounded surface does not bend within a few times the accuracy.
  const double still = is_sharp() ? 0 : 1024 * accuracy_;
  if (obstacle_->kind == Piece::Kind::half_space || taxicab(offset - refined_at_) <= still) return true;
  refined_at_ = all_axes(infinity);
  const Facet* const face = try_best_face(offset);
  if (is_enough(plane_)) return false;
  if (face == nullptr || !is_best_plane(*face, offset)) search_all_directions(offset);
  refined_at_ = offset;
  return true;
}

double ConvexPair::prove_gap(const Vec3& offset, double enough) {
  refine_unless(offset, [&](const GapPlane& face) { return face.at(offset) >= enough; });
  return plane_.at(offset);
}

std::size_t ConvexPair::cost_of_all_axes() const {
  return (mover_->edges.size() + 3) * (obstacle_->edges.size() + 3) *
         (mover_->vertices.size() + obstacle_->vertices.size());
}

// The nearest points give a poor direction when the cores nearly touch, so those use separating axes.
void ConvexPair::search_all_directions(const Vec3& offset) {
  const bool tries_nearest_points = !is_sharp() || cost_of_all_axes() > 1024;
  if (tries_nearest_points) {
    const double distance = try_nearest_points(offset, offset);
    if (distance - radius_ - plane_.at(offset) <= accuracy_ && distance > 0x1p10 * accuracy_) return;
  }
  // Of axes that are equally good but for rounding it keeps the first, so a face wins over two edges.
  double best = tries_nearest_points ? plane_.at(offset) - accuracy_ / 2 : -infinity;
  for (const GapPlane& axis : separating_axes()) {
    if (const double gap = axis.at(offset); gap > best + accuracy_ / 4)
      std::tie(best, plane_) = std::tie(gap, axis);
  }
  if (!has_all_axes()) descend(offset);
}

// This is conservative advancement. The gap is a convex function of the fraction, and each plane is a tangent
// below it, so it is also Newton's method.
std::optional<double> ConvexPair::first_fall(const Vec3& offset, const Vec3& move, double level, double limit,
                                             double excused) {
  constexpr int most_rounds = 64;
  double fraction = 0;
  bool is_best_here = false;
  for (int round = 0; round < most_rounds; ++round) {
    const double gap = plane_.at(offset + fraction * move);
    const double rate = dot(plane_.normal, move);
    if (is_best_here && rate >= 0 && gap >= excused) return std::nullopt;
    if (gap >= level && gap + (limit - fraction) * rate >= level) return std::nullopt;
    if (gap > level + accuracy_) {
      fraction += (level - gap) / rate;
    } else if (is_best_here) {
      break;
    }
    // Any face that proves the rest of the move will do, so the search for a better plane can wait.
    is_best_here = refine_unless(offset + fraction * move, [&](const GapPlane& face) {
      return std::min(face.at(offset + fraction * move), face.at(offset + limit * move)) >= level;
    });
  }
  return fraction;
}

Vec3 ConvexPair::contact_point(const Vec3& offset, const Vec3& normal) const {
  const Vec3 lowest = mover_->support(-normal);
  const auto is_level = [&](const Vec3& vertex) {
    return dot(normal, vertex - lowest) <= 0x1p10 * accuracy_;
  };
  if (obstacle_->kind == Piece::Kind::half_space || std::ranges::count_if(mover_->vertices, is_level) == 1)
    return offset + lowest - (radius_ - obstacle_->radius) * normal;

  if (const std::optional<Vec3> foot = point_over_obstacle(offset, normal))
    return *foot + obstacle_->radius * normal;

  const double size = size_at(offset);
  const Vec3 probe = offset + 0x1p-20 * size * normal;
  boost::container::small_vector<Vec3, 8> supports;
  const auto lowest_difference = [&](const Vec3& direction) {
    supports.push_back(obstacle_->support(direction));
    return (1 / size) * (probe - supports.back() + mover_->support(-direction));
  };
  const rigid3d::NearestPoint nearest = rigid3d::nearest_point(std::cref(lowest_difference), normal);
  Vec3 point = obstacle_->radius * normal;
  for (std::size_t i = 0; i < nearest.calls.size(); ++i)
    point = point + nearest.weights[i] * supports[static_cast<std::size_t>(nearest.calls[i])];
  return point;
}

}  // namespace osculate::detail::scene
