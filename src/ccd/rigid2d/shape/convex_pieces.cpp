#include "ccd/rigid2d/shape/convex_pieces.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>
#include <numeric>

namespace osculate::detail {
namespace {

bool points_up(Vec2 v) { return v.y > 0 || (v.y == 0 && v.x > 0); }

/// A cheap substitute for atan2. It rises from 0 to 4 with the angle of `v`, at between 1/2 and 1 times the
/// angle's rate.
double pseudo_angle(Vec2 v) {
  const double lean = v.x / taxicab(v);
  return points_up(v) ? 1 - lean : 3 + lean;
}

/// An outward normal that is not normalised, so the signs of its coordinates are exact.
Vec2 outward(const Face& face) { return perpendicular(face.from - face.to); }

}  // namespace

ConvexPieces::ConvexPieces(std::span<const Part> input, std::span<const Outline> outlines)
    : parts(input), nodes(add_pieces(outlines)) {
  std::vector<std::uint32_t> ids(faces.size());
  std::iota(ids.begin(), ids.end(), 0);
  const auto seams =
      std::partition(ids.begin(), ids.end(), [this](std::uint32_t f) { return !faces[f].seam; });
  outline_roots = nodes.add_trees({ids.begin(), seams});
  seam_roots = nodes.add_trees({seams, ids.end()});
  ids.resize(pieces.size());
  std::iota(ids.begin(), ids.end(), static_cast<std::uint32_t>(faces.size()));
  piece_roots = nodes.add_trees(ids);
}

Hierarchy ConvexPieces::add_pieces(std::span<const Outline> outlines) {
  std::size_t piece_count = 0;
  std::size_t face_count = 0;
  for (const Outline& outline : outlines) {
    const std::size_t own = std::max<std::size_t>(outline.pieces.size(), 1);
    piece_count += own;
    face_count += outline.corners.size() + 2 * (own - 1);  // Each diagonal is a face of two pieces.
  }
  pieces.reserve(piece_count);
  faces.reserve(face_count);
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    const Outline& outline = outlines[part];
    for (const Ring& ring : outline.pieces) add_piece(part, outline, ring);
    if (outline.pieces.empty()) add_piece(part, outline, {});
  }

  piece_bounds.reserve(piece_count);
  std::vector<Capsule> sides;
  for (const Piece& piece : pieces) {
    sides.resize(piece.count);
    std::ranges::transform(faces_of(piece), sides.begin(), [](const Face& f) {
      return Capsule{f.from, f.to, 0};
    });
    piece_bounds.push_back(piece.form == Form::polygon ? enclose(sides) : sides[0]);
  }
  return {faces.size() + pieces.size(), size, [this](std::uint32_t id) { return leaf(id); }};
}

Leaf ConvexPieces::leaf(std::uint32_t id) const {
  if (id < faces.size()) {
    const Piece& piece = pieces[faces[id].piece];
    return {{faces[id].from, faces[id].to, 0}, piece.radius, id, piece.form == Form::half_plane};
  }
  const auto index = static_cast<std::uint32_t>(id - faces.size());
  return {piece_bounds[index], pieces[index].radius, index, pieces[index].form == Form::half_plane};
}

void ConvexPieces::add_piece(std::uint32_t part, const Outline& outline, const Ring& ring) {
  const auto corners = static_cast<std::uint32_t>(outline.corners.size());
  const auto ring_size = ring.empty() ? corners : static_cast<std::uint32_t>(ring.size());
  const auto corner = [&ring](std::uint32_t i) { return ring.empty() ? i : ring[i]; };
  const auto first = static_cast<std::uint32_t>(faces.size());
  const std::uint32_t count = outline.form == Form::half_plane ? 1 : ring_size;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t here = corner(i);
    const std::uint32_t next = corner(i + 1 == ring_size ? 0 : i + 1);
    Face& face = faces.emplace_back();
    face.vertex = outline.corners[here];
    face.from = parts[part].vertices[face.vertex];
    face.to = parts[part].vertices[outline.corners[next]];
    size = std::max(size, taxicab(face.from));
    face.tangent = unit(face.to - face.from);
    face.length = length(face.to - face.from);
    face.piece = static_cast<std::uint32_t>(pieces.size());
    face.edges = outline.side(here);
    face.seam = next != (here + 1 == corners ? 0 : here + 1);
  }
  pieces.push_back({outline.form, part, first, count, parts[part].radius});
  has_thin_piece = has_thin_piece || pieces.back().is_thin();
  if (count <= 1) return;

  // Start at the face whose normal has the least angle. The running maximum keeps the bearings sorted in
  // spite of rounding, as the binary search needs.
  const std::span<Face> own = std::span(faces).last(count);
  std::uint32_t start = 0;
  while (!points_up(outward(own[start])) || points_up(outward(own[(start == 0 ? count : start) - 1])))
    ++start;
  std::rotate(own.begin(), own.begin() + start, own.end());
  double highest = 0;
  for (Face& face : own) face.normal_angle = highest = std::max(highest, pseudo_angle(outward(face)));
}

// A vertex is the furthest one for the directions between the normals of its two faces, so a binary search
// among the normals finds it.
VertexRun ConvexPieces::support_vertices(const Piece& piece, Vec2 direction, double error) const {
  if (piece.count == 1 || !(error < 0.25)) return {piece.first, piece.count};
  const std::span<const Face> own = faces_of(piece);
  // How many faces come before a normal_angle between -4 and 8, counting from one full turn before 0.
  const auto rank = [&](double key) {
    const int laps = key < 0 ? 0 : key <= 4 ? 1 : 2;
    const auto face = std::ranges::lower_bound(own, key - 4 * (laps - 1), {}, &Face::normal_angle);
    return laps * piece.count + static_cast<std::uint32_t>(face - own.begin());
  };
  const double slack = error + 64 * roundoff;
  const double heading = pseudo_angle(direction);
  const std::uint32_t first = rank(heading - slack);
  const std::uint32_t last = rank(heading + slack);
  return {piece.first + first % piece.count, std::min(last - first + 1, piece.count)};
}

}  // namespace osculate::detail
