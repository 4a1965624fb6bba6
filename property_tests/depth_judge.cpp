#include "depth_judge.hpp"

#include <osculate/events.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

namespace osculate::oracle {
namespace {

constexpr double no_depth = std::numeric_limits<double>::infinity();
constexpr double extra_radius = 1e-9;

double perp_dot(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
Vec2 operator/(Vec2 v, double k) { return {v.x / k, v.y / k}; }
double norm_of(Vec2 v) { return std::hypot(v.x, v.y); }

std::vector<Part> parts_in_world(const Body& body) {
  std::vector<Part> parts(body.shape.parts().begin(), body.shape.parts().end());
  for (Part& part : parts) {
    for (Vec2& vertex : part.vertices) vertex = point_at(body.motion, vertex, 0);
  }
  return parts;
}

/// Calls `visit` with both ends of each edge. A point has one edge, of no length.
template <class Visit>
void for_each_edge(const Part& part, Visit visit) {
  const std::size_t count = part.vertices.size();
  for (std::size_t i = 0; i < (count == 2 ? 1 : count); ++i)
    visit(part.vertices[i], part.vertices[(i + 1) % count]);
}

/// The translations that put a vertex on an edge or on a vertex.
struct Sliding {
  Vec2 from;
  Vec2 to;
  double radius = 0;
  bool endless = false;
};

std::vector<Sliding> slidings_of(const Query& query) {
  std::vector<Sliding> all;
  for (const Part& a : parts_in_world(query.a)) {
    for (const Part& b : parts_in_world(query.b)) {
      const double radius = a.radius + b.radius + query.settings.separation;
      for (const Vec2 v : b.vertices)
        for_each_edge(a, [&](Vec2 p, Vec2 q) { all.push_back({p - v, q - v, radius, a.half_plane}); });
      for (const Vec2 v : a.vertices)
        for_each_edge(b, [&](Vec2 p, Vec2 q) { all.push_back({v - p, v - q, radius, b.half_plane}); });
    }
  }
  return all;
}

double distance_from(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 edge = to - from;
  const double share = from == to ? 0 : std::clamp(dot(point - from, edge) / dot(edge, edge), 0.0, 1.0);
  return norm_of(point - from - share * edge);
}

bool may_matter(const Sliding& sliding, double most) {
  return sliding.endless || distance_from({}, sliding.from, sliding.to) <= most + sliding.radius + 1e-6;
}

/// Three whole numbers: the line x X + y Y = w, or the point (X, Y) / w.
using Whole = std::array<long, 3>;

Whole reduced(Whole v) {
  const long divisor = std::gcd(std::gcd(v[0], v[1]), v[2]) * (v[2] < 0 ? -1 : 1);
  return {v[0] / divisor, v[1] / divisor, v[2] / divisor};
}

bool is_free_at(const Query& query, const Whole& move) {
  const auto scale = static_cast<double>(move[2]);
  const auto enlarged = [scale](const Body& body) {
    std::vector<Part> parts = parts_in_world(body);
    for (Part& part : parts) {
      for (Vec2& vertex : part.vertices) vertex = scale * vertex;
    }
    return Shape(std::move(parts));
  };
  const Motion moved{.position = {static_cast<double>(move[0]), static_cast<double>(move[1])}};
  return find_events({{enlarged(query.a)}, {enlarged(query.b), moved}, {.window = {0, 0}}}).initial !=
         State::penetrating;
}

bool is_inside_of(const Part& part, Vec2 point) {
  if (part.half_plane) return perp_dot(part.vertices[1] - part.vertices[0], point - part.vertices[0]) > 0;
  bool inside = false;
  for_each_edge(part, [&](Vec2 p, Vec2 q) {
    if ((p.y > point.y) != (q.y > point.y) && (perp_dot(q - p, point - p) > 0) == (q.y > p.y))
      inside = !inside;
  });
  return inside && part.vertices.size() > 2;
}

/// Whether a vertex or an edge of `b`, moved, is in `a` or within the distance of it.
bool reaches(const Part& a, const Part& b, Vec2 move, double distance) {
  if (b.half_plane) return false;
  bool found = std::ranges::any_of(b.vertices, [&](Vec2 v) { return is_inside_of(a, v + move); });
  for_each_edge(a, [&](Vec2 p, Vec2 q) {
    if (found) return;
    for_each_edge(b, [&](Vec2 r, Vec2 s) {
      const auto side = [&](Vec2 v) { return perp_dot(q - p, v + move - p); };
      const auto near = [&](Vec2 v) {
        return (a.half_plane ? std::abs(side(v)) / norm_of(q - p) : distance_from(v + move, p, q)) < distance;
      };
      found = found || near(r) || near(s) ||
              (side(r) * side(s) < 0 && perp_dot(s - r, p - move - r) * perp_dot(s - r, q - move - r) < 0);
    });
  });
  return found;
}

/// The line of the points p with `vector` · p = `size`, or the circle around `vector` of the radius `size`.
struct Outline {
  Vec2 vector;
  double size = 0;
};

void add_chord(const Outline& circle, Vec2 normal, double height, std::vector<Vec2>& points) {
  if (std::abs(height) > circle.size) return;
  const double half = std::sqrt((circle.size - height) * (circle.size + height));
  for (const double way : {-half, half})
    points.push_back(circle.vector + height * normal + way * Vec2{-normal.y, normal.x});
}

std::vector<Vec2> feet_and_crossings(const std::vector<Outline>& lines, const std::vector<Outline>& circles) {
  std::vector<Vec2> points{{0, 0}};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto [n, k] = lines[i];
    points.push_back(k * n);
    for (const auto [m, l] : std::span(lines).first(i)) {
      if (perp_dot(n, m) != 0) points.push_back(Vec2{k * m.y - l * n.y, l * n.x - k * m.x} / perp_dot(n, m));
    }
    for (const Outline& circle : circles) add_chord(circle, n, k - dot(n, circle.vector), points);
  }
  for (std::size_t i = 0; i < circles.size(); ++i) {
    const auto [c, r] = circles[i];
    points.push_back(c == Vec2{} ? Vec2{r, 0} : (1 - r / norm_of(c)) * c);
    for (const auto [d, s] : std::span(circles).first(i)) {
      const double apart = norm_of(d - c);
      if (apart > 0) add_chord(circles[i], (d - c) / apart, (apart + (r * r - s * s) / apart) / 2, points);
    }
  }
  return points;
}

}  // namespace

double lattice_depth(const Query& query, double most) {
  std::set<Whole> lines;
  for (const Sliding& sliding : slidings_of(query)) {
    const Vec2 edge = sliding.to - sliding.from;
    if (edge != Vec2{} && may_matter(sliding, most))
      lines.insert(
          reduced({std::lround(edge.y), std::lround(-edge.x), std::lround(perp_dot(sliding.from, edge))}));
  }
  std::set<std::pair<double, Whole>> moves{{0, {0, 0, 1}}};
  const auto add = [&](Whole move) {
    if (move[2] == 0) return;
    move = reduced(move);
    const double distance = std::hypot(move[0], move[1]) / static_cast<double>(move[2]);
    if (distance <= most) moves.emplace(distance, move);
  };
  for (const auto [a, b, c] : lines) {
    add({a * c, b * c, a * a + b * b});
    for (const auto [d, e, f] : lines) add({c * e - b * f, a * f - c * d, a * e - b * d});
  }
  for (const auto& [distance, move] : moves) {
    if (is_free_at(query, move)) return distance;
  }
  return no_depth;
}

double general_depth(const Query& query, double most) {
  std::vector<Outline> lines;
  std::vector<Outline> circles;
  std::set<std::array<double, 3>> known_circles;
  for (const Sliding& sliding : slidings_of(query)) {
    if (!may_matter(sliding, most)) continue;
    const double radius = sliding.radius + extra_radius;
    for (const Vec2 centre : {sliding.from, sliding.to}) {
      if (known_circles.insert({centre.x, centre.y, radius}).second) circles.push_back({centre, radius});
    }
    const Vec2 edge = sliding.to - sliding.from;
    if (edge == Vec2{}) continue;
    const Vec2 normal = Vec2{edge.y, -edge.x} / norm_of(edge);
    for (const double side : {-radius, radius}) lines.push_back({normal, dot(normal, sliding.from) + side});
  }
  std::vector<Vec2> moves = feet_and_crossings(lines, circles);
  std::erase_if(moves, [most](Vec2 move) { return !(norm_of(move) <= most); });
  std::ranges::sort(moves, {}, [](Vec2 move) { return dot(move, move); });

  const std::vector<Part> of_a = parts_in_world(query.a);
  const std::vector<Part> of_b = parts_in_world(query.b);
  const auto free = std::ranges::find_if(moves, [&](Vec2 move) {
    return std::ranges::none_of(of_a, [&](const Part& a) {
      return std::ranges::any_of(of_b, [&](const Part& b) {
        const double distance = a.radius + b.radius + query.settings.separation + extra_radius / 2;
        return reaches(a, b, move, distance) || reaches(b, a, -move, distance);
      });
    });
  });
  return free == moves.end() ? no_depth : norm_of(*free);
}

}  // namespace osculate::oracle
