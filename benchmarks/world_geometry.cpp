#include "world_geometry.hpp"

#include <algorithm>
#include <numbers>

namespace osculate::plain {
namespace {

Vec2 unit(Vec2 v) { return (1 / norm(v)) * v; }

Piece boxed(std::vector<Vec2> vertices, double radius) {
  Piece piece{std::move(vertices), radius, {HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  for (const Vec2 vertex : piece.vertices) {
    piece.lo = {std::min(piece.lo.x, vertex.x - radius), std::min(piece.lo.y, vertex.y - radius)};
    piece.hi = {std::max(piece.hi.x, vertex.x + radius), std::max(piece.hi.y, vertex.y + radius)};
  }
  return piece;
}

double distance_to_outline(std::span<const Vec2> outline, Vec2 point) {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 side = outline[(i + 1) % outline.size()] - outline[i];
    const Vec2 way = point - outline[i];
    const double along = side == Vec2{} ? 0 : std::clamp(dot(way, side) / dot(side, side), 0.0, 1.0);
    least = std::min(least, norm(way - along * side));
  }
  return least;
}

/// The largest gap along a face of `a`. The ends of a segment count as faces, and a point has none.
double separation(std::span<const Vec2> a, std::span<const Vec2> b) {
  const auto gap_along = [&](Vec2 axis, Vec2 origin) {
    double least = HUGE_VAL;
    for (const Vec2 vertex : b) least = std::min(least, dot(axis, vertex - origin));
    return least;
  };
  double widest = -HUGE_VAL;
  for (std::size_t i = 0; i < a.size() && a.size() > 1; ++i) {
    const Vec2 back = unit(a[i] - a[(i + 1) % a.size()]);
    widest = std::max(widest, gap_along(left_of(back), a[i]));
    if (a.size() == 2) widest = std::max(widest, gap_along(back, a[i]));
  }
  return widest;
}

/// The integrals of 1, p and |p|² over a region, by Green's theorem and Simpson's rule on its outline.
struct Integrals {
  void add_line(Vec2 from, Vec2 to) {
    add(from, to - from, 1.0 / 6);
    add(0.5 * (from + to), to - from, 4.0 / 6);
    add(to, to - from, 1.0 / 6);
  }

  void add_arc(Vec2 centre, double radius, double first_angle, double sweep) {
    constexpr int panels = 256;
    for (int k = 0; k <= panels && radius > 0; ++k) {
      const Vec2 arm = radius * direction(first_angle + sweep * k / panels);
      const int weight = k % panels == 0 ? 1 : 2 + 2 * (k % 2);
      add(centre + arm, left_of(arm), weight * sweep / (3 * panels));
    }
  }

  void add(Vec2 point, Vec2 tangent, double weight) {
    const double swept = weight * cross(point, tangent);
    area += swept / 2;
    first = first + swept / 3 * point;
    second += swept / 4 * dot(point, point);
  }

  double area = 0;
  Vec2 first;
  double second = 0;
};

void integrate(const Part& part, Integrals& sum) {
  const std::vector<Vec2>& corners = part.vertices;
  const std::size_t n = corners.size();
  if (n == 1) return sum.add_arc(corners[0], part.radius, 0, 2 * std::numbers::pi);
  for (std::size_t i = 0; i < n; ++i) {
    const Vec2 end = corners[(i + 1) % n];
    const Vec2 side = end - corners[i];
    const Vec2 next = corners[(i + 2) % n] - end;
    const Vec2 out = -left_of(unit(side));
    sum.add_line(corners[i] + part.radius * out, end + part.radius * out);
    sum.add_arc(end, part.radius, std::atan2(out.y, out.x),
                std::abs(std::atan2(cross(side, next), dot(side, next))));
  }
}

}  // namespace

bool is_concave(const Part& part) {
  const std::vector<Vec2>& corners = part.vertices;
  const std::size_t n = corners.size();
  for (std::size_t i = 0; i < n && n > 3; ++i) {
    if (cross(corners[(i + 1) % n] - corners[i], corners[(i + 2) % n] - corners[i]) < 0) return true;
  }
  return false;
}

std::vector<Piece> pieces_of(const Shape& shape, const world::BodyState& state) {
  std::vector<Piece> pieces;
  for (const Part& part : shape.parts()) {
    std::vector<Vec2> corners = part.vertices;
    for (Vec2& corner : corners) corner = to_world(state, corner);
    if (part.half_plane) {
      const Vec2 origin = corners[0];
      const Vec2 along = 1000 * unit(corners[1] - origin);
      corners = {origin - along, origin + along, origin + along + left_of(along),
                 origin - along + left_of(along)};
    }
    if (is_concave(part)) {
      for (std::size_t i = 0; i < corners.size(); ++i)
        pieces.push_back(boxed({corners[i], corners[(i + 1) % corners.size()]}, part.radius));
    } else {
      pieces.push_back(boxed(std::move(corners), part.radius));
    }
  }
  return pieces;
}

double gap(const Piece& a, const Piece& b) {
  const double radii = a.radius + b.radius;
  const double widest = std::max(separation(a.vertices, b.vertices), separation(b.vertices, a.vertices));
  if (widest < 0 && std::isfinite(widest)) return widest - radii;
  double least = HUGE_VAL;
  for (const Vec2 vertex : a.vertices) least = std::min(least, distance_to_outline(b.vertices, vertex));
  for (const Vec2 vertex : b.vertices) least = std::min(least, distance_to_outline(a.vertices, vertex));
  return least - radii;
}

double depth(std::span<const Piece> a, std::span<const Piece> b) {
  double deepest = 0;
  for (const Piece& p : a) {
    for (const Piece& q : b) {
      if (p.lo.x <= q.hi.x && q.lo.x <= p.hi.x && p.lo.y <= q.hi.y && q.lo.y <= p.hi.y)
        deepest = std::max(deepest, -gap(p, q));
    }
  }
  return deepest;
}

double depth_in(std::span<const Vec2> outline, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 p = outline[i] - point;
    const Vec2 q = outline[(i + 1) % outline.size()] - point;
    if ((p.y > 0) != (q.y > 0) && (cross(p, q) > 0) == (q.y > 0)) inside = !inside;
  }
  return (inside ? 1 : -1) * distance_to_outline(outline, point);
}

bool collide(const world::Scene& scene, std::size_t a, std::size_t b) {
  if (a == b || (scene.bodies[a].fixed && scene.bodies[b].fixed)) return false;
  return std::ranges::none_of(scene.joints, [&](const world::SceneJoint& joint) {
    return std::minmax(joint.a, joint.b) == std::minmax(a, b);
  });
}

world::Mass mass(const world::SceneBody& body) {
  if (body.mass) return *body.mass;
  Integrals sum;
  for (const Part& part : body.shape.parts()) integrate(part, sum);
  const Vec2 centre = (1 / sum.area) * sum.first;
  return {body.density * sum.area, body.density * (sum.second - dot(centre, sum.first)), centre};
}

double kinetic_energy(const world::Mass& mass, const world::BodyState& state) {
  const Vec2 velocity = velocity_at(state, to_world(state, mass.centre));
  return (mass.mass * dot(velocity, velocity) +
          mass.inertia * state.angular_velocity * state.angular_velocity) /
         2;
}

double potential_energy(const world::Mass& mass, const world::BodyState& state, Vec2 gravity) {
  return -mass.mass * dot(gravity, to_world(state, mass.centre));
}

}  // namespace osculate::plain
