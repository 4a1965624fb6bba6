// Puts bodies on a `SkewPath`, such that no other features interfere within its reach. There, b turns by at
// most 43° against a, and its point r moves by at most 1/4.
//
// A vertex on a face. The other vertices of b are within 36° of straight above r, so r stays its lowest
// point. The ground reaches 1 to each side and 1/2 down, so r stays over its top or inside it. The gap is the
// height of r.
//
// Two edges. They start 63° or more apart, so their common normal turns by at most
// asin(sin 43° / sin 63°) < 50° about each. Each body lies within 30° of straight behind its edge, so both
// edges stay extreme along that normal, and the bodies are apart while F > 0. The edge of b stays within 70°
// of x. So it meets the upright plane through a's edge within 0.74 of r, and within 0.99 of s. That point is
// on b's edge, which reaches 1 or more to each side. It is on a's edge if F = 0, and inside a if F < 0, since
// a reaches 1 to each side and 5/4 down.

#include "testing/generators/skew.hpp"

#include "testing/generators/case_transform.hpp"
#include "testing/generators/engine_support.hpp"
#include "testing/generators/extrusion.hpp"
#include "testing/generators/skew_path.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

/// The parts of a. Its top is at `touch`.
std::vector<space::Part> lower_parts(const SkewPath& path, Vec3 touch, ChoiceSequence& draw) {
  const Vec2 top{touch.x, touch.y};
  const bool is_mesh = draw.one_in(4);
  if (path.edge) {
    const double bottom = std::floor(4 * top.y) / 4 - 1.5;
    const std::array<Vec2, 3> ring{
        {top, {top.x - draw.pick({0.5, 0.25}), bottom}, {top.x + draw.pick({0.5, 0.125}), bottom}}};
    return {prism(ring, touch.z, 1, is_mesh)};
  }
  std::vector<space::Part> parts;
  for (const Part& part : ground(top, 1, 0.5, draw)) {
    parts.push_back(part.half_plane
                        ? space::Part{.half_space = space::HalfSpace{{0, 1, 0}, top.y}}
                        : prism(part.vertices, touch.z, 1, is_mesh && is_convex_ring(part.vertices)));
  }
  return parts;
}

/// The part of b, which stands on r.
space::Part upper_part(const SkewPath& path, ChoiceSequence& draw) {
  const double right = draw.pick({0.5, 0.25});
  const double left = -draw.pick({0.5, 0.125});
  space::Part part;
  if (path.edge) {
    const Vec3 across{-path.edge->z, 0, 1};
    part.vertices = {-*path.edge, *path.edge, Vec3{0, 1, 0} + right * across, Vec3{0, 1, 0} + left * across};
    part.vertices.resize(draw.pick({4U, 4U, 4U, 3U, 2U}));
  } else {
    part.vertices = {{0, 0, 0}, {right, 1, 0}, {left, 1, 0.5}, {left, 1, -0.25}, {0, 1.5, 0}};
    part.vertices.resize(draw.pick({4U, 4U, 4U, 5U, 3U, 2U, 1U}));
  }
  if (draw.one_in(4) && part.vertices.size() == 4)
    part.triangles = {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}};
  for (Vec3& vertex : part.vertices) vertex = vertex + path.vectors[3];
  return part;
}

/// The changes that disguise a case without altering what happens in it.
class Disguise {
 public:
  Disguise(Family family, ChoiceSequence& draw)
      : tilt_{{1.0 + draw.below(2), 1.0 * draw.within(2), 1.0 * draw.within(2), 1.0 * draw.within(2)}},
        is_swapped_(draw.one_in(2)),
        is_relabelled_(draw.one_in(2)) {
    for (Vec3& v : common_) {
      if (draw.one_in(3)) v = {draw.within(8) / 4.0, draw.within(8) / 4.0, draw.within(8) / 4.0};
    }
    if (family == Family::extreme_scale) {
      const bool only_lengths = !draw.one_in(2);
      length_scale_ = !only_lengths    ? draw.within(200)
                      : draw.one_in(2) ? 20 + draw.below(280)
                                       : -20 - draw.below(1000);
      time_scale_ = only_lengths ? 0 : draw.within(100);
    }
  }

  /// Positions must be multiples of this.
  [[nodiscard]] double scale() const { return tilt_.scale(); }
  /// The speed of the scenario's time. It makes the spins multiples of `scale`.
  [[nodiscard]] Dyadic rate() const { return Dyadic(scale()).scaled(-time_scale_); }
  [[nodiscard]] Dyadic length(const Dyadic& x) const { return x.scaled(length_scale_); }
  /// A window that lies within `span` of the scenario's time, since `scale` is at most 1.
  [[nodiscard]] Interval window(Interval span) const {
    return {std::ldexp(span.lo, time_scale_), std::ldexp(span.hi, time_scale_)};
  }

