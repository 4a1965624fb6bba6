#include "testing/generators/extrusion.hpp"

#include "numeric/dyadic.hpp"
#include "testing/generators/engine_support.hpp"

#include <array>
#include <cmath>

namespace osculate::detail {
namespace {

bool has_half_plane(const Body& body) { return std::ranges::any_of(body.shape.parts(), &Part::half_plane); }

/// A power of two above the size of the bodies, their radii and the separation.
double size_of(const Query& query) {
  double size = query.settings.separation;
  for (const Body* body : {&query.a, &query.b}) {
    for (const Part& part : body->shape.parts()) {
      size = std::max(size, part.radius);
      for (const Vec2 v : part.vertices) size = std::max({size, std::abs(v.x), std::abs(v.y)});
    }
  }
  return size == 0 ? 1 : std::ldexp(2, std::ilogb(size));
}

/// How a query is extruded, apart from its tilt. Lengths along z are in units of `size_of` the query.
struct Plan {
  bool is_a_wide = true;
  /// The wide body's polygons become closed meshes, with inner edges where the contact is.
  bool is_mesh = false;
  int drift = 0;  ///< The narrow body's speed along z, in eighths of a unit in the whole window.
  /// For each vertex of the narrow body in turn: 0 to make it an edge along z, or else where its one point
  /// is.
  std::array<int, 6> places{};
};

Plan draw_plan(const Query& query, ChoiceSequence& draw) {
  Plan plan{!draw.one_in(2), draw.one_in(4), draw.within(2)};
  if (has_half_plane(query.a) != has_half_plane(query.b)) plan.is_a_wide = has_half_plane(query.a);
  const bool is_prism = !draw.one_in(2) && !draw.one_in(2);
  for (int& place : plan.places) place = draw.pick({0, 1, 1, 2, 3});
  // Parts meet in seams, which must stay faces.
  if (is_prism || (plan.is_a_wide ? query.b : query.a).shape.parts().size() > 1) plan.places = {};
  return plan;
}

/// Builds the query in exact arithmetic, and notes whether every result is a double.
class Extruder {
 public:
  Extruder(const Query& query, const Plan& plan, const Tilt& tilt)
      : query_(query), plan_(plan), tilt_(tilt), size_(size_of(query)) {}

  std::optional<Extruded> run() {
    std::vector<space::Part> parts_a = parts_of(query_.a, plan_.is_a_wide);
    std::vector<space::Part> parts_b = parts_of(query_.b, !plan_.is_a_wide);
    space::Query result{{{}, motion_of(query_.a.motion, plan_.is_a_wide)},
                        {{}, motion_of(query_.b.motion, !plan_.is_a_wide)},
                        query_.settings};
    result.settings.separation = length(query_.settings.separation);
    if (!exact_.are_exact()) return std::nullopt;
    result.a.shape = space::Shape(std::move(parts_a));
    result.b.shape = space::Shape(std::move(parts_b));
    return Extruded{std::move(result), tilt_.scale()};
  }

 private:
  double length(const Dyadic& x) { return exact_.number(x * tilt_.scale()); }
  Vec3 vertex(Vec2 v, double z) { return {length(v.x), length(v.y), length(Dyadic(z) * size_)}; }

  Vec3 tilted(const rigid3d::ExactVector& v, const Dyadic& factor) {
    return exact_.tilted(tilt_, factor * v);
  }

  space::Motion motion_of(const Motion& m, bool is_wide) {
    const Interval window = query_.settings.window;
    const double latest = std::max({std::abs(window.lo), std::abs(window.hi), 0x1p-300});
    const Dyadic drift = Dyadic(is_wide ? 0 : plan_.drift * size_).scaled(-4 - std::ilogb(latest));
    const double scale = tilt_.scale();
    exact_.require(m.angle == 0);
    return {tilted({m.position.x, m.position.y, 0}, scale),
            tilted({m.velocity.x, m.velocity.y, drift}, scale),
            tilted({m.acceleration.x, m.acceleration.y, 0}, scale), tilt_.orientation,
            tilted({0, 0, m.angular_velocity}, 1)};
  }

