#include "geometry/model.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>
#include <numeric>

namespace osculate::detail {
namespace {

bool points_up(Vec2 v) { return v.y > 0 || (v.y == 0 && v.x > 0); }

/// Rises from 0 to 4 with the angle of `v`, at between 1/2 and 1 times its rate.
double bearing(Vec2 v) {
  const double lean = v.x / taxicab(v);
  return points_up(v) ? 1 - lean : 3 + lean;
}

/// An outward normal that has the exact signs of the true one.
Vec2 outward(const Face& face) { return perpendicular(face.from - face.to); }

}  // namespace

Model::Model(std::span<const Part> input, std::span<const Outline> outlines) : parts(input) {
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    const Outline& outline = outlines[part];
    for (const Ring& ring : outline.pieces) add_piece(part, outline, ring);
    if (outline.pieces.empty()) {
      Ring whole(outline.corners.size());
      std::iota(whole.begin(), whole.end(), 0);
      add_piece(part, outline, whole);
    }
  }

  std::vector<Node> outline_leaves;
  std::vector<Node> seam_leaves;
  std::vector<Node> piece_leaves;
  std::vector<Capsule> sides;
  for (std::uint32_t p = 0; p < pieces.size(); ++p) {
    const Piece& piece = pieces[p];
    const bool half_plane = piece.form == Form::half_plane;
    sides.clear();
    for (std::uint32_t f = piece.first; f < piece.first + piece.count; ++f) {
      sides.push_back({faces[f].from, faces[f].to, 0});
      (faces[f].seam ? seam_leaves : outline_leaves)
          .push_back(make_leaf(sides.back(), piece.radius, f, half_plane));
    }
    piece_leaves.push_back(
        make_leaf(piece.form == Form::polygon ? enclose(sides) : sides[0], piece.radius, p, half_plane));
  }
  nodes.reserve(2 * (faces.size() + pieces.size()));
  outline_roots = build_hierarchy(std::move(outline_leaves), nodes);
  seam_roots = build_hierarchy(std::move(seam_leaves), nodes);
  piece_roots = build_hierarchy(std::move(piece_leaves), nodes);
}

void Model::add_piece(std::uint32_t part, const Outline& outline, const Ring& ring) {
  const auto first = static_cast<std::uint32_t>(faces.size());
  const auto count = static_cast<std::uint32_t>(outline.form == Form::half_plane ? 1 : ring.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t next = ring[(i + 1) % ring.size()];
    Face& face = faces.emplace_back();
    face.vertex = outline.corners[ring[i]];
    face.from = parts[part].vertices[face.vertex];
    face.to = parts[part].vertices[outline.corners[next]];
    size = std::max(size, taxicab(face.from));
    face.tangent = unit(face.to - face.from);
    face.length = length(face.to - face.from);
    face.piece = static_cast<std::uint32_t>(pieces.size());
    face.edges = outline.side(ring[i]);
    face.seam = next != (ring[i] + 1) % outline.corners.size();
  }
  pieces.push_back({outline.form, part, first, count, parts[part].radius});
  has_thin_piece = has_thin_piece || pieces.back().is_thin();
  if (count <= 1) return;

  // Start at the face whose normal has the least angle, and keep rounding from making the bearings fall.
  const std::span<Face> own = std::span(faces).last(count);
  std::uint32_t start = 0;
  while (!points_up(outward(own[start])) || points_up(outward(own[(start + count - 1) % count]))) ++start;
  std::rotate(own.begin(), own.begin() + start, own.end());
  double highest = 0;
  for (Face& face : own) face.bearing = highest = std::max(highest, bearing(outward(face)));
}

// A vertex is furthest in the directions between the normals of its two faces.
VertexRun Model::furthest(const Piece& piece, Vec2 way, double error) const {
  if (piece.count == 1 || !(error < 0.25)) return {piece.first, piece.count};
  const std::span<const Face> own = faces_of(piece);
  // How many faces come before a bearing between -4 and 8, counting from a full turn back.
  const auto rank = [&](double key) {
    const int laps = key < 0 ? 0 : key <= 4 ? 1 : 2;
    const auto face = std::ranges::lower_bound(own, key - 4 * (laps - 1), {}, &Face::bearing);
    return laps * piece.count + static_cast<std::uint32_t>(face - own.begin());
  };
  const double slack = error + 64 * roundoff;
  const std::uint32_t first = rank(bearing(way) - slack);
  const std::uint32_t last = rank(bearing(way) + slack);
  return {piece.first + first % piece.count, std::min(last - first + 1, piece.count)};
}

}  // namespace osculate::detail
