#include "ccd/rigid2d/classify/report.hpp"

#include "ccd/rigid2d/classify/manifold.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <tuple>

namespace osculate::detail {
namespace {

/// How a feature's gap behaves just after the instant, and the axis that gives its normal.
struct Closing {
  TaylorTerm term;
  FeaturePair axis;
  bool leaving = true;  ///< The axis is the one for just after the instant, and not the one for just before.
};

/// The leading axis of whichever gap is lowest on one side of the instant.
LeadingAxis lowest_axis(Snapshot& now, std::span<const PairTouch> gaps, Side side) {
  LeadingAxis lowest;
  for (const PairTouch& gap : gaps) {
    const LeadingAxis lead = leading_axis_of(now, gap, side);
    if (lead.axis != nullptr && (lowest.axis == nullptr || is_lower(lead.term, lowest.term, side)))
      lowest = lead;
  }
  return lowest;
}

/// Features that go on to penetrate take the normal from just after the instant. Others take the one with
/// which they arrived.
Closing closing_of(Snapshot& now, std::span<const PairTouch> gaps, State after) {
  const LeadingAxis onward = lowest_axis(now, gaps, Side::after);
  if (onward.axis == nullptr) return {{}, gaps.front().axes.front().zeros.front()};
  if (after == State::penetrating && onward.term.sign < 0) return {onward.term, onward.axis->zeros.front()};
  const LeadingAxis arrival = lowest_axis(now, gaps, Side::before);
  const bool arrives = sign_on(arrival.term, Side::before) > 0;
  return {onward.term, (arrives ? arrival : onward).axis->zeros.front(), !arrives};
}

Closing closing_of(Snapshot& now, const TouchingFeature& feature, State after) {
  Closing fastest = closing_of(now, feature.gaps, after);
  if (after != State::penetrating) return fastest;
  for (const TouchingFeature::Member& member : feature.members) {
    const LeadingAxis passing = passing_through(now, *member.touch);
    if (passing.axis != nullptr && is_lower(passing.term, fastest.term, Side::after))
      fastest = {passing.term, passing.axis->zeros.front(), false};
  }
  return fastest;
}

/// For a point or a segment that goes in at a seam or a joint, no gap turns negative. This picks the face
/// under which it sinks fastest instead.
void close_into_seam(Snapshot& now, const TouchingFeature& feature, Closing& closing) {
  for (const PairTouch& gap : feature.gaps) {
    for (const Axis& axis : gap.axes) {
      const LeadingAxis lead =
          leading_axis_of(now, gap, Side::after, [&](const Axis& other) { return &other == &axis; });
      if (lead.term.sign < 0 && is_lower(lead.term, closing.term, Side::after))
        closing = {lead.term, axis.zeros.front()};
    }
  }
}

/// The index of the feature that closes fastest. Among those that tie to within rounding, it picks one with
/// the most edges, so that the label does not depend on the order of the list.
std::size_t fastest_of(std::span<const TouchingFeature> manifold, std::span<const Closing> closings) {
  const auto closes_faster = [](const Closing& x, const Closing& y) {
    return is_lower(x.term, y.term, Side::after);
  };
  const auto fastest = std::ranges::min_element(closings, closes_faster);
  auto best = static_cast<std::size_t>(fastest - closings.begin());
  for (std::size_t i = 0; i < closings.size(); ++i) {
    const TaylorTerm& term = closings[i].term;
    const bool ties = term.sign == fastest->term.sign && term.order == fastest->term.order &&
                      (term.sign == 0 || std::abs(term.log_size - fastest->term.log_size) <= 1e-9);
    if (ties && manifold[i].kind > manifold[best].kind) best = i;
  }
  return best;
}

Contact contact_at(const Snapshot& now, PiecePair pair, const ContactLocation& location, Vec2 normal) {
  const BodyPair& bodies = now.bodies();
  const int vertex_body = location.site[1].inside ? 0 : 1;
  const Vec2 vertex = bodies.shape(vertex_body).faces[location.site[vertex_body].face].from;
  const double own = bodies.piece(pair, vertex_body).radius;
  const double out = (bodies.clearance(pair).value + own - bodies.piece(pair, 1 - vertex_body).radius) / 2;
  const auto feature = [&](int body) {
    const auto [face, inside] = location.site[body];
    return inside ? bodies.edge_feature(body, face, now.motion_bounds().position(body, vertex))
                  : bodies.vertex_feature(body, face);
  };
  return {now.motion_bounds().world_position(vertex_body, vertex) + (vertex_body == 0 ? out : -out) * normal,
          normal, feature(0), feature(1)};
}

Vec2 normal_of(const Snapshot& now, const Closing& closing) {
  return world_normal(now.bodies(), closing.axis, now.motion_bounds(), closing.leaving);
}

/// A contact for each member of a feature. In a reflex corner each side has its own normal, and the contacts
/// that have the feature's normal come first.
std::vector<Contact> contacts_of(Snapshot& now, const TouchingFeature& feature, const Closing& closing,
                                 State after) {
  const Vec2 normal = normal_of(now, closing);
  std::vector<Contact> contacts;
  for (const TouchingFeature::Member& member : feature.members) {
    const bool has_own =
        member.gap && feature.gaps.size() > 1 && member.touch->pair != now.bodies().pieces(closing.axis);
    const Vec2 own =
        has_own ? normal_of(now, closing_of(now, {&feature.gaps[*member.gap], 1}, after)) : normal;
    contacts.push_back(contact_at(now, member.touch->pair, member.location, own));
  }
  std::stable_partition(contacts.begin(), contacts.end(),
                        [normal](const Contact& c) { return c.normal == normal; });
  return contacts;
}

/// The middle of the chosen stretch, after joining it with all other stretches that continue it without a
/// break. A break within the rounding error is not seen, which affects only the reported point.
Vec2 middle_of_stretch(std::span<const TouchingFeature> manifold,
                       std::span<const std::vector<Contact>> contacts, std::size_t chosen, double rounding) {
  const Contact& reference = contacts[chosen].front();
  const auto along = [&reference](const Contact& c) { return cross(reference.normal, c.point); };
  const auto is_in_line = [&](const Contact& c) {
    return std::abs(dot(reference.normal, c.point - reference.point)) <= rounding &&
           dot(reference.normal, c.normal) > 0;
  };
  using Ends = std::ranges::minmax_result<Contact>;
  std::vector<Ends> others;
  for (std::size_t i = 0; i < manifold.size(); ++i) {
    if (manifold[i].kind == Features::edge_edge && std::ranges::all_of(contacts[i], is_in_line))
      others.push_back(std::ranges::minmax(contacts[i], {}, along));
  }
  Ends whole = std::ranges::minmax(contacts[chosen], {}, along);
  std::ranges::sort(others, {}, [&](const Ends& ends) { return along(ends.min); });
  for (const Ends& ends : others) {
    if (along(ends.min) <= along(whole.max) + rounding && along(ends.max) > along(whole.max))
      whole.max = ends.max;
  }
  std::ranges::sort(others, {}, [&](const Ends& ends) { return -along(ends.max); });
  for (const Ends& ends : others) {
    if (along(ends.max) >= along(whole.min) - rounding && along(ends.min) < along(whole.min))
      whole.min = ends.min;
  }
  return 0.5 * (whole.min.point + whole.max.point);
}

}  // namespace

Contacts sorted_contacts(std::vector<Contact> contacts) {
  const auto features = [](const Contact& c) {
    return std::tuple(c.a.part, c.a.index, c.a.kind, c.b.part, c.b.index, c.b.kind);
  };
  std::ranges::stable_sort(contacts, {}, features);
  contacts.erase(std::unique(contacts.begin(), contacts.end(),
                             [&](const Contact& x, const Contact& y) { return features(x) == features(y); }),
                 contacts.end());
  return Contacts(std::move(contacts));
}

void report_contacts(Snapshot& now, std::span<const PairTouch> touches, Touch& touch) {
  const std::vector<TouchingFeature> manifold = find_manifold(now, touches);
  if (manifold.empty()) throw Error("the deepest precision left the touching features unclear");
  std::vector<Closing> closings;
  closings.reserve(manifold.size());
  for (const TouchingFeature& feature : manifold) closings.push_back(closing_of(now, feature, touch.after));
  if (touch.after == State::penetrating &&
      std::ranges::none_of(closings, [](const Closing& closing) { return closing.term.sign < 0; })) {
    for (std::size_t i = 0; i < manifold.size(); ++i) close_into_seam(now, manifold[i], closings[i]);
  }
  std::vector<std::vector<Contact>> contacts;
  contacts.reserve(manifold.size());
  for (std::size_t i = 0; i < manifold.size(); ++i)
    contacts.push_back(contacts_of(now, manifold[i], closings[i], touch.after));

  const std::size_t best = fastest_of(manifold, closings);
  touch.features = manifold[best].kind;
  touch.normal = contacts[best].front().normal;
  touch.point = contacts[best].front().point;
  if (touch.features == Features::edge_edge) {
    const double rounding = now.motion_bounds().slack() + 16 * roundoff * taxicab(touch.point);
    touch.point = middle_of_stretch(manifold, contacts, best, rounding);
  }
  // If several features share a contact, the fastest one's normal is kept, and otherwise that of a stretch.
  std::vector<Contact> all = contacts[best];
  for (const std::vector<Contact>& some : contacts) all.insert(all.end(), some.begin(), some.end());
  touch.contacts = sorted_contacts(std::move(all));
}

}  // namespace osculate::detail
