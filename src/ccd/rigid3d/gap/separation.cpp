#include "ccd/rigid3d/gap/separation.hpp"

#include "ccd/rigid3d/gap/nearest_point.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// How far a vertex is beyond its piece's centre along a unit vector. It is within 16u of the piece's size.
double extent(const Polytope& piece, std::size_t vertex, Vec3 direction) {
  return dot(direction, piece.vertices[vertex] - piece.centre);
}

/// The support function: the vertex that is furthest along a direction.
std::size_t furthest(const Polytope& piece, Vec3 direction, BudgetMeter& budget) {
  budget.spend(1 + piece.vertices.size() / 32);
  std::size_t best = 0;
  double most = -infinity;
  for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
    if (const double here = extent(piece, i, direction); here > most)
      std::tie(most, best) = std::pair(here, i);
  }
  return best;
}

double rounding_in(const Polytope& piece) { return 32 * roundoff * piece.size + underflow_pad; }

/// The Minkowski difference of two cores at the middle of a span: each point of body 1 less each of body 0.
/// It is scaled to a size near 1.
class Difference {
 public:
  Difference(const Pieces& pieces, const MotionBounds& bounds, Vec3 shift, BudgetMeter& budget)
      : pieces_(pieces),
        bounds_(bounds),
        budget_(budget),
        centre_(bounds.point(1, pieces[1]->centre).value - bounds.point(0, pieces[0]->centre).value + shift),
        size_(taxicab(centre_) + pieces[0]->size + pieces[1]->size + underflow_pad) {}

  [[nodiscard]] double size() const { return size_; }

  /// If the cores meet, there is no nearest point to give a direction. They are then moved apart along a
  /// guess, and the nearest point from there gives a better one. That ends at a direction in which the depth
  /// is locally least.
  [[nodiscard]] NearestPoint best_direction() const {
    NearestPoint best = nearest({}, centre_);
    double most = gap_along(best.direction);
    for (Vec3 guess : {best.direction, unit(centre_)}) {
      double gap = gap_along(guess);
      for (int round = 0; round < 8 && most < -64 * roundoff; ++round) {
        guess = nearest((0x1p-30 - gap * 1.001) * guess, guess).direction;
        const double last = std::exchange(gap, gap_along(guess));
        if (gap > most) std::tie(most, best.direction) = std::pair(gap, guess);
        if (!(gap > last - last / 64)) break;
      }
    }
    return best;
  }

 private:
  [[nodiscard]] Vec3 lowest(Vec3 n) const {
    const auto arm = [this](int body, Vec3 direction) {
      const Polytope& piece = *pieces_[body];
      return bounds_.to_world(
          body, piece.vertices[furthest(piece, bounds_.to_body(body, direction), budget_)] - piece.centre);
    };
    return 1 / size_ * (centre_ + arm(1, -n) - arm(0, n));
  }
  [[nodiscard]] double gap_along(Vec3 n) const { return dot(n, lowest(n)); }
  [[nodiscard]] NearestPoint nearest(Vec3 moved, Vec3 guess) const {
    return nearest_point([&](Vec3 n) { return lowest(n) + moved; }, guess);
  }

  const Pieces& pieces_;
  const MotionBounds& bounds_;
  BudgetMeter& budget_;
  Vec3 centre_;
  double size_;
};

}  // namespace

double travel_of(const Polytope& piece, int body, const MotionBounds& motion_bounds) {
  const VectorModel centre = motion_bounds.point(body, piece.centre);
  return inflated(taxicab(centre.slope) + centre.error +
                  piece.size * (motion_bounds.half_turn(body) + motion_bounds.rotation_error()));
}

// The direction turns with the larger piece, whose own vertices then keep their heights.
Separation::Separation(const Pieces& pieces, const MotionBounds& motion_bounds, BudgetMeter& budget,
                       Vec3 shift)
    : pieces_(pieces),
      motion_bounds_(&motion_bounds),
      budget_(&budget),
      shift_(shift),
      owner_(pieces[1]->half_space || (!pieces[0]->half_space && pieces[1]->size > pieces[0]->size) ? 1 : 0) {
  if (pieces[owner_]->half_space) {
    direction_ = pieces[owner_]->faces[0].normal;
  } else {
    const Difference difference(pieces, motion_bounds, shift, budget);
    const NearestPoint nearest = difference.best_direction();
    direction_ = unit(motion_bounds.to_body(owner_, (owner_ == 0 ? 1 : -1) * nearest.direction));
    most_distance_ =
        inflated((nearest.distance + 64 * roundoff) * difference.size() +
                 travel_of(*pieces[0], 0, motion_bounds) + travel_of(*pieces[1], 1, motion_bounds));
  }
  measure_gap();
}

Separation Separation::along(Vec3 normal) const {
  Separation turned = *this;
  if (pieces_[owner_]->half_space) return turned;
  turned.direction_ = unit(motion_bounds_->to_body(owner_, (owner_ == 0 ? 1 : -1) * normal));
  turned.measure_gap();
  return turned;
}

// The gap is that of the pieces' centres, less how far each piece sticks out. For the owner that is constant.
// For the other piece it changes by at most the piece's size times the swing of the direction.
void Separation::measure_gap() {
  const MotionBounds& bounds = *motion_bounds_;
  const Polytope& own = *pieces_[owner_];
  const Polytope& other = *pieces_[1 - owner_];
  const VectorModel between = bounds.point(1 - owner_, other.centre) - bounds.point(owner_, own.centre) +
                              VectorModel{owner_ == 0 ? shift_ : -shift_};
  const Vec3 back = -bounds.to_body(1 - owner_, bounds.to_world(owner_, direction_));
  const double top =
      own.half_space ? own.faces[0].offset : extent(own, furthest(own, direction_, *budget_), direction_);
  const ScalarModel own_extent{top, 0, rounding_in(own) + 8 * roundoff * std::abs(top)};
  const ScalarModel other_extent{extent(other, furthest(other, back, *budget_), back), 0,
                                 rounding_in(other) + other.size * bounds.swing(owner_, direction_)};
  gap_ = range_of(dot(bounds.direction(owner_, direction_), between) - own_extent - other_extent);
}

Vec3 Separation::normal() const {
  return (owner_ == 0 ? 1 : -1) * motion_bounds_->to_world(owner_, direction_);
}

std::vector<std::uint32_t> Separation::cap(int body, double depth) const {
  const Polytope& piece = *pieces_[body];
  std::vector<std::uint32_t> vertices;
  if (piece.half_space) return vertices;
  Vec3 outward = direction_;
  if (body != owner_) {
    outward = -motion_bounds_->to_body(body, motion_bounds_->to_world(owner_, direction_));
    depth += 2 * piece.size * motion_bounds_->swing(owner_, direction_);
  }
  const double least =
      extent(piece, furthest(piece, outward, *budget_), outward) - inflated(depth + 4 * rounding_in(piece));
  for (std::uint32_t i = 0; i < piece.vertices.size(); ++i) {
    if (!(extent(piece, i, outward) < least)) vertices.push_back(i);
  }
  return vertices;
}

}  // namespace osculate::detail::rigid3d
