#include "contact/filtered.hpp"

#include <memory>

namespace osculate::detail {
namespace {

Contact contact_of(const std::array<const ShapeData*, 2>& shapes, double separation, const Verdict& verdict) {
  const ShapeData& own = *shapes[verdict.owner];
  const ShapeData& other = *shapes[1 - verdict.owner];
  Feature edge{0, Feature::Kind::edge, static_cast<std::uint32_t>(verdict.face)};
  Feature vertex{0, Feature::Kind::vertex, static_cast<std::uint32_t>(verdict.vertex)};
  if (verdict.at_corner) {
    edge = {0, Feature::Kind::vertex,
            own.hull().as_given ? edge.index : own.outlines()[0].corners[edge.index]};
  } else if (own.hull().as_given) {
    if (own.hull().count == 2) edge.index = 0;
  } else {
    const HullCorner& face = own.hull().corners[verdict.face];
    const Vec2 normal{face.normal_x, face.normal_y};
    const Vec2 point = rotated({dot(normal, {face.x, face.y}), verdict.along}, normal);
    edge.index = edge_near(own.parts()[0], own.outlines()[0].side(edge.index), point);
  }
  if (!other.hull().as_given) vertex.index = other.outlines()[0].corners[vertex.index];

  const Vec2 outward{verdict.normal_x, verdict.normal_y};
  const Vec2 point = Vec2{verdict.vertex_x, verdict.vertex_y} - (other.rounding() + separation / 2) * outward;
  return verdict.owner == 0 ? Contact{point, outward, edge, vertex} : Contact{point, -outward, vertex, edge};
}

}  // namespace

bool accept_verdict(const Body& a, const Body& b, const Settings& settings, const Verdict& verdict,
                    Impact& impact) {
  const bool hit = verdict.outcome == Outcome::hit && slop_of(settings) == 0;
  if (!hit && verdict.outcome != Outcome::miss) return false;
  impact.stage = Stage::filter;
  impact.status = hit ? Status::hit : Status::miss;
  impact.t_safe = hit ? verdict.lo : settings.window.hi;
  impact.depth = 0;
  impact.message.clear();
  // Field by field, since building a whole result and moving it in costs a tenth of the query.
  const Contact contact =
      hit ? contact_of({&ShapeData::of(a.shape), &ShapeData::of(b.shape)}, settings.separation, verdict)
          : Contact{};
  impact.t = hit ? Interval{verdict.lo, verdict.hi} : Interval{};
  impact.point = contact.point;
  impact.normal = contact.normal;
  impact.features = hit && verdict.at_corner ? Features::vertex_vertex : Features::vertex_edge;
  impact.before = State::apart;
  impact.after = hit ? State::penetrating : State::apart;
  impact.transition = hit ? Transition::entering : Transition::resting;
  impact.order = hit ? 1 : 0;
  impact.sign = hit ? -1 : 0;
  impact.depth_bound.reset();
  std::destroy_at(&impact.contacts);
  if (hit) {
    std::construct_at(&impact.contacts, contact);
  } else {
    new (&impact.contacts) Contacts;
  }
  return true;
}

}  // namespace osculate::detail
