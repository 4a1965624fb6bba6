#include "scene/index/piece_set.hpp"

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/rigid3d/shape/shape_data.hpp"

#include <numeric>

namespace osculate::detail::scene {
namespace {

template <class Value>
Run from_the_end_of(const std::vector<Value>& all) {
  return {static_cast<std::uint32_t>(all.size()), 0};
}

template <class Value>
void extend_to_the_end(Run& run, const std::vector<Value>& all) {
  run.count = static_cast<std::uint32_t>(all.size()) - run.first;
}

/// The facet of a polygon that lies left of the line from `from` to `to`.
Facet side_of_polygon(Vec2 from, Vec2 to) {
  const Vec2 normal = detail::unit(perpendicular(from - to));
  return {{normal.x, normal.y, 0}, dot(normal, from)};
}

}  // namespace

const PieceSet& PieceSet::of(const Shape& shape) {
  const ShapeData& data = ShapeData::of(shape);
  return data.scene_form().get<PieceSet>(data);
}

const PieceSet& PieceSet::of(const space::Shape& shape) {
  const rigid3d::ShapeData& data = rigid3d::ShapeData::of(shape);
  return data.scene_form().get<PieceSet>(data);
}

PieceSet::PieceSet(const ShapeData& shape)
    : axes(2), part_count(shape.parts().size()), reach(shape.reach()), tree(axes) {
  for (std::uint32_t part = 0; part < shape.parts().size(); ++part) {
    const Outline& outline = shape.outlines()[part];
    for (const Ring& ring : outline.pieces) add_piece(part, shape.parts()[part], outline, ring);
    if (!outline.pieces.empty()) continue;
    Ring whole(outline.corners.size());
    std::iota(whole.begin(), whole.end(), 0);
    add_piece(part, shape.parts()[part], outline, whole);
  }
  build_tree();
}

PieceSet::PieceSet(const rigid3d::ShapeData& shape)
    : axes(3),
      part_count(shape.parts().size()),
      has_solid_mesh(shape.has_solid_mesh()),
      reach(shape.reach()),
      tree(axes) {
  pieces.reserve(shape.piece_count());
  for (const rigid3d::Polytope& polytope : shape.convex_pieces()) add_piece(polytope);
  for (const rigid3d::TriangleMesh& mesh : shape.meshes()) {
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
      Piece piece = started_piece(Piece::Kind::triangle, mesh.part, mesh.radius);
      piece.bounds_a_solid = mesh.is_solid;
      piece.triangle = triangle;
      // Results name a face by its lowest-numbered corner first.
      space::Triangle corners = mesh.triangles[triangle];
      std::ranges::sort(corners);
      for (const std::uint32_t corner : corners) vertices.push_back(mesh.vertices[corner]);
      finish_piece(piece);
    }
  }
  build_tree();
}

Piece PieceSet::started_piece(Piece::Kind kind, std::uint32_t part, double radius) const {
  return {.kind = kind,
          .part = part,
          .vertices = from_the_end_of(vertices),
          .facets = from_the_end_of(facets),
          .edges = from_the_end_of(edges),
          .radius = radius};
}

void PieceSet::add_piece(std::uint32_t part, const Part& given, const Outline& outline,
                         std::span<const std::uint32_t> ring) {
  using enum Piece::Kind;
  const Piece::Kind kind = given.half_plane   ? half_space
                           : ring.size() > 2  ? solid
                           : ring.size() == 2 ? sheet
                                              : wire;
  const Piece piece = started_piece(kind, part, given.radius);
  const auto corner = [&](std::uint32_t i) { return given.vertices[outline.corners[i]]; };
  if (kind == half_space) facets.push_back(side_of_polygon(given.vertices[0], given.vertices[1]));
  for (std::size_t i = 0; i < ring.size() && kind != half_space; ++i) {
    const std::uint32_t next = ring[(i + 1) % ring.size()];
    vertices.push_back({corner(ring[i]).x, corner(ring[i]).y, 0});
    if (kind == wire) break;
    Facet& facet = facets.emplace_back(side_of_polygon(corner(ring[i]), corner(next)));
    if (kind == sheet) {
      facet.is_named = given.vertices.size() == 2;
    } else {
      const EdgeRun run = outline.side(ring[i]);
      facet.name[0] = run.first;
      facet.is_named = next == (ring[i] + 1) % outline.corners.size() &&
                       run.stop == (run.first + 1) % given.vertices.size();
    }
  }
  finish_piece(piece);
}

