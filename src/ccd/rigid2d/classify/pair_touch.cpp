#include "ccd/rigid2d/classify/pair_touch.hpp"

#include "ccd/rigid2d/gap/separating_faces.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

using Kind = FeaturePair::Kind;

/// The functions that must not be positive if two corners face each other. Each corner must be in the other's
/// Voronoi region, past the ends of both faces that meet there.
std::vector<FeaturePair> facing_tests(const BodyPair& bodies, FeaturePair corners) {
  std::vector<FeaturePair> tests;
  for (const FeaturePair p :
       {corners, FeaturePair{Kind::corners, 1 - corners.owner, corners.vertex, corners.face}}) {
    const Piece& piece = bodies.piece(bodies.pieces(p), p.owner);
    if (piece.form == Form::point) continue;
    tests.push_back(p.as(Kind::past_start));
    tests.push_back({Kind::before_end, p.owner, piece.previous(p.face), p.vertex});
  }
  return tests;
}

/// The sign of the least height of a vertex above a face. If it is zero, `axis` gets the vertices at zero
/// height.
int examine_face(Snapshot& now, const FaceGap& face, const Piece& other, Axis& axis) {
  int least = now.sign(face.feature_pair, Side::at);
  for_each_vertex(other, face.lowest, [&](std::uint32_t vertex) {
    if (least < 0) return;
    const FeaturePair feature_pair{Kind::height, face.feature_pair.owner, face.feature_pair.face, vertex};
    const int sign = now.sign(feature_pair, Side::at);
    least = std::min(least, sign);
    if (sign == 0) axis.zeros.push_back(feature_pair);
  });
  return least;
}

TaylorTerm least_term(Snapshot& now, const Axis& axis, Side side) {
  TaylorTerm least = now.leading_term(axis.zeros.front());
  for (const FeaturePair feature_pair : axis.zeros) {
    if (const TaylorTerm term = now.leading_term(feature_pair); is_lower(term, least, side)) least = term;
  }
  return least;
}

/// The site on a face at which a vertex of zero height lies, or `nullopt` if it is beyond the face's ends.
std::optional<BoundarySite> site_on_face(Snapshot& now, FeaturePair feature_pair, const Piece& piece,
                                         Side side) {
  if (piece.form == Form::half_plane) return BoundarySite{feature_pair.face, true};
  const int past_start = now.sign(feature_pair.as(Kind::past_start), side);
  if (past_start <= 0)
    return past_start == 0 ? std::optional(BoundarySite{feature_pair.face, false}) : std::nullopt;
  const int before_end = now.sign(feature_pair.as(Kind::before_end), side);
  if (before_end <= 0)
    return before_end == 0 ? std::optional(BoundarySite{piece.next(feature_pair.face), false}) : std::nullopt;
  return BoundarySite{piece.form == Form::segment ? piece.first : feature_pair.face, true};
}

}  // namespace

bool are_facing(Snapshot& now, FeaturePair corners, Side side) {
  const std::vector<FeaturePair> tests = facing_tests(now.bodies(), corners);
  return std::ranges::none_of(
             tests, [&](FeaturePair p) { return now.bodies().estimate(p, now.motion_bounds()).lo > 0; }) &&
         std::ranges::none_of(tests, [&](FeaturePair p) { return now.sign(p, side) > 0; });
}

State examine_pair(Snapshot& now, PiecePair pair, PairTouch& touch) {
  const BodyPair& bodies = now.bodies();
  const std::optional<std::vector<FaceGap>> faces = best_faces(bodies, pair, now.motion_bounds(), 0);
  if (!faces) return State::apart;
  touch = {pair, {}};
  for (const FaceGap& face : *faces) {
    Axis axis;
    const int sign = examine_face(now, face, bodies.piece(pair, 1 - face.feature_pair.owner), axis);
    if (sign > 0) return State::apart;
    if (sign == 0) touch.axes.push_back(std::move(axis));
  }
  // Faces alone give the gap's sign and order, unless there are rounded corners, or both pieces are thin and
  // so have no faces across their ends.
  const int clearance = bodies.clearance(pair).sign;
  if (clearance > 0 ||
      (clearance == 0 && bodies.piece(pair, 0).is_thin() && bodies.piece(pair, 1).is_thin())) {
    for (const FeaturePair corners : nearest_corners(bodies, pair, *faces)) {
      if (bodies.estimate(corners, now.motion_bounds()).hi < 0 || !are_facing(now, corners, Side::at))
        continue;
      const int sign = now.sign(corners, Side::at);
      if (sign > 0) return State::apart;
      if (sign == 0) touch.axes.push_back({{corners}});
    }
  }
  return touch.axes.empty() ? State::penetrating : State::touching;
}

LeadingAxis leading_axis_of(Snapshot& now, const PairTouch& touch, Side side,
                            const std::function<bool(const Axis&)>& allowed) {
  LeadingAxis best;
  for (const Axis& axis : touch.axes) {
    if ((allowed && !allowed(axis)) || (!axis.is_face() && !are_facing(now, axis.zeros.front(), side)))
      continue;
    const TaylorTerm term = least_term(now, axis, side);
    if (best.axis == nullptr || is_lower(best.term, term, side)) best = {term, &axis};
  }
  return best;
}

std::vector<ContactLocation> locations_of(Snapshot& now, const PairTouch& touch, Side side) {
  std::vector<ContactLocation> locations;
  for (const Axis& axis : touch.axes) {
    if (sign_on(least_term(now, axis, side), side) != 0) continue;
    for (const FeaturePair feature_pair : axis.zeros) {
      if (now.sign(feature_pair, side) != 0) continue;
      const std::optional<BoundarySite> site =
          axis.is_face()
              ? site_on_face(now, feature_pair, now.bodies().piece(touch.pair, feature_pair.owner), side)
              : BoundarySite{feature_pair.face, false};
      if (!site) continue;
      ContactLocation& location = locations.emplace_back();
      location.site[feature_pair.owner] = *site;
      location.site[1 - feature_pair.owner] = {feature_pair.vertex, false};
    }
  }
  std::ranges::sort(locations, {}, &ContactLocation::site);
  locations.erase(
      std::unique(locations.begin(), locations.end(),
                  [](const ContactLocation& x, const ContactLocation& y) { return x.site == y.site; }),
      locations.end());
  return locations;
}

LeadingAxis passing_through(Snapshot& now, const PairTouch& touch) {
  const BodyPair& bodies = now.bodies();
  if (!bodies.piece(touch.pair, 0).is_thin() || !bodies.piece(touch.pair, 1).is_thin() ||
      bodies.clearance(touch.pair).sign != 0) {
    return {};
  }
  // The pieces pass if every vertex of one goes from one side of a segment to the other.
  const bool passes = std::ranges::any_of(touch.axes, [&](const Axis& axis) {
    const Piece& other = bodies.piece(touch.pair, 1 - axis.zeros.front().owner);
    return axis.is_face() && axis.zeros.size() == other.count &&
           std::ranges::all_of(axis.zeros, [&](FeaturePair p) {
             return now.sign(p, Side::before) > 0 && now.sign(p, Side::after) < 0;
           });
  });
  if (!passes) return {};
  LeadingAxis arrival = leading_axis_of(now, touch, Side::before, &Axis::is_face);
  arrival.term.sign = -1;
  return arrival;
}

}  // namespace osculate::detail
