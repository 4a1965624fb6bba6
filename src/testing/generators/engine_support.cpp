#include "testing/generators/engine_support.hpp"

#include "numeric/dyadic.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace osculate {
namespace {

bool is_convex_ring(std::span<const Vec2> ring) {
  using detail::Dyadic;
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

bool is_float(double x) { return std::abs(x) <= FLT_MAX && static_cast<float>(x) == x; }
bool is_float_pair(Vec2 v) { return is_float(v.x) && is_float(v.y); }

bool supports_kind(const EngineSupport& support, ShapeKind kind) {
  return support.shapes.empty() || std::ranges::count(support.shapes, kind) > 0;
}

bool supports_part(const EngineSupport& support, const Part& part) {
  using enum ShapeKind;
  if (support.floats && !(is_float(part.radius) && std::ranges::all_of(part.vertices, is_float_pair)))
    return false;
  const bool is_rounded = part.radius > 0;
  if (part.half_plane) return supports_kind(support, half_plane);
  if (part.vertices.size() == 1) return supports_kind(support, is_rounded ? circle : point);
  if (part.vertices.size() == 2) return supports_kind(support, is_rounded ? capsule : segment);
  return part.vertices.size() <= support.most_vertices &&
         supports_kind(support, is_rounded ? rounded_polygon : polygon) &&
         (supports_kind(support, concave) || is_convex_ring(part.vertices));
}

bool supports_body(const EngineSupport& support, const Body& body, Interval window) {
  const Motion& m = body.motion;
  const bool has_floats =
      is_float(m.angle) && is_float(m.angular_velocity) &&
      std::ranges::all_of(std::array{m.position, m.velocity, m.acceleration, m.centre}, is_float_pair);
  return (support.spin || m.angular_velocity == 0) && (support.acceleration || m.acceleration == Vec2{}) &&
         (!support.floats || has_floats) &&
         std::abs(m.angular_velocity) * (window.hi - window.lo) <= support.largest_turn &&
         (body.shape.parts().size() == 1 || supports_kind(support, ShapeKind::compound)) &&
         std::ranges::all_of(body.shape.parts(),
                             [&](const Part& part) { return supports_part(support, part); });
}

}  // namespace

bool detail::is_supported(const Query& query, const EngineSupport& support) {
  const Settings& settings = query.settings;
  const bool has_floats =
      is_float(settings.window.lo) && is_float(settings.window.hi) && is_float(settings.separation);
  return (!support.floats || has_floats) && (support.separation || settings.separation == 0) &&
         supports_body(support, query.a, settings.window) && supports_body(support, query.b, settings.window);
}

std::string_view name(ShapeKind kind) noexcept {
  constexpr std::array names{"point",           "circle",  "segment",    "capsule", "polygon",
                             "rounded-polygon", "concave", "half-plane", "compound"};
  const auto i = static_cast<std::size_t>(kind);
  return i < names.size() ? names[i] : "";
}

}  // namespace osculate
