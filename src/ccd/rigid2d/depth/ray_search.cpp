#include "ccd/rigid2d/depth/ray_search.hpp"

#include "ccd/rigid2d/classify/body_touch.hpp"
#include "numeric/rounding.hpp"

#include <numbers>

namespace osculate::detail {
namespace {

constexpr int first_rays = 16;
constexpr int ray_refinements = 12;
constexpr int ray_bisections = 28;

class RaySearch {
 public:
  RaySearch(const BodyPair& bodies, const Dyadic& u, double least)
      : bodies_(bodies),
        u_(u),
        least_(least),
        size_(scene_size(bodies.motion_bounds(u.enclosure()))),
        shortest_(1024 * size_) {}

  /// Tries rays all around, and then rays ever nearer to the best one, on both sides of it.
  std::optional<Vec2> run() {
    double spacing = 2 * std::numbers::pi / first_rays;
    for (int i = 0; i < first_rays; ++i) try_ray(spacing * i);
    for (int i = 0; i < ray_refinements && best_; ++i) {
      spacing /= 2;
      const double around = best_angle_;
      try_ray(around - spacing);
      try_ray(around + spacing);
    }
    return best_;
  }

 private:
  void try_ray(double angle) {
    const Vec2 ray{std::cos(angle), std::sin(angle)};
    const auto is_free_at = [&](double distance) {
      return Placement(bodies_, u_, exact(distance * ray)).touch().state != State::penetrating;
    };
    if (!is_free_at(shortest_)) return;
    Interval range{least_, least_ + 0x1p-20 * size_};
    while (range.hi < shortest_ && !is_free_at(range.hi)) range = {range.hi, 4 * range.hi - 3 * least_};
    range.hi = std::min(range.hi, shortest_);
    for (int i = 0; i < ray_bisections; ++i) {
      const double half = middle(range);
      (is_free_at(half) ? range.hi : range.lo) = half;
    }
    shortest_ = range.hi;
    best_ = shortest_ * ray;
    best_angle_ = angle;
  }

  const BodyPair& bodies_;
  const Dyadic& u_;
  double least_;
  double size_;
  double shortest_;
  std::optional<Vec2> best_;
  double best_angle_ = 0;
};

}  // namespace

std::optional<Vec2> search_rays(const BodyPair& bodies, const Dyadic& u, double least) {
  return RaySearch(bodies, u, least).run();
}

}  // namespace osculate::detail
