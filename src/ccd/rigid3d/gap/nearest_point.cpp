#include "ccd/rigid3d/gap/nearest_point.hpp"

#include "ccd/rigid3d/shape/vectors.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// One to four points, and the point of their hull that is nearest to the origin.
struct Simplex {
  std::array<Vec3, 4> points;
  int count = 0;
  double distance = infinity;
  /// Towards that point, with any length. It comes from cross products, so it is accurate however near the
  /// point is.
  Vec3 direction;
  std::array<int, 4> calls{};  ///< The round in which each point was found.
  std::array<double, 4> weights{};
};

/// Sets the distance and the direction, if the origin's projection is strictly inside the simplex.
void project_origin(Simplex& simplex) {
  const auto [a, b, c, d] = simplex.points;
  std::array<double, 4> weights{1};
  Vec3 direction = a;
  if (simplex.count == 2) {
    weights = {dot(b, b - a), dot(a, a - b)};
    direction = cross(b - a, cross(a, b - a));
  } else if (simplex.count == 3) {
    const Vec3 n = cross(b - a, c - a);
    weights = {dot(n, cross(b, c - b)), dot(n, cross(c, a - c)), dot(n, cross(a, b - a))};
    direction = dot(n, a) < 0 ? -n : n;
  } else if (simplex.count == 4) {
    weights = {dot(b, cross(c, d)), dot(a, cross(d, c)), dot(a, cross(b, d)), dot(a, cross(c, b))};
    direction = {};
  }
  const double total = weights[0] + weights[1] + weights[2] + weights[3];
  Vec3 point;
  for (int i = 0; i < simplex.count; ++i) {
    if (!(weights[i] / total > 0) || total == 0) return;
    simplex.weights[i] = weights[i] / total;
    point = point + simplex.weights[i] * simplex.points[i];
  }
  simplex.distance = length(point);
  simplex.direction = direction;
}

/// The nearest of the simplices that `newest` makes with some of the points of `last`.
Simplex nearest_with(const Simplex& last, Vec3 newest, int round) {
  Simplex best;
  for (unsigned subset = 0; subset < 1U << last.count; ++subset) {
    Simplex trial{{newest}, 1, infinity, {}, {round}};
    for (int i = 0; i < last.count; ++i) {
      if ((subset >> i & 1U) == 0) continue;
      trial.calls[trial.count] = last.calls[i];
      trial.points[trial.count++] = last.points[i];
    }
    project_origin(trial);
    if (trial.distance < best.distance) best = trial;
  }
  return best;
}

}  // namespace

NearestPoint nearest_point(const std::function<Vec3(Vec3)>& lowest, Vec3 first_direction) {
  constexpr int most_rounds = 64;
  Simplex simplex;
  Vec3 direction = unit(first_direction);
  for (int round = 0; round < most_rounds && simplex.count < 4; ++round) {
    const Vec3 newest = lowest(direction);
    if (round > 0 && dot(direction, newest) >= simplex.distance - 4 * roundoff) break;
    // Near the end a better face gains less than the distance resolves, so an equal one is taken too.
    const Simplex next = nearest_with(simplex, newest, round);
    if (!(next.distance <= simplex.distance)) break;
    simplex = next;
    if (simplex.direction == Vec3{}) break;
    direction = unit(simplex.direction);
  }
  return {simplex.distance, direction, simplex.calls, simplex.weights};
}

}  // namespace osculate::detail::rigid3d