  std::vector<space::Part> parts_of(const Body& body, bool is_wide) {
    std::vector<space::Part> parts;
    for (const Part& part : body.shape.parts()) {
      // A half-space reaches past the ends of any extrusion.
      const Body& other = &body == &query_.a ? query_.b : query_.a;
      exact_.require(!part.half_plane || is_wide ||
                     std::ranges::all_of(other.shape.parts(), &Part::half_plane));
      exact_.require(is_convex_ring(part.vertices));
      parts.push_back(part.half_plane ? half_space(part) : is_wide ? wide(part) : narrow(part));
      parts.back().radius = length(part.radius);
    }
    return parts;
  }

  space::Part half_space(const Part& part) {
    const Vec2 from = part.vertices[0];
    const Vec2 to = part.vertices[1];
    const int shift = -std::ilogb(size_);
    const Dyadic x = (Dyadic(to.y) - from.y).scaled(shift);
    const Dyadic y = (Dyadic(from.x) - to.x).scaled(shift);
    return {.half_space =
                space::HalfSpace{{exact_.number(x), exact_.number(y), 0}, length(x * from.x + y * from.y)}};
  }

  /// The vertices of the narrow body stay within 1/4 + 1/4 of z = 0.
  space::Part wide(const Part& part) {
    std::vector<Vec2> ring;
    ring.reserve(part.vertices.size());
    for (const Vec2 v : part.vertices) ring.push_back({length(v.x), length(v.y)});
    return prism(ring, 0, length(size_), plan_.is_mesh && ring.size() > 2);
  }

  space::Part narrow(const Part& part) {
    space::Part result;
    const std::size_t count = part.vertices.size();
    for (std::size_t i = 0; i < count; ++i) {
      // A polygon must become a solid, so its last vertex becomes an edge unless another has.
      const bool must_be_edge = count > 2 && i + 1 == count && result.vertices.size() == i;
      const int place = must_be_edge ? 0 : plan_.places[i % plan_.places.size()];
      constexpr std::array heights{-0.25, 0.0, 0.125, -0.125};
      result.vertices.push_back(vertex(part.vertices[i], heights[place]));
      if (place == 0) result.vertices.push_back(vertex(part.vertices[i], 0.25));
    }
    return result;
  }

  const Query& query_;
  const Plan& plan_;
  Tilt tilt_;
  double size_;
  ExactDoubles exact_;
};

}  // namespace

space::Part prism(std::span<const Vec2> ring, double middle, double half, bool is_mesh) {
  const auto count = static_cast<std::uint32_t>(ring.size());
  space::Part result;
  for (const double side : {-1.0, 0.0, 1.0}) {
    if (side == 0 && !is_mesh) continue;
    for (const Vec2 v : ring) result.vertices.push_back({v.x, v.y, middle + side * half});
  }
  for (std::uint32_t i = 0; i < count && is_mesh; ++i) {
    const std::uint32_t next = (i + 1) % count;
    for (const std::uint32_t layer : {0U, count}) {
      result.triangles.push_back({layer + i, layer + next, layer + count + next});
      result.triangles.push_back({layer + i, layer + count + next, layer + count + i});
      if (i > 0 && next > 0) result.triangles.push_back({2 * layer, 2 * layer + i, 2 * layer + next});
    }
  }
  return result;
}

Tilt draw_tilt(Random& random) {
  for (;;) {
    const auto whole = [&random] { return random.below(5) - 2.0; };
    const Tilt tilt{{whole(), whole(), whole(), whole()}};
    if (tilt.orientation != space::Quaternion{0, 0, 0, 0}) return tilt;
  }
}

std::optional<Extruded> extruded(const Query& query, const Tilt& tilt, ChoiceSequence& draw) {
  const bool is_tilted = draw.below(8) > 0;
  const Tilt upright{draw.pick<space::Quaternion>({{1, 0, 0, 0}, {1, 1, 0, 0}, {1, 0, -1, 0}, {1, 1, 1, 1}})};
  Plan plan = draw_plan(query, draw);
  for (int tries = is_tilted ? 0 : 1; tries < 3; ++tries) {
    if (tries == 2) plan.drift = 0;
    if (std::optional<Extruded> result = Extruder(query, plan, tries == 0 ? tilt : upright).run())
      return result;
  }
  return std::nullopt;
}

}  // namespace osculate::detail
