#include "ccd/rigid3d/advance/slop.hpp"

namespace osculate::detail::rigid3d {
namespace {

bool has_half_space(const Task& task) { return task.parts[0]->is_half_space || task.parts[1]->is_half_space; }

/// The greatest height of a point above a face of a solid. If it is not positive, it is the point's signed
/// distance.
double height_above(const Polytope& solid, Vec3 point) {
  double height = -infinity;
  for (const Polytope::Face& face : solid.faces)
    height = std::max(height, dot(face.normal, point) - face.offset);
  return height;
}

/// A `Task::lift` that parts the cores while they overlap by up to `depth`. It is only a proposal.
double lift_for(const Task& task, double depth) {
  if (!(depth >= 0) || has_half_space(task)) return 0;
  double inner_radii = 0;
  for (const SupportTable* part : task.parts) {
    if (part->is_solid) inner_radii -= height_above(*part->polytope, part->polytope->centre);
  }
  return inner_radii > 0 ? std::min(2 * depth / inner_radii + 0x1p-20, 1.0) : 0;
}

/// The weights of the point of a simplex that is nearest the origin. They are not negative, and add up to 1
/// within 4u.
std::array<double, 3> nearest_weights(const Simplex& simplex) {
  std::array<Vec3, 3> corners;
  for (int i = 0; i < simplex.size; ++i)
    corners[i] =
        simplex.turn.turned(simplex.pairs[i][1]) + simplex.offset + simplex.lift - simplex.pairs[i][0];
  const auto& [p, q, r] = corners;
  std::array<double, 3> weights{1, 0, 0};
  if (simplex.size == 2) weights = {dot(q, q - p), dot(p, p - q), 0};
  if (simplex.size == 3) {
    const Vec3 normal = cross(q - p, r - p);
    weights = {dot(cross(q, r), normal), dot(cross(r, p), normal), dot(cross(p, q), normal)};
  }
  for (double& weight : weights) weight = std::max(weight, 0.0);
  const double sum = weights[0] + weights[1] + weights[2];
  if (!(sum > DBL_MIN)) return {1, 0, 0};
  return {weights[0] / sum, weights[1] / sum, weights[2] / sum};
}

/// At least the signed distance of the cores. That of a point of one core from the other is no less.
double distance_above(const Simplex& simplex) {
  const std::array weights = nearest_weights(simplex);
  std::array<Vec3, 2> own;
  for (int i = 0; i < simplex.size; ++i) {
    for (const int body : {0, 1}) own[body] = own[body] + weights[i] * simplex.pairs[i][body];
  }
  const std::array visiting{simplex.turn.turned(own[1]) + simplex.offset,
                            simplex.turn.turned_back(own[0] - simplex.offset)};
  double distance = length(visiting[0] - own[0]);
  for (const int body : {0, 1}) {
    const SupportTable& part = *simplex.parts[body];
    if (!part.is_solid) continue;
    const double height = height_above(*part.polytope, visiting[body]);
    if (part.is_solid) distance = std::min(distance, height);
  }
  return distance + 2 * simplex.error;
}

}  // namespace

std::optional<double> run_with_slop(RunTask run, const Task& task, space::Impact& impact) {
  const std::optional<double> apart_until = run(task, impact);
  if (!apart_until || !is_taken(task)) return apart_until;

  Settings settings = *task.settings;
  const double clearance = task.parts[0]->radius + task.parts[1]->radius + settings.separation;
  Task sunk{task.parts, task.motions, &settings, settings.slop};
  const bool starts_apart = *apart_until > settings.window.lo;
  if (!starts_apart) {
    const std::optional<Simplex> simplex = starting_simplex(
        {task.parts, task.motions, &settings, 0, lift_for(task, 4 * settings.slop - clearance)});
    if (!simplex) return apart_until;
    sunk.sink = std::max(settings.slop, below(settings.slop + below(clearance - distance_above(*simplex))));
  }

  const bool cores_stay_apart = inflated(sunk.sink) < clearance;
  // Two cores without an interior cross with no depth at all, which the gap along an axis does not see.
  if (!cores_stay_apart && !task.parts[0]->is_solid && !task.parts[1]->is_solid) return apart_until;
  sunk.lift = lift_for(task, sunk.sink - clearance);
  // A hit needs the exact threshold, and a gap that is the signed distance there.
  if (starts_apart && (cores_stay_apart || has_half_space(task))) settings.slop = 0;
  const std::optional<double> clear_until = run(sunk, impact);
  return clear_until ? std::optional(std::max(*clear_until, *apart_until)) : std::nullopt;
}

}  // namespace osculate::detail::rigid3d
