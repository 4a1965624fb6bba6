#include "ccd/rigid3d/depth/pusher.hpp"

#include "ccd/rigid3d/classify/interior.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/separation.hpp"

#include <set>

namespace osculate::detail::rigid3d {
namespace {

/// The most directions that are tried, and the work after which no more are once one has succeeded.
constexpr std::size_t most_directions = 32;
constexpr std::size_t most_pushing_work = 400'000;
/// After this much, a push is given up.
constexpr std::size_t most_work_of_all = 4'000'000;

class Pusher {
 public:
  explicit Pusher(Snapshot& now)
      : bodies_(now.bodies()), motion_bounds_(now.motion_bounds()), interior_(now) {}

  /// The length of a move along `direction`, from `length` up, or infinity if none below `limit` was found.
  double push(Vec3 direction, double length, double limit) {
    // A pair that is apart along an axis that the move only widens stays apart.
    std::set<PiecePair> settled;
    const auto settle = [&](PiecePair pair) {
      const double more = settled.contains(pair) ? 0 : needed_for(pair, direction, length);
      if (more > 0) settled.insert(pair);
      length += more;
      if (bodies_.budget().spent() > last_unit_) length = infinity;
      return length < limit;
    };
    while (length < limit) {
      const double last = length;
      all_near_pairs(bodies_, motion_bounds_, 0, settle, last * direction);
      if (length > last) continue;
      if (!is_contained(length * direction)) return length;
      length +=
          std::max(length, std::min(width_of(0), width_of(1))) / 16 + 0x1p-20 * (width_of(0) + width_of(1));
    }
    return infinity;
  }

  /// Takes as directions the normals of the deepest pairs, and their mean.
  void add_normals_of_deep_pairs() {
    std::vector<std::pair<double, Vec3>> pairs;
    Vec3 sum;
    all_near_pairs(bodies_, motion_bounds_, 0, [&](PiecePair pair) {
      const Separation best(bodies_.pieces(pair), motion_bounds_, bodies_.budget());
      const double depth = bodies_.clearance(pair).rounded.value - best.gap().lo;
      if (depth < 0) return true;
      pairs.emplace_back(depth, best.normal());
      sum = sum + depth * best.normal();
      return pairs.size() < 8 * most_directions;
    });
    if (!pairs.empty()) add_direction(unit(sum));
    std::ranges::sort(pairs, std::greater(), &std::pair<double, Vec3>::first);
    for (std::size_t i = 0; i < std::min(pairs.size(), most_directions / 4); ++i)
      add_direction(pairs[i].second);
  }

  void add_direction(Vec3 direction) {
    const auto is_same = [direction](Vec3 other) { return length(other - direction) < 0x1p-30; };
    if (directions.size() < most_directions && std::ranges::none_of(directions, is_same))
      directions.push_back(direction);
  }

  /// It grows by the normals of the pairs that are in the way.
  std::vector<Vec3> directions;

 private:
  [[nodiscard]] double width_of(int body) const {
    const Hierarchy& hierarchy = bodies_.shape(body).hierarchy();
    return hierarchy.nodes[hierarchy.root_count - 1].size() + bodies_.shape(body).rounding();
  }

  double needed_for(PiecePair pair, Vec3 direction, double length) {
    const Pieces pieces = bodies_.pieces(pair);
    bodies_.budget().spend(16);
    const Separation best(pieces, motion_bounds_, bodies_.budget(), length * direction);
    const double clearance = range_of(bodies_.clearance(pair).rounded).hi;
    // Solids may be left touching. A thin piece must come clear, since it could otherwise still be in a seam.
    const bool may_touch =
        std::ranges::all_of(pieces, [](const Polytope* p) { return p->dimension == 3 || p->radius > 0; });
    if ((may_touch ? best.gap().hi : best.gap().lo) >= clearance) return 0;
    add_direction(best.normal());
    double least = infinity;
    for (const Separation& axis : {best, best.along(direction)}) {
      if (const double rate = dot(axis.normal(), direction); rate > 0)
        least = std::min(least, std::max(clearance - axis.gap().lo, underflow_pad) / rate);
    }
    return least;
  }

  /// Whether a part is inside a solid mesh after a move that leaves no two pieces in each other.
  bool is_contained(Vec3 shift) {
    return std::ranges::any_of(std::array{0, 1}, [&](int body) {
      const int other = 1 - body;
      const auto is_inside = [&](Vec3 r) {
        const Vec3 offset = motion_bounds_.point(body, r).value - motion_bounds_.point(other, {}).value +
                            (body == 1 ? shift : -shift);
        return interior_.contains(other, {Location::of(other, motion_bounds_.to_body(other, offset))},
                                  Side::at);
      };
      return bodies_.shape(other).has_solid_mesh() &&
             std::ranges::any_of(bodies_.shape(body).one_point_of_each_part(PointOfPart::centre), is_inside);
    });
  }

  BodyPair& bodies_;
  const MotionBounds& motion_bounds_;
  MeshInterior interior_;
  std::size_t last_unit_ = bodies_.budget().spent() + most_work_of_all;
};

/// Takes the spheres around the two bodies apart. A half-space has none.
Move clear_of_boxes(const BodyPair& bodies, const MotionBounds& bounds) {
  if (bodies.shape(0).has_half_space() || bodies.shape(1).has_half_space()) return {infinity, {}};
  const BoxNode& a = bodies.shape(0).hierarchy().nodes[0];
  const BoxNode& b = bodies.shape(1).hierarchy().nodes[0];
  const Vec3 between = bounds.point(1, b.centre).value - bounds.point(0, a.centre).value;
  const double reach = a.size() + b.size() + bodies.shape(0).least_rounding() +
                       bodies.shape(1).least_rounding() + bodies.separation();
  return {reach - length(between), unit(between)};
}

}  // namespace

Move push_apart(Snapshot& now, Move least) {
  const BodyPair& bodies = now.bodies();
  Pusher pusher(now);
  if (least.length > 0) {
    pusher.add_direction(least.direction);
  } else {
    pusher.add_normals_of_deep_pairs();
  }
  for (const int body : {0, 1}) {
    if (bodies.shape(body).piece_count() == 1) continue;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      pusher.add_direction(now.motion_bounds().to_world(body, axis));
      pusher.add_direction(-now.motion_bounds().to_world(body, axis));
    }
  }
  // A long push is dear, so all directions are first tried with a short limit, which then grows.
  const std::size_t enough = bodies.budget().spent() + most_pushing_work;
  const double whole = bodies.shape(0).reach() + bodies.shape(1).reach();
  Move best{infinity, {}};
  for (const double limit : {whole / 256, whole / 32, whole / 4, infinity}) {
    for (std::size_t i = 0; i < pusher.directions.size() && best.length > least.length; ++i) {
      if (bodies.budget().spent() > enough && (best.length < infinity || limit < infinity)) break;
      const Vec3 direction = pusher.directions[i];
      const double length = pusher.push(direction, least.length, std::min(limit, best.length));
      if (length < best.length) best = {length, direction};
    }
    if (best.length < infinity) break;
  }
  return best.length < infinity ? best : clear_of_boxes(bodies, now.motion_bounds());
}

}  // namespace osculate::detail::rigid3d
