#include "contact/sunken.hpp"

#include "contact/proximity.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

/// Whether a point is in, or within `slack` of, a solid piece below this node, other than `except`.
bool is_covered(const Model& model, const Node& node, Vec2 point, std::uint32_t except, double slack) {
  if (!node.half_plane && distance_to(node, point) > node.bound.thickness + slack) return false;
  if (!node.leaf) {
    return is_covered(model, model.nodes[node.item], point, except, slack) ||
           is_covered(model, model.nodes[node.item + 1], point, except, slack);
  }
  const Piece& piece = model.pieces[node.item];
  return node.item != except && !piece.is_thin() &&
         std::ranges::all_of(model.faces_of(piece), [&](const Face& face) {
           return dot(face.normal(), point - face.from) <= slack;
         });
}

/// Whether a step out of either piece, along the face's normal, ends in another piece of the same body.
bool is_buried(const Scene& scene, const Passage& passage, PiecePair pair, Probe probe, double step) {
  const Face& face = scene.face(probe);
  const Vec2 vertex = scene.vertex(probe);
  double along = dot(passage.position(probe.owner, vertex) - face.from, face.tangent);
  if (scene.piece(pair, probe.owner).form != Form::half_plane) along = std::clamp(along, 0.0, face.length);
  std::array<Vec2, 2> outside;
  outside[probe.owner] = face.from + along * face.tangent + step * face.normal();
  outside[1 - probe.owner] = vertex - step * passage.direction(1 - probe.owner, face.normal());
  return std::ranges::any_of(std::array{0, 1}, [&](int body) {
    const Model& model = scene.model(body);
    return std::ranges::any_of(model.piece_roots, [&](std::uint32_t root) {
      return is_covered(model, model.nodes[root], outside[body], pair[body], step / 64);
    });
  });
}

}  // namespace

Probe surface_face(const Scene& scene, const Passage& passage, PiecePair pair, Probe face) {
  const double depth = -scene.clearance(pair).value;
  if (!(depth > 0) || !is_buried(scene, passage, pair, face, depth / 4)) return face;
  // Heights are measured from the threshold, so this takes faces up to three times as deep.
  double best = -2 * depth;
  for_each_face(scene, pair, [&](Probe probe) {
    const Piece& other = scene.piece(pair, 1 - probe.owner);
    double least = infinity;
    for_each_vertex(other, scene.lowest_under(probe.owner, probe.face, other, passage),
                    [&](std::uint32_t vertex) {
                      const double height =
                          middle(scene.estimate({probe.kind, probe.owner, probe.face, vertex}, passage));
                      if (height < least) probe.vertex = vertex;
                      least = std::min(least, height);
                    });
    if (least > best && !is_buried(scene, passage, pair, probe, depth / 4)) {
      best = least;
      face = probe;
    }
    return true;
  });
  return face;
}

}  // namespace osculate::detail
