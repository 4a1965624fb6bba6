#include "gpu/rigid2d/shape_layout.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail::device {
namespace {

/// Where the arrays of one shape are, in the host's copy or on the device.
struct Arrays {
  Arrays(const ShapeData& shape, BumpAllocator& allocator) {
    if (shape.hull().count > 0) {
      corners = allocator.take<double>(std::size_t{HullCorners::rows} * shape.hull().corners.stride);
      return;
    }
    const ConvexPieces& model = shape.convex_pieces();
    corners = allocator.take<double>(HullCorners::rows * model.faces.size());
    forest = allocator.take<Forest>(1);
    piece_of_face = allocator.take<std::uint32_t>(model.faces.size());
    pieces = allocator.take<PieceRecord>(model.pieces.size());
    nodes = allocator.take<NodeRecord>(model.nodes.size());
    outline = allocator.take<std::uint32_t>(model.outline_roots.size());
    solid = allocator.take<std::uint32_t>(model.piece_roots.size());
  }

  double* corners = nullptr;
  Forest* forest = nullptr;
  std::uint32_t* piece_of_face = nullptr;
  PieceRecord* pieces = nullptr;
  NodeRecord* nodes = nullptr;
  std::uint32_t* outline = nullptr;
  std::uint32_t* solid = nullptr;
};

/// Fills in `here`, with pointers that are right once it is copied `there`.
ShapeRecord write_shape(const ShapeData& shape, const Arrays& here, const Arrays& there) {
  ShapeRecord record{shape.hull(), there.forest,
                     box_of(shape.parts(), [](const Part& part) { return part.half_plane; })};
  record.hull.corners.numbers = there.corners;
  if (record.hull.count > 0) {
    std::copy_n(shape.hull().corners.numbers, HullCorners::rows * record.hull.corners.stride, here.corners);
    return record;
  }
  const ConvexPieces& model = shape.convex_pieces();
  const int faces = record.hull.corners.stride = static_cast<int>(model.faces.size());
  for (int i = 0; i < faces; ++i) {
    const Face& face = model.faces[i];
    HullCorners::write(here.corners, faces, i, {face.from.x, face.from.y, face.normal().x, face.normal().y});
  }
  std::ranges::transform(model.faces, here.piece_of_face, &Face::piece);
  std::ranges::transform(model.pieces, here.pieces, [](const Piece& piece) {
    return PieceRecord{piece.first, piece.count, piece.radius, piece.form == Form::half_plane};
  });
  std::ranges::transform(model.nodes, here.nodes, [&record](const Node& node) {
    const Capsule& bound = node.bound;
    record.hull.reach = std::max(record.hull.reach,
                                 inflated(std::max(length(bound.from), length(bound.to)) + bound.thickness));
    return NodeRecord{bound.from, bound.to, above(bound.thickness + node.rounding), node.item, node.leaf};
  });
  std::ranges::copy(model.outline_roots, here.outline);
  std::ranges::copy(model.piece_roots, here.solid);
  *here.forest = {there.piece_of_face,
                  there.pieces,
                  there.nodes,
                  {there.outline, static_cast<std::uint32_t>(model.outline_roots.size())},
                  {there.solid, static_cast<std::uint32_t>(model.piece_roots.size())}};
  return record;
}

}  // namespace

std::size_t PlaneLayout::bytes_of(const Data& shape) {
  BumpAllocator measure(nullptr, alignment);
  const Arrays arrays(shape, measure);
  return measure.used();
}

ShapeRecord PlaneLayout::write(const Data& shape, BumpAllocator& here, BumpAllocator& there) {
  return write_shape(shape, Arrays(shape, here), Arrays(shape, there));
}

}  // namespace osculate::detail::device
