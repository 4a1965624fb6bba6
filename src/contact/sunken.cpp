#include "contact/sunken.hpp"

#include "contact/best_faces.hpp"
#include "geometry/surface.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

/// Whether a step out of the face ends in another piece of its body, or the vertex's body has another piece
/// that reaches past it, towards the face.
bool is_buried(const Scene& scene, const Passage& passage, PiecePair pair, Probe probe, double step) {
  const Face& face = scene.face(probe);
  const Vec2 vertex = scene.vertex(probe);
  double along = dot(passage.position(probe.owner, vertex) - face.from, face.tangent);
  // At its very end, a buried face borders on the open and an open one on the buried.
  const double inset = std::min(16 * step, face.length / 2);
  if (scene.piece(pair, probe.owner).form != Form::half_plane)
    along = std::clamp(along, inset, face.length - inset);
  const auto covered = [&](int body, Vec2 point) {
    return is_covered(scene.model(body), point, pair[body], step / 64, scene.budget());
  };
  const int other = 1 - probe.owner;
  const Vec2 past = -step * passage.direction(other, face.normal());
  return covered(probe.owner, face.from + along * face.tangent + step * face.normal()) ||
         std::ranges::any_of(std::array{0.0, -32.0, 32.0}, [&](double aside) {
           return covered(other, vertex + past + aside * perpendicular(past));
         });
}

}  // namespace

Probe surface_face(const Scene& scene, const Passage& passage, PiecePair pair, Probe face) {
  const double depth = -scene.clearance(pair).value;
  if (!(depth > 0) || !is_buried(scene, passage, pair, face, depth / 4)) return face;
  // Faces up to three times as deep, the shallowest first.
  for (const FaceGap& other :
       best_faces(scene, pair, passage, infinity, 2 * depth).value_or(std::vector<FaceGap>())) {
    if (!is_buried(scene, passage, pair, other.probe, depth / 4)) return other.probe;
  }
  return face;
}

}  // namespace osculate::detail