  /// It is empty if a number would be rounded.
  [[nodiscard]] std::optional<space::Query> query(const SkewPath& path, std::vector<space::Part> lower,
                                                  space::Part upper, Settings settings) {
    for (space::Part& part : lower) resize(part);
    resize(upper);
    space::Query result{{{}, motion({}, path.alpha)}, {{}, motion(path.vectors, path.beta)}, settings};
    result.settings.separation = exact_.number(length(settings.separation));
    if (!exact_.are_exact()) return std::nullopt;
    if (is_relabelled_) {
      // The quaternion (1, 1, 1, 1) takes x to y, y to z and z to x.
      const auto [w, x, y, z] = tilt_.orientation;
      result.b.motion.orientation = {w - x - y - z, w + x + y - z, w - x + y + z, w + x - y + z};
      for (Vec3& v : upper.vertices) v = {v.y, v.z, v.x};
    }
    result.a.shape = space::Shape(std::move(lower));
    result.b.shape = space::Shape({std::move(upper)});
    if (is_swapped_) std::swap(result.a, result.b);
    return result;
  }

 private:
  void resize(space::Part& part) {
    const auto resized = [this](double x) { return exact_.number(length(x)); };
    for (Vec3& v : part.vertices) v = {resized(v.x), resized(v.y), resized(v.z)};
    part.radius = resized(part.radius);
    if (part.half_space) part.half_space->offset = resized(part.half_space->offset);
  }

  space::Motion motion(const std::array<Vec3, 4>& path, Vec3 spin) {
    const auto tilted = [this](Vec3 v, const Dyadic& factor) {
      return exact_.tilted(tilt_, factor * rigid3d::exact(v));
    };
    return {tilted(path[0] + scale() * common_[0], length(1)), tilted(path[1] + common_[1], length(rate())),
            tilted(path[2], length(rate() * rate())), tilt_.orientation, tilted(spin, rate())};
  }

  Tilt tilt_;
  bool is_swapped_;
  bool is_relabelled_;            ///< The axes of b's frame are renamed, so that the orientations differ.
  std::array<Vec3, 2> common_{};  ///< A position and a velocity, added to both bodies.
  int length_scale_ = 0;          ///< An exponent of two, as is the next.
  int time_scale_ = 0;
  ExactDoubles exact_;
};

}  // namespace

// The path's coordinates are multiples of 2^-40, so their sums with the short fractions here are exact. The
// exception is the height of a's top, which `Offset` moves. That is a coordinate in a's own frame, so the
// tilt does not round it.
std::optional<space::Case> skew_case(const DrawnKind& kind, ChoiceSequence& draw) {
  Disguise disguise(kind.family, draw);
  const std::optional<SkewTangency> tangency = draw_skew_tangency(kind.order, disguise.scale(), draw);
  if (!tangency) return std::nullopt;
  const SkewPath& path = tangency->path;

  // With a radius, the gap of two edges would not be linear in the path.
  Padding padding(draw);
  if (path.edge) padding.a = padding.b = padding.separation = 0;
  Vec3 touch = path.vectors[0] + path.vectors[3] - Vec3{0, padding.total(), 0};
  const Offset offset = kind.base == Family::tangent ? Offset(0) : Offset(kind.distance, true);
  Scenario scenario;
  scenario.valid_times = {-path.reach, path.reach};
  scenario.distance =
      offset.move(touch.y, -1, draw, std::min(-6, std::ilogb(tangency->rise.estimate(path.reach / 2))));
  tangency->rise.add_events(scenario);

  std::vector<space::Part> lower = lower_parts(path, touch, draw);
  space::Part upper = upper_part(path, draw);
  for (space::Part& part : lower) part.radius = padding.a;
  upper.radius = padding.b;
  const Interval window = disguise.window(draw_span(scenario, draw));
  const Case answers = answers_of(scenario, kind.family, window, disguise.rate(), draw);
  std::optional<space::Query> query =
      disguise.query(path, std::move(lower), std::move(upper),
                     {.window = answers.query.settings.window, .separation = padding.separation});
  if (!query) return std::nullopt;
  return space::Case{std::move(*query),
                     answers.contact,
                     answers.penetration,
                     answers.events,
                     kind.family,
                     kind.order,
                     0,
                     disguise.length(scenario.distance).nearest(),
                     nullptr};
}

}  // namespace osculate::detail
