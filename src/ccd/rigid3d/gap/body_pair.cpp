#include "ccd/rigid3d/gap/body_pair.hpp"

#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/search/input_checks.hpp"

namespace osculate::detail::rigid3d {
namespace {

constexpr std::size_t most_kept_functions = 2000;
/// About the memory of a triangle as a polytope.
constexpr std::size_t triangle_bytes = 900;

/// A lower bound on the length of a vector throughout the span: its least component along one direction.
double least_length(const VectorModel& v) {
  const double square = dot(v.slope, v.slope);
  const double nearest = square > 0 ? std::clamp(-dot(v.value, v.slope) / square, -1.0, 1.0) : 0;
  return range_of(dot(VectorModel{unit(v.value + nearest * v.slope), {}, 8 * roundoff}, v)).lo;
}

}  // namespace

void check_query(const space::Body& a, const space::Body& b, const Settings& settings) {
  check_window(settings.window);
  check_motion(a.motion, settings.window, "a");
  check_motion(b.motion, settings.window, "b");
  check_settings(settings);
  if (ShapeData::of(a.shape).has_half_space() && ShapeData::of(b.shape).has_half_space())
    throw Error("both bodies have a half-space; at most one of them may");
}

Clearance::Clearance(Dyadic value) : exact(std::move(value)) {
  if (exact.is_zero()) return;
  rounded.value = exact.nearest();
  rounded.error = 2 * roundoff * std::abs(rounded.value) + underflow_pad;
}

BodyPair::BodyPair(const space::Body& a, const space::Body& b, const Settings& settings, BudgetMeter& budget)
    : bodies_{&a, &b},
      motion_(ConstantSpin::of(a.motion), ConstantSpin::of(b.motion),
              LocalTime::for_window(settings.window, fastest_turning(a.motion) + fastest_turning(b.motion))),
      separation_(settings.separation),
      budget_(budget) {}

const Polytope& BodyPair::piece(int body, std::uint32_t number) const {
  const std::span<const Polytope> convex = shape(body).convex_pieces();
  if (number < convex.size()) return convex[number];
  const TriangleMesh& mesh = shape(body).mesh_of(number);
  const auto [kept, is_new] = triangles_.try_emplace({body, number}, mesh, number - mesh.first_piece);
  if (is_new) {
    budget_.spend(40);
    budget_.hold(BudgetMeter::Store::contacts, triangle_bytes * triangles_.size());
  }
  return kept->second;
}

void BodyPair::allow_depth(const Dyadic& starting_depth, double slop) {
  starting_depth_ = starting_depth;
  allowed_depth_ = starting_depth + slop;
  functions_.clear();
}

// Cores without an interior can pass through each other without ever being deep. So a slop takes no more than
// their radii, unless the cores may have crossed at the start.
Clearance BodyPair::clearance(PiecePair pair) const {
  const Pieces both = pieces(pair);
  const Dyadic sum = Dyadic(both[0]->radius) + both[1]->radius + separation_;
  const bool can_cross = both[0]->dimension + both[1]->dimension > 2;
  if (allowed_depth_ > sum && are_thin(both) && !(can_cross && starting_depth_ > sum)) return Clearance(0);
  return Clearance(sum - allowed_depth_);
}

// An error in the angle of a half-space acts over the whole distance to the other body.
double BodyPair::pose_margin(double t) const {
  double lever = 0;
  if (shape(0).has_half_space() || shape(1).has_half_space()) {
    const std::array<Vec3, 3>& d = motion_.rounded_offset;  // A window lies within [-2, 2] in local time.
    lever = taxicab(d[0]) + 2 * taxicab(d[1]) + 4 * taxicab(d[2]);
    for (const int i : {0, 1})
      lever += shape(i).reach() + shape(i).rounding() + taxicab(motion_.rotation[i].centre);
  }
  return pose_error(body(0), t, shape(0).has_half_space() ? lever : 0) +
         pose_error(body(1), t, shape(1).has_half_space() ? lever : 0);
}

bool BodyPair::are_spheres_apart(PiecePair pair, const MotionBounds& motion_bounds, double margin) const {
  budget_.spend(2);
  const Pieces both = pieces(pair);
  if (both[0]->half_space || both[1]->half_space) return false;
  double reach = both[0]->radius + both[1]->radius + separation_ + margin;
  std::array<VectorModel, 2> centres;
  for (const int i : {0, 1}) {
    // However fast a piece spins, it stays in a larger sphere about its body's centre of rotation.
    const Vec3 centre = motion_bounds.half_turn(i) > 1 ? motion_.rotation[i].centre : both[i]->centre;
    centres[i] = motion_bounds.point(i, centre);
    reach += both[i]->size + length(centre - both[i]->centre);
  }
  return least_length(centres[1] - centres[0]) > inflated(reach);
}

ScaledFunction BodyPair::function(const Measure& measure) {
  budget_.spend(2);
  if (const auto kept = functions_.find(measure); kept != functions_.end()) return kept->second;
  if (functions_.size() >= most_kept_functions) functions_.clear();
  const PiecePair pair = measure.axis.pair;
  return functions_[measure] = exact_function(measure, pieces(pair), motion_, clearance(pair).exact, budget_);
}

}  // namespace osculate::detail::rigid3d
