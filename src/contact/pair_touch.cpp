#include "contact/pair_touch.hpp"

#include "contact/best_faces.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

using Kind = Probe::Kind;

/// Each corner is behind both faces that meet at the other.
std::vector<Probe> facing_tests(const Scene& scene, Probe corners) {
  std::vector<Probe> tests;
  for (const Probe p : {corners, Probe{Kind::corners, 1 - corners.owner, corners.vertex, corners.face}}) {
    const Piece& piece = scene.piece(scene.pieces(p), p.owner);
    if (piece.form == Form::point) continue;
    tests.push_back(p.as(Kind::past_start));
    tests.push_back({Kind::before_end, p.owner, piece.previous(p.face), p.vertex});
  }
  return tests;
}

/// The sign of the least height under a face. If it is zero, `axis` gets the heights that are.
int examine_face(Snapshot& now, const FaceGap& face, const Piece& other, Axis& axis) {
  int least = now.sign(face.probe, Side::at);
  for_each_vertex(other, face.lowest, [&](std::uint32_t vertex) {
    if (least < 0) return;
    const Probe probe{Kind::height, face.probe.owner, face.probe.face, vertex};
    const int sign = now.sign(probe, Side::at);
    least = std::min(least, sign);
    if (sign == 0) axis.zeros.push_back(probe);
  });
  return least;
}

Germ least_germ(Snapshot& now, const Axis& axis, Side side) {
  Germ least = now.germ(axis.zeros.front());
  for (const Probe probe : axis.zeros) {
    if (const Germ germ = now.germ(probe); is_lower(germ, least, side)) least = germ;
  }
  return least;
}

/// Where a vertex of zero height lies on its face, if it does.
std::optional<BoundarySite> site_on_face(Snapshot& now, Probe probe, const Piece& piece, Side side) {
  if (piece.form == Form::half_plane) return BoundarySite{probe.face, true};
  const int past_start = now.sign(probe.as(Kind::past_start), side);
  if (past_start <= 0) return past_start == 0 ? std::optional(BoundarySite{probe.face, false}) : std::nullopt;
  const int before_end = now.sign(probe.as(Kind::before_end), side);
  if (before_end <= 0)
    return before_end == 0 ? std::optional(BoundarySite{piece.next(probe.face), false}) : std::nullopt;
  return BoundarySite{piece.form == Form::segment ? piece.first : probe.face, true};
}

}  // namespace

bool are_facing(Snapshot& now, Probe corners, Side side) {
  const std::vector<Probe> tests = facing_tests(now.scene(), corners);
  return std::ranges::none_of(tests,
                              [&](Probe p) { return now.scene().estimate(p, now.passage()).lo > 0; }) &&
         std::ranges::none_of(tests, [&](Probe p) { return now.sign(p, side) > 0; });
}

State examine_pair(Snapshot& now, PiecePair pair, PairTouch& touch) {
  const Scene& scene = now.scene();
  const std::optional<std::vector<FaceGap>> faces = best_faces(scene, pair, now.passage(), 0);
  if (!faces) return State::apart;
  touch = {pair, {}};
  for (const FaceGap& face : *faces) {
    Axis axis;
    const int sign = examine_face(now, face, scene.piece(pair, 1 - face.probe.owner), axis);
    if (sign > 0) return State::apart;
    if (sign == 0) touch.axes.push_back(std::move(axis));
  }
  // Faces alone give the gap's sign and order, unless there are rounded corners, or no faces across the ends.
  const int clearance = scene.clearance(pair).sign;
  if (clearance > 0 || (clearance == 0 && scene.piece(pair, 0).is_thin() && scene.piece(pair, 1).is_thin())) {
    for (const Probe corners : nearest_corners(scene, pair, *faces)) {
      if (scene.estimate(corners, now.passage()).hi < 0 || !are_facing(now, corners, Side::at)) continue;
      const int sign = now.sign(corners, Side::at);
      if (sign > 0) return State::apart;
      if (sign == 0) touch.axes.push_back({{corners}});
    }
  }
  return touch.axes.empty() ? State::penetrating : State::touching;
}

Lead lead_of(Snapshot& now, const PairTouch& touch, Side side,
             const std::function<bool(const Axis&)>& allowed) {
  Lead best;
  for (const Axis& axis : touch.axes) {
    if ((allowed && !allowed(axis)) || (!axis.is_face() && !are_facing(now, axis.zeros.front(), side)))
      continue;
    const Germ germ = least_germ(now, axis, side);
    if (best.axis == nullptr || is_lower(best.germ, germ, side)) best = {germ, &axis};
  }
  return best;
}

std::vector<Spot> spots_of(Snapshot& now, const PairTouch& touch, Side side) {
  std::vector<Spot> spots;
  for (const Axis& axis : touch.axes) {
    if (sign_on(least_germ(now, axis, side), side) != 0) continue;
    for (const Probe probe : axis.zeros) {
      if (now.sign(probe, side) != 0) continue;
      const std::optional<BoundarySite> site =
          axis.is_face() ? site_on_face(now, probe, now.scene().piece(touch.pair, probe.owner), side)
                         : BoundarySite{probe.face, false};
      if (!site) continue;
      Spot& spot = spots.emplace_back();
      spot.site[probe.owner] = *site;
      spot.site[1 - probe.owner] = {probe.vertex, false};
    }
  }
  std::ranges::sort(spots, {}, &Spot::site);
  spots.erase(
      std::unique(spots.begin(), spots.end(), [](const Spot& x, const Spot& y) { return x.site == y.site; }),
      spots.end());
  return spots;
}

Lead passage_through(Snapshot& now, const PairTouch& touch) {
  const Scene& scene = now.scene();
  if (!scene.piece(touch.pair, 0).is_thin() || !scene.piece(touch.pair, 1).is_thin() ||
      scene.clearance(touch.pair).sign != 0) {
    return {};
  }
  // All of the other piece goes from one side of a segment to the other.
  const bool passes = std::ranges::any_of(touch.axes, [&](const Axis& axis) {
    const Piece& other = scene.piece(touch.pair, 1 - axis.zeros.front().owner);
    return axis.is_face() && axis.zeros.size() == other.count &&
           std::ranges::all_of(axis.zeros, [&](Probe p) {
             return now.sign(p, Side::before) > 0 && now.sign(p, Side::after) < 0;
           });
  });
  if (!passes) return {};
  Lead arrival = lead_of(now, touch, Side::before, &Axis::is_face);
  arrival.germ.sign = -1;
  return arrival;
}

}  // namespace osculate::detail
