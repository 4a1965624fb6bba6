#include "testing/generators/engine_support.hpp"

#include "numeric/dyadic.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace osculate {
namespace {

bool is_float(double x) { return std::abs(x) <= FLT_MAX && static_cast<float>(x) == x; }
bool is_float(Vec2 v) { return is_float(v.x) && is_float(v.y); }
bool is_float(Vec3 v) { return is_float(v.x) && is_float(v.y) && is_float(v.z); }

template <class... Values>
bool are_floats(const Values&... values) {
  return (is_float(values) && ...);
}

// What differs between the plane and space. The quaternions of generated cases are small whole numbers.
bool is_unbounded(const Part& part) { return part.half_plane; }
bool is_unbounded(const space::Part& part) { return part.half_space.has_value(); }
bool counts_as_concave(const Part& part) { return !detail::is_convex_ring(part.vertices); }
bool counts_as_concave(const space::Part& part) { return !part.triangles.empty(); }
bool has_float_plane(const Part& /*part*/) { return true; }
bool has_float_plane(const space::Part& part) {
  return !part.half_space || are_floats(part.half_space->normal, part.half_space->offset);
}
bool has_float_angle(const Motion& m) { return is_float(m.angle); }
bool has_float_angle(const space::Motion& /*m*/) { return true; }
double rate_of(double spin) { return std::abs(spin); }
double rate_of(Vec3 spin) { return std::sqrt(dot(spin, spin)); }

bool supports_kind(const EngineSupport& support, ShapeKind kind) {
  return support.shapes.empty() || std::ranges::count(support.shapes, kind) > 0;
}

template <class AnyPart>
bool supports_part(const EngineSupport& support, const AnyPart& part) {
  using enum ShapeKind;
  const auto fits = [](auto vertex) { return is_float(vertex); };
  if (support.floats &&
      !(is_float(part.radius) && has_float_plane(part) && std::ranges::all_of(part.vertices, fits)))
    return false;
  const bool is_rounded = part.radius > 0;
  if (is_unbounded(part)) return supports_kind(support, half_plane);
  if (part.vertices.size() == 1) return supports_kind(support, is_rounded ? circle : point);
  if (part.vertices.size() == 2) return supports_kind(support, is_rounded ? capsule : segment);
  return part.vertices.size() <= support.most_vertices &&
         supports_kind(support, is_rounded ? rounded_polygon : polygon) &&
         (supports_kind(support, concave) || !counts_as_concave(part));
}

template <class AnyBody>
bool supports_body(const EngineSupport& support, const AnyBody& body, Interval window) {
  const auto& m = body.motion;
  const bool has_floats =
      has_float_angle(m) && are_floats(m.position, m.velocity, m.acceleration, m.angular_velocity, m.centre);
  const double rate = rate_of(m.angular_velocity);
  return (support.spin || rate == 0) &&
         (support.acceleration || m.acceleration == decltype(m.acceleration)()) &&
         (!support.floats || has_floats) && rate * (window.hi - window.lo) <= support.largest_turn &&
         (body.shape.parts().size() == 1 || supports_kind(support, ShapeKind::compound)) &&
         std::ranges::all_of(body.shape.parts(),
                             [&](const auto& part) { return supports_part(support, part); });
}

template <class AnyQuery>
bool supports_query(const EngineSupport& support, const AnyQuery& query) {
  const Settings& settings = query.settings;
  return (!support.floats || are_floats(settings.window.lo, settings.window.hi, settings.separation)) &&
         (support.separation || settings.separation == 0) &&
         supports_body(support, query.a, settings.window) && supports_body(support, query.b, settings.window);
}

}  // namespace

bool detail::is_convex_ring(std::span<const Vec2> ring) {
  std::array<bool, 3> has_turn{};
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 a = ring[i];
    const Vec2 b = ring[(i + 1) % ring.size()];
    const Vec2 c = ring[(i + 2) % ring.size()];
    const Dyadic turn = (Dyadic(b.x) - a.x) * (Dyadic(c.y) - a.y) - (Dyadic(b.y) - a.y) * (Dyadic(c.x) - a.x);
    has_turn[turn.sign() + 1] = true;
  }
  return !has_turn[0] || !has_turn[2];
}

bool detail::is_supported(const Query& query, const EngineSupport& support) {
  return supports_query(support, query);
}
bool detail::is_supported(const space::Query& query, const EngineSupport& support) {
  return supports_query(support, query);
}

std::string_view name(ShapeKind kind) noexcept {
  constexpr std::array names{"point",           "circle",  "segment",    "capsule", "polygon",
                             "rounded-polygon", "concave", "half-plane", "compound"};
  const auto i = static_cast<std::size_t>(kind);
  return i < names.size() ? names[i] : "";
}

}  // namespace osculate
