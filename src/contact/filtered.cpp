#include "contact/filtered.hpp"

#include <array>
#include <memory>

namespace osculate::detail {
namespace {

/// The input's edge that holds the point at a coordinate along a face.
std::uint32_t edge_at(const Part& part, EdgeRun edges, Vec2 from, Vec2 normal, double along) {
  return edge_near(part, edges, rotated({dot(normal, from), along}, normal));
}

[[gnu::always_inline]] inline Feature name_vertex(const ShapeData& shape, std::uint32_t corner) {
  if (shape.hull().as_given) return {0, Feature::Kind::vertex, corner};
  if (shape.hull().count > 0) return {0, Feature::Kind::vertex, shape.outlines()[0].corners[corner]};
  const Face& face = shape.model().faces[corner];
  return {shape.model().pieces[face.piece].part, Feature::Kind::vertex, face.vertex};
}

[[gnu::always_inline]] inline Feature name_edge(const ShapeData& shape, std::uint32_t index, double along) {
  const Hull& hull = shape.hull();
  if (hull.as_given) return {0, Feature::Kind::edge, hull.count == 2 ? 0 : index};
  if (hull.count > 0) {
    const HullCorner& face = hull.corners[index];
    return {0, Feature::Kind::edge,
            edge_at(shape.parts()[0], shape.outlines()[0].side(index), {face.x, face.y},
                    {face.normal_x, face.normal_y}, along)};
  }
  const Face& face = shape.model().faces[index];
  const std::uint32_t part = shape.model().pieces[face.piece].part;
  return {part, Feature::Kind::edge,
          edge_at(shape.parts()[part], face.edges, face.from, face.normal(), along)};
}

[[gnu::always_inline]] inline Contact name_contact(const Body& a, const Body& b, const Verdict& verdict,
                                                   Vec2 point, Vec2 normal) {
  const std::array<const ShapeData*, 2> shapes{&ShapeData::of(a.shape), &ShapeData::of(b.shape)};
  const auto face = static_cast<std::uint32_t>(verdict.face);
  const Feature own = verdict.at_corner ? name_vertex(*shapes[verdict.owner], face)
                                        : name_edge(*shapes[verdict.owner], face, verdict.along);
  const Feature other = name_vertex(*shapes[1 - verdict.owner], static_cast<std::uint32_t>(verdict.vertex));
  return verdict.owner == 0 ? Contact{point, normal, own, other} : Contact{point, normal, other, own};
}

/// Field by field, since building a whole result and moving it in costs a tenth of the query.
[[gnu::always_inline]] inline void write_impact(const Verdict& verdict, const Contact& contact, double end,
                                                Stage stage, Impact& impact) {
  const bool hit = verdict.outcome == Outcome::hit;
  impact.stage = stage;
  impact.status = hit ? Status::hit : Status::miss;
  impact.t_safe = hit ? verdict.lo : end;
  impact.depth = 0;
  impact.message.clear();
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
}

}  // namespace

bool accept_verdict(const Body& a, const Body& b, const Settings& settings, const Verdict& verdict,
                    Impact& impact) {
  const bool hit = verdict.outcome == Outcome::hit && slop_of(settings) == 0;
  if (!hit && verdict.outcome != Outcome::miss) return false;
  Contact contact;
  if (hit) {
    const double rounding = ShapeData::of((verdict.owner == 0 ? b : a).shape).rounding();
    const Place place = place_of(verdict, rounding, settings.separation);
    contact = name_contact(a, b, verdict, place.point, place.normal);
  }
  write_impact(verdict, contact, settings.window.hi, Stage::filter, impact);
  return true;
}

void accept_placed(const Query& query, const Verdict& verdict, Vec2 point, Vec2 normal, Stage stage,
                   Impact& impact) {
  const Contact contact =
      verdict.outcome == Outcome::hit ? name_contact(query.a, query.b, verdict, point, normal) : Contact{};
  write_impact(verdict, contact, query.settings.window.hi, stage, impact);
}

}  // namespace osculate::detail