void PieceSet::add_piece(const rigid3d::Polytope& polytope) {
  using enum Piece::Kind;
  const Piece::Kind kind = polytope.half_space       ? half_space
                           : polytope.dimension == 3 ? solid
                           : polytope.dimension == 2 ? sheet
                                                     : wire;
  const Piece piece = started_piece(kind, polytope.part, polytope.radius);
  vertices.insert(vertices.end(), polytope.vertices.begin(), polytope.vertices.end());
  for (std::uint32_t face = 0; face < polytope.faces.size(); ++face) {
    facets.push_back(
        {polytope.faces[face].normal, polytope.faces[face].offset, polytope.face_feature(face).vertices});
  }
  if (kind == half_space) reach = std::max(reach, inflated(std::abs(facets.back().offset)));
  constexpr std::size_t most_compared = 512;
  for (const rigid3d::Polytope::Edge& edge : polytope.edges) {
    const Vec3 direction = unit(polytope.vertices[edge.ends[1]] - polytope.vertices[edge.ends[0]]);
    const auto is_parallel = [direction](Vec3 other) { return other == direction || other == -direction; };
    if (polytope.edges.size() > most_compared ||
        std::none_of(edges.begin() + piece.edges.first, edges.end(), is_parallel))
      edges.push_back(direction);
  }
  finish_piece(piece);
}

void PieceSet::finish_piece(Piece piece) {
  extend_to_the_end(piece.vertices, vertices);
  extend_to_the_end(piece.facets, facets);
  extend_to_the_end(piece.edges, edges);
  Vec3 mean;
  for (const Vec3 vertex : piece.vertices.of(vertices)) {
    core_box = core_box.with(vertex);
    mean = mean + vertex * (1.0 / piece.vertices.count);
  }
  double depth = piece.has_interior() ? infinity : 0;
  if (piece.kind == Piece::Kind::solid) {
    for (const Facet& facet : piece.facets.of(facets)) depth = std::min(depth, -facet.height_of(mean));
  }
  piece.thickness = std::max(depth, 0.0) + piece.radius;
  thickness = std::min(thickness, piece.thickness);
  rounding = std::max(rounding, piece.radius);
  has_half_space = has_half_space || piece.kind == Piece::Kind::half_space;
  pieces.push_back(piece);
}

void PieceSet::build_tree() {
  std::vector<RTree::Item> items;
  for (std::uint32_t i = 0; i < pieces.size(); ++i) {
    if (pieces.size() == 1 || pieces[i].kind == Piece::Kind::half_space) {
      unindexed.push_back(i);
    } else {
      items.push_back({box_of(pieces[i]), i});
    }
  }
  tree = RTree(axes, std::move(items));
}

Box PieceSet::box_of(const Piece& piece) const {
  Box box;
  for (const Vec3 vertex : piece.vertices.of(vertices)) box = box.with(vertex);
  return box.grown(piece.radius);
}

std::span<const Facet> PieceSet::facets_of(const Piece& piece, std::array<Facet, 2>& room) const {
  if (piece.kind != Piece::Kind::triangle) return piece.facets.of(facets);
  const std::span<const Vec3> corners = piece.vertices.of(vertices);
  const Vec3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (area == Vec3{}) return {};
  const Vec3 normal = unit(area);
  room = {Facet{normal, dot(normal, corners[0])}, Facet{-normal, -dot(normal, corners[0])}};
  return room;
}

}  // namespace osculate::detail::scene
