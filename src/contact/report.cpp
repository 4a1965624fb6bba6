#include "contact/report.hpp"

#include "contact/proximity.hpp"
#include "contact/seams.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace osculate::detail {
namespace {

/// What one pair of pieces would report for the whole bodies.
struct Candidate {
  Germ germ;         ///< Just after the instant.
  const Axis* axis;  ///< Gives the normal.
  int standing;      ///< Of an axis that is exposed, 2; that is on a part's outline, 1; of another, 0.
  std::size_t spots;
  bool leaving = true;  ///< The axis is the one for just after the instant, and not just before.
};

Candidate candidate_of(Snapshot& now, const PairTouch& touch, State after, std::size_t spots,
                       const std::function<bool(const Axis&)>& is_exposed) {
  const Lead whole = lead_of(now, touch, Side::after);
  if (after == State::penetrating && passes_through(now, touch)) {
    const Lead arrival = lead_of(now, touch, Side::before, &Axis::is_face);
    return {{arrival.germ.order, -1, arrival.germ.log_size, {}}, arrival.axis, 2, spots, false};
  }
  const std::array<std::function<bool(const Axis&)>, 3> allowed{
      nullptr,
      [&](const Axis& axis) { return !axis.is_face() || !now.scene().face(axis.zeros.front()).seam; },
      is_exposed};
  for (int standing = 2; standing >= 0; --standing) {
    const Lead shown = lead_of(now, touch, Side::after, allowed[standing]);
    if (shown.axis == nullptr) continue;
    if (after == State::penetrating && shown.germ.sign < 0) return {shown.germ, shown.axis, standing, spots};
    // Pieces that do not close face the way from which they came.
    const Lead arrival = lead_of(now, touch, Side::before, allowed[standing]);
    const bool arrives = sign_on(arrival.germ, Side::before) > 0;
    return {whole.germ, arrives ? arrival.axis : shown.axis, standing, spots, !arrives};
  }
  return {whole.germ, &touch.axes.front(), 0, spots};
}

/// Of two that close equally fast, to rounding, a stretch says more than a point.
bool is_better(const Candidate& x, const Candidate& y) {
  if (x.germ.sign != y.germ.sign) return x.germ.sign < y.germ.sign;
  if (x.standing != y.standing) return x.standing > y.standing;
  if (x.germ.order != y.germ.order || std::abs(x.germ.log_size - y.germ.log_size) > 1e-9) {
    return is_lower(x.germ, y.germ, Side::after);
  }
  return x.spots > y.spots;
}

/// For a thin piece that enters a seam where no axis is exposed: the face under which it sinks fastest.
void close_into_seam(Snapshot& now, const PairTouch& touch, Candidate& candidate) {
  for (const Axis& axis : touch.axes) {
    const Lead lead = lead_of(now, touch, Side::after, [&](const Axis& other) { return &other == &axis; });
    if (lead.germ.sign < 0 && is_lower(lead.germ, candidate.germ, Side::after))
      candidate = {lead.germ, &axis, 0, candidate.spots};
  }
}

/// While the bodies do not penetrate, their gap is the least of the pieces', exposed or not. Between rounded
/// parts a point can go in under no face at all; its depth then grows with the way that it has gone.
Germ leading_germ(std::span<const Candidate> candidates, const Candidate& best, State after) {
  if (after == State::penetrating) return best.germ.sign < 0 ? best.germ : Germ{1, -1, 0, {}};
  return std::ranges::min(
             candidates,
             [](const Candidate& x, const Candidate& y) { return is_lower(x.germ, y.germ, Side::after); })
      .germ;
}

Contact contact_at(const Snapshot& now, PiecePair pair, const Spot& spot, Vec2 normal) {
  const Scene& scene = now.scene();
  const int pointed = spot.site[1].inside ? 0 : 1;
  const Vec2 vertex = scene.model(pointed).faces[spot.site[pointed].face].from;
  const double own = scene.piece(pair, pointed).radius;
  const double out = (scene.clearance(pair).value + own - scene.piece(pair, 1 - pointed).radius) / 2;
  const auto feature = [&](int body) {
    const auto [face, inside] = spot.site[body];
    return inside ? scene.edge_feature(body, face, now.passage().position(body, vertex))
                  : scene.vertex_feature(body, face);
  };
  return {now.passage().world_position(pointed, vertex) + (pointed == 0 ? out : -out) * normal, normal,
          feature(0), feature(1)};
}

/// The one point, or the middle of a stretch.
Vec2 middle_of(std::span<const Contact> contacts) {
  const auto [first, last] =
      std::ranges::minmax(contacts, {}, [](const Contact& c) { return cross(c.normal, c.point); });
  return 0.5 * (first.point + last.point);
}

}  // namespace

Contacts in_order(std::vector<Contact> contacts) {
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
  std::vector<std::vector<Spot>> spots;
  spots.reserve(touches.size());
  for (const PairTouch& pair : touches) spots.push_back(spots_of(now, pair, Side::at));
  const Exposure exposure(now, touches, spots);
  std::vector<Candidate> candidates;
  candidates.reserve(touches.size());
  for (std::size_t i = 0; i < touches.size(); ++i) {
    candidates.push_back(candidate_of(now, touches[i], touch.after, spots[i].size(),
                                      [&](const Axis& axis) { return exposure.is_exposed(i, axis); }));
  }
  if (touch.after == State::penetrating &&
      std::ranges::none_of(candidates, [](const Candidate& c) { return c.germ.sign < 0; })) {
    for (std::size_t i = 0; i < touches.size(); ++i) close_into_seam(now, touches[i], candidates[i]);
  }

  std::vector<std::size_t> ranking(touches.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::iter_swap(ranking.begin(),
                 std::ranges::min_element(ranking, is_better, [&](std::size_t i) { return candidates[i]; }));
  std::stable_sort(ranking.begin() + 1, ranking.end(), [&](std::size_t i, std::size_t j) {
    return candidates[i].standing > candidates[j].standing;
  });
  std::vector<Contact> contacts;
  for (const std::size_t i : ranking) {
    const Probe shown = candidates[i].axis->zeros.front();
    const Vec2 normal = world_normal(now.scene(), shown, now.passage(), candidates[i].leaving);
    for (const Spot& spot : spots[i]) contacts.push_back(contact_at(now, touches[i].pair, spot, normal));
  }

  const std::size_t best = ranking.front();
  if (spots[best].empty()) throw Error("the deepest precision left the touching features unclear");
  touch.point = middle_of(std::span(contacts).first(spots[best].size()));
  touch.normal = contacts.front().normal;
  const bool on_edge = spots[best][0].site[0].inside || spots[best][0].site[1].inside;
  touch.features = spots[best].size() > 1 ? Features::edge_edge
                   : on_edge              ? Features::vertex_edge
                                          : Features::vertex_vertex;
  const Germ germ = leading_germ(candidates, candidates[best], touch.after);
  touch.order = germ.order;
  touch.sign = germ.sign;
  touch.contacts = in_order(std::move(contacts));
}

}  // namespace osculate::detail
