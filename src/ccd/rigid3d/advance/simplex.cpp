#include "ccd/rigid3d/advance/simplex.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// The weights of the point of a simplex that is nearest the origin. They are not negative, and add up to 1
/// within 4u.
OSCULATE_SHARED std::array<double, 3> nearest_weights(const Simplex& simplex) {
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

}  // namespace

OSCULATE_SHARED double height_above(const PolytopeView& solid, Vec3 point) {
  double height = -infinity;
  for (const Polytope::Face& face : solid.faces)
    height = std::max(height, dot(face.normal, point) - face.offset);
  return height;
}

// The signed distance of a point of one core from the other is no less than that of the cores.
OSCULATE_SHARED_CALL double distance_above(const Simplex& simplex) {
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
    if (part.is_half_space || height < -2 * simplex.error) distance = std::min(distance, height);
  }
  return distance + 2 * simplex.error;
}

}  // namespace osculate::detail::rigid3d
