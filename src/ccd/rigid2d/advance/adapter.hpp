#pragma once

// Converts a query to a task for the filter, and the filter's verdict to an `Impact`. Most of these functions
// run once for each query on the fastest path, so they are inline.

#include "ccd/rigid2d/advance/outline_task.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"

#include <osculate/toi.hpp>

#include <memory>
#include <tuple>

namespace osculate::detail {

inline double slop_of(const Settings& settings) {
  return settings.first == First::penetration ? settings.slop : 0;
}

inline Request request_of(const Settings& settings) {
  const bool valid = settings.slop >= 0 && settings.slop <= 1e30 && settings.max_precision >= 53 &&
                     settings.max_precision <= limits::precision;
  return {settings.window, settings.separation, slop_of(settings),
          valid ? settings.tolerance.value_or(1e30) : -1};
}

OSCULATE_HOST bool fits_hull_filter(const Hull& a, const Hull& b, const Request& request) {
  return a.count > 0 && b.count > 0 && !(a.half_plane && b.half_plane) && is_in_range(request);
}

/// Makes a task for the filter for hulls. Returns false if a shape has no hull, or the settings are invalid.
OSCULATE_HOST bool make_task(const Body& a, const Body& b, const Settings& settings, Task& task) {
  const Hull& hull_a = ShapeData::of(a.shape).hull();
  const Hull& hull_b = ShapeData::of(b.shape).hull();
  const Request request = request_of(settings);
  if (!fits_hull_filter(hull_a, hull_b, request)) return false;
  task = task_of(hull_a, hull_b, a.motion, b.motion, request);
  return true;
}

/// Makes a task for the filter for outlines. That filter takes every shape except one that has a half-plane
/// among other parts.
/// @pre The filter for hulls cannot take the query.
[[nodiscard]] bool make_task(const Body& a, const Body& b, const Settings& settings, OutlineTask& task);

/// The index among the input's vertices or edges of a site on a part's outline. It takes the site's members
/// one by one, so that a caller can keep a whole verdict in registers.
[[nodiscard]] std::uint32_t number_in_input(const ShapeData& shape, std::uint32_t part, int corner,
                                            bool on_face, double along);

OSCULATE_HOST Feature name_of(const ShapeData& shape, std::uint32_t part, const Site& site) {
  const bool is_plain = shape.hull().as_given && shape.hull().count != 2;
  return {part, static_cast<Feature::Kind>(site.on_face),
          is_plain ? static_cast<std::uint32_t>(site.index)
                   : number_in_input(shape, part, site.index, site.on_face, site.along)};
}

/// Replaces the contacts by those of a hit, in place. Building a list and moving it in would cost a tenth of
/// the query.
OSCULATE_HOST void write_contacts(const ShapeData& a, const ShapeData& b, const Verdict& hit,
                                  Contacts& contacts, std::array<std::uint32_t, 2> part = {}) {
  const auto contact = [&](const ContactPoint& at) OSCULATE_INLINE {
    return Contact{{at.point.x, at.point.y},
                   {hit.normal.x, hit.normal.y},
                   name_of(a, part[0], at.site[0]),
                   name_of(b, part[1], at.site[1])};
  };
  const Contact first = contact(hit.contacts[0]);
  std::destroy_at(&contacts);
  if (hit.contact_count == 1) {
    std::construct_at(&contacts, first);
    return;
  }
  const Contact second = contact(hit.contacts[1]);
  const auto key = [](const Contact& c) { return std::tuple(c.a.index, c.a.kind, c.b.index, c.b.kind); };
  const bool in_order = key(first) < key(second);
  std::construct_at(&contacts, in_order ? first : second, in_order ? second : first);
}

/// The labels of `Touch`. The filter proves only hits that enter at order 1.
struct FilterLabels {
  Features features;
  State before = State::apart;
  State after = State::penetrating;
  Transition transition = Transition::entering;
  int order = 1;
  int sign = -1;
};

OSCULATE_HOST FilterLabels labels_of(const Verdict& hit) {
  // In one contact, at most one of the two sites is on a face.
  const int faces =
      static_cast<int>(hit.contacts[0].site[0].on_face) + static_cast<int>(hit.contacts[0].site[1].on_face);
  return {hit.contact_count == 2 ? Features::edge_edge : static_cast<Features>(faces)};
}

/// Overwrites a result with a miss of the filter.
OSCULATE_HOST void write_miss(double end, Impact& impact) {
  impact.t = {};
  impact.point = impact.normal = Vec2{};
  impact.features = Features::vertex_edge;
  impact.before = impact.after = State::apart;
  impact.transition = Transition::resting;
  impact.order = impact.sign = 0;
  impact.depth_bound.reset();
  if (!impact.contacts.empty()) impact.contacts = {};
  impact.status = Status::miss;
  impact.stage = Stage::filter;
  impact.t_safe = end;
  impact.depth = 0;
  impact.message.clear();
}

/// Overwrites a result with a hit or an overlap. The caller must still write the contacts of a hit.
OSCULATE_HOST void write_without_contacts(const Verdict& verdict, Impact& impact) {
  if (verdict.outcome == Outcome::overlap) {
    write_miss(verdict.safe, impact);
    impact.status = Status::overlap;
    impact.normal = verdict.normal;
    impact.depth = verdict.depth;
    return;
  }
  const FilterLabels labels = labels_of(verdict);
  impact.t = {verdict.lo, verdict.hi};
  impact.point = point_of(verdict);
  impact.normal = verdict.normal;
  impact.features = labels.features;
  impact.before = labels.before;
  impact.after = labels.after;
  impact.transition = labels.transition;
  impact.order = labels.order;
  impact.sign = labels.sign;
  impact.depth_bound.reset();
  impact.status = Status::hit;
  impact.stage = Stage::filter;
  impact.t_safe = verdict.safe;
  impact.depth = 0;
  impact.message.clear();
}

OSCULATE_HOST void write_verdict(const ShapeData& a, const ShapeData& b, const Verdict& verdict,
                                 Impact& impact, std::array<std::uint32_t, 2> part = {}) {
  write_without_contacts(verdict, impact);
  if (verdict.outcome == Outcome::hit) write_contacts(a, b, verdict, impact.contacts, part);
}

/// Writes a hit or an overlap that a device found. If a shape has no hull, the device numbers its sites as
/// the faces of its `ConvexPieces`.
void write_device_verdict(const Query& query, const Verdict& verdict, Impact& impact);

}  // namespace osculate::detail
