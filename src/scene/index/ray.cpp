#include "scene/index/ray.hpp"

#include <boost/container/small_vector.hpp>

namespace osculate::detail::scene {
namespace {

/// A ray in a shape's frame.
struct LocalRay {
  Vec3 from;
  Vec3 move;
  /// Twice the error of any height above a facet, or distance from an edge, that is computed here.
  double margin;
};

struct Meeting {
  enum class Kind : std::uint8_t { clear, plain, doubtful };

  Kind kind = Kind::clear;
  Interval fraction{};  ///< If it is doubtful, the ray is clear before `fraction.lo`.
  std::uint32_t facet = 0;
};

Meeting doubt_from(double fraction) { return {Meeting::Kind::doubtful, {std::max(fraction, 0.0), 1}}; }

/// Where a height that changes linearly is within the margin of 0. It is `plain` if that is strictly inside
/// the ray.
Meeting crossing(double height, double rate, double margin) {
  if (std::min(height, height + rate) > margin || std::max(height, height + rate) < -margin) return {};
  if (std::abs(height) <= margin) return doubt_from(0);
  const Interval fraction{(std::abs(height) - margin) / std::abs(rate),
                          (std::abs(height) + margin) / std::abs(rate)};
  return {fraction.hi < 1 ? Meeting::Kind::plain : Meeting::Kind::doubtful, fraction, height > 0 ? 0U : 1U};
}

/// Clips the ray by the piece's facets, each moved out by the radius and the margin.
Meeting meet_convex(const LocalRay& ray, const Piece& piece, std::span<const Facet> facets) {
  const double outset = piece.radius + ray.margin;
  double enter = 0;
  double leave = 1;
  std::uint32_t last_entered = 0;
  for (std::uint32_t i = 0; i < facets.size(); ++i) {
    const double height = facets[i].height_of(ray.from) - outset;
    const double rate = dot(facets[i].normal, ray.move);
    if (height > 0 && height + rate > 0) return {};
    if (height > 0 && height / -rate > enter) std::tie(enter, last_entered) = std::pair(height / -rate, i);
    if (height <= 0 && height + rate > 0) leave = std::min(leave, -height / rate);
  }
  if (enter > leave) return {};
  if (enter == 0 || piece.radius > 0 || !piece.has_interior()) return doubt_from(enter);

  const Facet& entered = facets[last_entered];
  const Meeting meeting = crossing(entered.height_of(ray.from), dot(entered.normal, ray.move), ray.margin);
  if (meeting.kind != Meeting::Kind::plain || !entered.is_named) return doubt_from(enter);
  const Vec3 early = ray.from + meeting.fraction.lo * ray.move;
  const Vec3 late = ray.from + meeting.fraction.hi * ray.move;
  for (const Facet& facet : facets) {
    if (&facet != &entered && std::max(facet.height_of(early), facet.height_of(late)) >= -ray.margin)
      return doubt_from(enter);
  }
  return {Meeting::Kind::plain, meeting.fraction, last_entered};
}

/// The ray's line passes through a flat piece if it has all the piece's sides on the same hand.
class SideCount {
 public:
  void add(double side, double margin) {
    left_ += side > margin ? 1 : 0;
    right_ += side < -margin ? 1 : 0;
  }
  [[nodiscard]] bool misses() const { return left_ > 0 && right_ > 0; }
  /// The meeting with the piece, given that with its plane.
  [[nodiscard]] Meeting within(Meeting plane, int sides) const {
    if (plane.kind == Meeting::Kind::plain && left_ + right_ < sides) plane.kind = Meeting::Kind::doubtful;
    return plane;
  }

