#pragma once

#include "ccd/rigid3d/gap/axis.hpp"

namespace osculate::detail::rigid3d {

/// The feature that an axis has on a body, as results name it.
inline space::Feature feature_of(const Axis& axis, const Pieces& pieces, int body) {
  const Polytope& piece = *pieces[body];
  if (body != axis.owner)
    return axis.kind == Axis::Kind::edge_edge ? piece.edge_feature(axis.other)
                                              : piece.vertex_feature(axis.other);
  if (axis.kind == Axis::Kind::face_vertex) return piece.face_feature(axis.own);
  return axis.kind == Axis::Kind::vertex_vertex ? piece.vertex_feature(axis.own)
                                                : piece.edge_feature(axis.own);
}

}  // namespace osculate::detail::rigid3d
