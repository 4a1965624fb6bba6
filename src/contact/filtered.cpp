#include "contact/filtered.hpp"

namespace osculate::detail {
namespace {

Contact contact_of(const std::array<const ShapeData*, 2>& shapes, double separation, const Verdict& verdict) {
  const ShapeData& own = *shapes[verdict.owner];
  const ShapeData& other = *shapes[1 - verdict.owner];
  Feature edge{0, Feature::Kind::edge, static_cast<std::uint32_t>(verdict.face)};
  Feature vertex{0, Feature::Kind::vertex, static_cast<std::uint32_t>(verdict.vertex)};
  if (!own.hull().as_given) {
    const HullCorner& face = own.hull().corners[verdict.face];
    const Vec2 point = rotated({face.offset, verdict.along}, {face.normal_x, face.normal_y});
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
  if (!hit) {
    static_cast<Touch&>(impact) = {};
    return true;
  }
  const Contact contact =
      contact_of({&ShapeData::of(a.shape), &ShapeData::of(b.shape)}, settings.separation, verdict);
  static_cast<Touch&>(impact) = {.t = {verdict.lo, verdict.hi},
                                 .point = contact.point,
                                 .normal = contact.normal,
                                 .features = Features::vertex_edge,
                                 .before = State::apart,
                                 .after = State::penetrating,
                                 .transition = Transition::entering,
                                 .order = 1,
                                 .sign = -1,
                                 .depth_bound = std::nullopt,
                                 .contacts = Contacts(contact)};
  return true;
}

}  // namespace osculate::detail