 private:
  int left_ = 0;
  int right_ = 0;
};

Meeting meet_segment(const LocalRay& ray, std::span<const Vec3> ends, const Facet& facet) {
  SideCount sides;
  sides.add(cross(ray.move, ends[0] - ray.from).z, ray.margin * taxicab(ray.move) + underflow_pad);
  sides.add(cross(ends[1] - ray.from, ray.move).z, ray.margin * taxicab(ray.move) + underflow_pad);
  if (sides.misses()) return {};
  Meeting plane = crossing(facet.height_of(ray.from), dot(facet.normal, ray.move), ray.margin);
  if (plane.kind == Meeting::Kind::plain && !facet.is_named) plane.kind = Meeting::Kind::doubtful;
  return sides.within(plane, 2);
}

Meeting meet_triangle(const LocalRay& ray, std::span<const Vec3> corners) {
  const std::array edges{corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
  const std::array lengths{taxicab(edges[0]), taxicab(edges[1]), taxicab(edges[2])};
  SideCount sides;
  for (std::size_t i = 0; i < 3; ++i) {
    sides.add(dot(corners[i] - ray.from, cross(edges[i], ray.move)),
              ray.margin * lengths[i] * taxicab(ray.move) + underflow_pad);
  }
  if (sides.misses()) return {};
  const Vec3 area = cross(edges[0], edges[1]);
  return sides.within(crossing(dot(area, ray.from - corners[0]), dot(area, ray.move),
                               ray.margin * lengths[0] * lengths[1] + underflow_pad),
                      3);
}

Meeting meet(const LocalRay& ray, const PieceSet& shape, const Piece& piece) {
  const std::span<const Facet> facets = piece.facets.of(shape.facets);
  if (piece.radius == 0 && piece.kind == Piece::Kind::triangle)
    return meet_triangle(ray, piece.vertices.of(shape.vertices));
  if (piece.radius == 0 && piece.kind == Piece::Kind::sheet && shape.axes == 2)
    return meet_segment(ray, piece.vertices.of(shape.vertices), facets[0]);
  return meet_convex(ray, piece, facets);
}

/// The error covers the pose and the facets. The sums of products here add less than 16u of the ray's size.
LocalRay local_ray(const SweptBox& ray, double error) {
  return {ray.from, ray.move, 2 * (error + 16 * roundoff * ray.size())};
}

/// The containment by the parity of one ray's crossings with each mesh.
Containment parity_along(const PieceSet& shape, const SweptBox& ray, double error) {
  const LocalRay local = local_ray(ray, error);
  boost::container::small_vector<std::uint32_t, 4> odd_parts;
  double limit = 1;
  shape.sweep({ray.from, ray.move, all_axes(local.margin)}, limit, [&](std::uint32_t index, double /*from*/) {
    const Piece& piece = shape.pieces[index];
    if (!piece.bounds_a_solid) return;
    const Meeting::Kind kind = meet_triangle(local, piece.vertices.of(shape.vertices)).kind;
    if (kind == Meeting::Kind::doubtful) limit = -1;
    if (kind != Meeting::Kind::plain) return;
    if (const auto known = std::find(odd_parts.begin(), odd_parts.end(), piece.part);
        known != odd_parts.end()) {
      odd_parts.erase(known);
    } else {
      odd_parts.push_back(piece.part);
    }
  });
  return limit < 0 ? Containment::unknown : odd_parts.empty() ? Containment::outside : Containment::inside;
}

}  // namespace

void RayFindings::add_doubt(double fraction) {
  other = std::min(other, fraction);
  limit = std::min(limit, fraction);
}

void RayFindings::add_hit(const Hit& hit) {
  const bool is_first = hit.fraction.lo < first.fraction.lo;
  add_doubt(is_first ? first.fraction.lo : hit.fraction.lo);
  if (is_first) first = hit;
  limit = std::min(limit, first.fraction.hi);
}

void trace_ray(const SweptBox& ray, std::uint32_t body, const PieceSet& shape, const Frame& frame,
               double error, RayFindings& findings) {
  const LocalRay local =
      local_ray({frame.to_body(ray.from), frame.turned_back(ray.move), {}}, error + frame.error_of(ray));
  if (shape.has_solid_mesh && in_solid_mesh(shape, local.from, local.margin) != Containment::outside)
    return findings.add_doubt(0);
  shape.sweep({local.from, local.move, all_axes(local.margin)}, findings.limit,
              [&](std::uint32_t piece, double arrival) {
                const Meeting meeting = meet(local, shape, shape.pieces[piece]);
                if (meeting.kind == Meeting::Kind::plain)
                  findings.add_hit({meeting.fraction, body, piece, meeting.facet});
                if (meeting.kind == Meeting::Kind::doubtful)
                  findings.add_doubt(std::max(arrival, meeting.fraction.lo));
              });
}

Containment in_solid_mesh(const PieceSet& shape, Vec3 point, double error) {
  if (!shape.core_box.grown(2 * error).contains({point, point})) return Containment::outside;
  // Levels are wide and low, so the first rays leave through the nearest side of the box. They lean by odd
  // amounts, since edges tend to run along the axes.
  const Vec3 half = shape.core_box.half();
  const Vec3 offset = point - shape.core_box.centre();
  const Vec3 room = half - absolute(offset);
  const Vec3 out = room.z <= std::min(room.x, room.y) ? Vec3{0, 0, std::copysign(1.0, offset.z)}
                   : room.y <= room.x                 ? Vec3{0, std::copysign(1.0, offset.y), 0}
                                                      : Vec3{std::copysign(1.0, offset.x), 0, 0};
  for (const Vec3 lean : {Vec3{0.031, 0.047, 0.019}, Vec3{-0.23, 0.11, -0.37}, Vec3{0.41, -0.29, 0.17}}) {
    const Containment found =
        parity_along(shape, {point, (8 * taxicab(half) + 16 * error) * (out + lean), {}}, error);
    if (found != Containment::unknown) return found;
  }
  return Containment::unknown;
}

}  // namespace osculate::detail::scene
