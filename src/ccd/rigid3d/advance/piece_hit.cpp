#include "ccd/rigid3d/advance/piece_hit.hpp"

#include "ccd/rigid3d/advance/adapter.hpp"
#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// A piece, and its vertices that are highest along a direction, as `prove_hit` takes them.
class PieceTop {
 public:
  /// Vertices within `thickness` of the highest count as level with it.
  PieceTop(const ShapeData& shape, std::uint32_t piece, Vec3 direction, double thickness) {
    if (piece < shape.tables().size()) {
      table = &shape.tables()[piece];
    } else {
      const TriangleMesh& mesh = shape.mesh_of(piece);
      table = &own_table_.emplace(triangle_.emplace(mesh, piece - mesh.first_piece));
      // A triangle with an area is penetrated by what crosses it, whether its mesh is a solid or a surface.
      own_table_->is_solid = triangle_->dimension == 2;
    }
    if (table->is_half_space) return;
    const PolytopeView& polytope = *table->polytope;
    const std::uint32_t peak = climb(polytope, direction, 0);
    flood(polytope, direction, peak, dot(direction, polytope.vertices[peak]) - thickness, top);
    if (triangle_) look_at_neighbours(direction);
  }

  [[nodiscard]] bool is_flattened_triangle() const { return triangle_ && triangle_->dimension < 2; }

  const SupportTable* table;
  TopVertices top{.numbers = {}, .count = 1, .next_height = -infinity};
  std::uint32_t first_triangle = 0;  ///< In a mesh, the lowest-numbered one that has these vertices.

 private:
  /// A feature of a mesh is exposed only if it is so in every triangle that has it.
  void look_at_neighbours(Vec3 direction) {
    const TriangleMesh& mesh = *triangle_->mesh;
    space::Triangle numbers{};
    for (std::uint32_t i = 0; i < top.count; ++i) numbers[i] = triangle_->input_numbers[top.numbers[i]];
    const std::span<const std::uint32_t> feature = std::span(numbers).first(top.count);
    first_triangle = triangle_->triangle;
    if (top.count == 3) return;
    for (const std::uint32_t neighbour : mesh.triangles_at(feature[0])) {
      if (!mesh.has_corners(neighbour, feature)) continue;
      first_triangle = std::min(first_triangle, neighbour);
      for (const std::uint32_t corner : mesh.triangles[neighbour]) {
        if (std::ranges::find(feature, corner) == feature.end())
          top.next_height = std::max(top.next_height, dot(direction, mesh.vertices[corner]));
      }
    }
  }

  std::optional<Polytope> triangle_;
  std::optional<OwnedSupportTable> own_table_;
};

bool has_feature(const ShapeData& shape, std::uint32_t piece, const space::Feature& feature) {
  if (piece < shape.convex_pieces().size()) return shape.convex_pieces()[piece].part == feature.part;
  const TriangleMesh& mesh = shape.mesh_of(piece);
  const std::uint32_t triangle = piece - mesh.first_piece;
  if (mesh.part != feature.part) return false;
  // A second triangle with the same corners is another face.
  if (feature.kind == space::Feature::Kind::face) return triangle == feature.triangle;
  return mesh.has_corners(
      triangle, std::span(feature.vertices).first(feature.kind == space::Feature::Kind::edge ? 2 : 1));
}

}  // namespace

bool prove_hit_of_pieces(const RelativePath& path, const RelativePose& pose,
                         std::array<std::uint32_t, 2> pieces, Vec3 axis, double safe, space::Impact& hit) {
  const auto& [a, b] = path.bodies;
  const double thickness = 64 * path.error;
  const PieceTop of_a(*a.shape, pieces[0], axis, thickness);
  const PieceTop of_b(*b.shape, pieces[1], -pose.turn.turned_back(axis), thickness);
  const double clearance = of_a.table->radius + of_b.table->radius + path.separation;
  // A triangle without an area bounds nothing, so only a clearance makes it something to penetrate.
  if (clearance == 0 && (of_a.is_flattened_triangle() || of_b.is_flattened_triangle())) return false;

  const double t = pose.t;
  const Vec3 spin = pose.to_world.turned_back(a.motion.spin());
  const Vec3 position = pose.centre - a.motion.centre();
  const Vec3 velocity = a.motion.velocity() + t * a.motion.acceleration();
  const Approach approach{
      .a = {of_a.table, a.motion.centre(), spin, a.arm},
      .b = {of_b.table, b.motion.centre(), pose.to_world.turned_back(b.motion.spin()), b.arm},
      .is_swapped = path.is_swapped,
      .t = t,
      .safe = safe,
      .end = path.window.hi,
      .tolerance = path.tolerance,
      .axis = axis,
      .turn = pose.turn,
      .offset = pose.offset,
      .position = position,
      .velocity = pose.to_world.turned_back(b.motion.velocity() - a.motion.velocity() +
                                            t * (b.motion.acceleration() - a.motion.acceleration())),
      .to_world = pose.to_world,
      .world_position = a.motion.position() + t / 2 * (a.motion.velocity() + velocity),
      .world_velocity = velocity,
      .clearance = clearance,
      .size = path.size,
      .most_speed = path.most_speed,
      .most_acceleration = path.most_acceleration,
      .rates = a.rate + b.rate,
      .epsilon = path.epsilon};
  // Features that meet along a segment or in a patch would share it with their neighbours.
  const auto dimension = [](const PieceTop& piece) {
    return piece.table->is_half_space ? 2 : std::min(piece.top.count, 3U) - 1;
  };
  space::Contact contact;
  Verdict verdict{.room = {&contact, 1}};
  if (dimension(of_a) + dimension(of_b) > 2 || !prove_hit(approach, {of_a.top, of_b.top}, verdict) ||
      verdict.contact_count != 1)
    return false;

  contact.a.triangle = (path.is_swapped ? of_b : of_a).first_triangle;
  contact.b.triangle = (path.is_swapped ? of_a : of_b).first_triangle;
  write_impact(verdict, hit);
  return true;
}

bool has_contact(const RelativePath& path, std::array<std::uint32_t, 2> pieces,
                 const space::Contact& contact) {
  return has_feature(*path.bodies[0].shape, pieces[0], path.is_swapped ? contact.b : contact.a) &&
         has_feature(*path.bodies[1].shape, pieces[1], path.is_swapped ? contact.a : contact.b);
}

}  // namespace osculate::detail::rigid3d
