#include "ccd/rigid2d/advance/adapter.hpp"

namespace osculate::detail {
namespace {

Feature name_in_model(const ShapeData& shape, const Site& site) {
  if (shape.hull().count > 0) return name_of(shape, 0, site);
  const Face& face = shape.convex_pieces().faces[site.index];
  const std::uint32_t part = shape.convex_pieces().pieces[face.piece].part;
  if (!site.on_face) return {part, Feature::Kind::vertex, face.vertex};
  return {part, Feature::Kind::edge,
          edge_near(shape.parts()[part], face.edges, face.from + site.along * face.tangent)};
}

}  // namespace

bool make_task(const Body& a, const Body& b, const Settings& settings, OutlineTask& task) {
  const std::array<const ShapeData*, 2> shapes{&ShapeData::of(a.shape), &ShapeData::of(b.shape)};
  Request request = request_of(settings);
  if (!is_in_range(request) || (shapes[0]->hull().count > 0 && shapes[1]->hull().count > 0)) return false;
  for (const int body : {0, 1}) {
    const Hull& hull = shapes[body]->hull();
    if (hull.count == 0 && hull.half_plane) return false;
    task.trees[body] =
        hull.count == 0 || hull.count > CapsuleBlock::size ? shapes[body]->edge_tree() : EdgeTree{};
  }
  // Bodies that never touch are a miss whatever the slop. If they do touch, the later stages find how deep
  // they sink.
  const bool has_slop = std::exchange(request.slop, 0) > 0;
  task.task = task_of(shapes[0]->hull(), shapes[1]->hull(), a.motion, b.motion, request);
  task.task.ignores_slop = has_slop;
  return true;
}

std::uint32_t number_in_input(const ShapeData& shape, std::uint32_t part, int corner, bool on_face,
                              double along) {
  // Both faces of a segment are its edge 0.
  if (shape.hull().as_given && shape.hull().count == 2) return on_face ? 0 : corner;
  const Outline& outline = shape.outlines()[part];
  if (!on_face) return outline.corners[corner];
  const std::vector<Vec2>& vertices = shape.parts()[part].vertices;
  const Vec2 from = vertices[outline.corners[corner]];
  const Vec2 to = vertices[outline.corners[(corner + 1) % outline.corners.size()]];
  return edge_near(shape.parts()[part], outline.side(corner), from + along * unit(to - from));
}

void write_device_verdict(const Query& query, const Verdict& verdict, Impact& impact) {
  const ShapeData& a = ShapeData::of(query.a.shape);
  const ShapeData& b = ShapeData::of(query.b.shape);
  if (a.hull().count > 0 && b.hull().count > 0) return write_verdict(a, b, verdict, impact);
  write_without_contacts(verdict, impact);
  const ContactPoint& at = verdict.contacts[0];
  impact.contacts =
      Contacts(Contact{at.point, verdict.normal, name_in_model(a, at.site[0]), name_in_model(b, at.site[1])});
}

}  // namespace osculate::detail
