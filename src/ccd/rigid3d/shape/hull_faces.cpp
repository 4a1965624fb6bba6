#include "ccd/rigid3d/shape/hull_faces.hpp"

#include "ccd/rigid3d/shape/shape_data.hpp"

namespace osculate::detail::rigid3d {

void visit_hull_faces(const space::Shape& shape, const HullFaceVisitor& visit) {
  std::vector<std::uint32_t> corners;
  for (const Polytope& piece : ShapeData::of(shape).convex_pieces()) {
    if (piece.half_space) continue;
    if (piece.faces.empty()) visit(piece.part, piece.input_numbers);
    for (std::uint32_t face = 0; face < piece.faces.size(); ++face) {
      corners.clear();
      for (const std::uint32_t corner : piece.corners_of(face))
        corners.push_back(piece.input_numbers[corner]);
      visit(piece.part, corners);
    }
  }
}

}  // namespace osculate::detail::rigid3d
