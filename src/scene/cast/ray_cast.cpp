#include "scene/cast/ray_cast.hpp"

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "scene/index/ray.hpp"

namespace osculate::detail::scene {
namespace {

void describe_contact(const Shape& /*shape*/, const PieceSet& pieces, const RayFindings::Hit& hit,
                      Impact& impact) {
  const Piece& piece = pieces.pieces[hit.piece];
  const Feature edge{piece.part, Feature::Kind::edge, piece.facets.of(pieces.facets)[hit.facet].name[0]};
  impact.features = Features::vertex_edge;
  impact.contacts = Contacts({impact.point, impact.normal, {}, edge});
}

void describe_contact(const space::Shape& shape, const PieceSet& pieces, const RayFindings::Hit& hit,
                      space::Impact& impact) {
  const Piece& piece = pieces.pieces[hit.piece];
  space::Contact contact{
      impact.point, impact.normal, {}, {piece.part, space::Feature::Kind::face, {}, piece.triangle}};
  std::array<std::uint32_t, 3>& name = contact.b.vertices;
  if (piece.kind == Piece::Kind::triangle) {
    name = rigid3d::ShapeData::of(shape).mesh_of(hit.piece).triangles[piece.triangle];
    std::ranges::sort(name);
    if (hit.facet == 1) std::swap(name[1], name[2]);
  } else {
    name = piece.facets.of(pieces.facets)[hit.facet].name;
  }
  impact.features = space::Features::vertex_face;
  impact.contacts.assign({&contact, 1});
}

}  // namespace

template <class In>
bool try_as_ray(const CastScope<In>& scope, const PieceSet& shape, const Path& path, const Settings& settings,
                Wanted wanted, BasicCastResult<In>& result) {
  const auto [start, end] = settings.window;
  const double duration = end - start;
  const SweptBox ray{path.position_at(start), duration * path.velocity, {}};
  const double error = path.error(shape, magnitude(settings.window));
  const double time = scope.frozen_at.value_or(start);
  const SceneIndex& scene = scope.store.index;
  RayFindings findings;
  scene.sweep({ray.from, ray.move, all_axes(2 * error)}, scope.times(settings.window), scope.among,
              scope.filter, findings.limit, [&](std::uint32_t index, double arrival) {
                const Slot& slot = scene[index];
                if (slot.is_one_way || !(slot.stands_still || scope.frozen_at))
                  return findings.add_doubt(arrival);
                const double both = error + slot.error_until(std::abs(time));
                if (slot.stands_still) return trace_ray(ray, index, *slot.shape, slot.frame, both, findings);
                trace_ray(ray, index, *slot.shape, slot.path.frame_at(time), both, findings);
              });
  if (findings.is_miss()) {
    make_a_miss(result, settings);
    return true;
  }

  // The margins of a hit leave room for the rounding of these two products.
  const RayFindings::Hit& hit = findings.first;
  const Interval t{below(start + hit.fraction.lo * duration), above(start + hit.fraction.hi * duration)};
  const bool is_settled = findings.is_plain_hit() || (wanted == Wanted::any && hit.fraction.hi < 1);
  if (!is_settled ||
      !(start < t.lo && t.hi <= end && t.hi - t.lo <= settings.tolerance.value_or(1e-9 * duration)))
    return false;
  const Slot& slot = scene[hit.body];
  std::array<Facet, 2> room;
  const Facet& facet = slot.shape->facets_of(slot.shape->pieces[hit.piece], room)[hit.facet];
  result.status = Status::hit;
  result.t = t;
  result.t_safe = t.lo;
  result.point = as<typename In::Vector>(ray.from + middle(hit.fraction) * ray.move);
  result.normal = as<typename In::Vector>(Vec3{} - slot.frame_at(time).turned(facet.normal));
  result.after = State::penetrating;
  result.transition = Transition::entering;
  result.order = 1;
  result.sign = -1;
  describe_contact(scope.store.bodies[hit.body].shape, *slot.shape, hit, result);
  result.body = scene.id_of(hit.body);
  result.user_data = slot.user_data;
  return true;
}

template bool try_as_ray(const CastScope<Plane>&, const PieceSet&, const Path&, const Settings&, Wanted,
                         BasicCastResult<Plane>&);
template bool try_as_ray(const CastScope<Space>&, const PieceSet&, const Path&, const Settings&, Wanted,
                         BasicCastResult<Space>&);

}  // namespace osculate::detail::scene
