#include "witness.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace osculate::benchmark {
namespace {

void place(const Body& body, double t, std::vector<Vec2>& points) {
  const Pose pose = pose_at(body.motion, t);
  const double c = std::cos(pose.angle);
  const double s = std::sin(pose.angle);
  points.clear();
  for (const Vec2 v : body.shape.parts()[0].vertices)
    points.push_back(pose.position + Vec2{c * v.x - s * v.y, s * v.x + c * v.y});
}

bool has_separating_side(const std::vector<Vec2>& polygon, const std::vector<Vec2>& other) {
  Vec2 from = polygon.back();
  for (const Vec2 to : polygon) {
    const Vec2 outward{to.y - from.y, from.x - to.x};
    const double allowed = -1e-10 * std::sqrt(dot(outward, outward));
    if (std::ranges::all_of(other, [&](Vec2 p) { return dot(outward, p - from) > allowed; })) return true;
    from = to;
  }
  return false;
}

}  // namespace

std::optional<double> first_witness(const Query& query, double also) {
  std::vector<Vec2> a;
  std::vector<Vec2> b;
  const auto overlap = [&](double t) {
    place(query.a, t, a);
    place(query.b, t, b);
    return !has_separating_side(a, b) && !has_separating_side(b, a);
  };
  const bool at_also = also <= 1 && overlap(also);
  for (int i = 1; i <= 1000; ++i) {
    const double t = i / 1000.0;
    if (at_also && also <= t) return also;
    if (overlap(t)) return t;
  }
  return std::nullopt;
}

}  // namespace osculate::benchmark
