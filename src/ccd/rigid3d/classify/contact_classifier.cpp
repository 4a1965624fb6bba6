#include "ccd/rigid3d/classify/contact_classifier.hpp"

#include "ccd/rigid3d/classify/seams.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"

#include <map>

namespace osculate::detail::rigid3d {
namespace {

/// Triangles that share a feature each give its contacts. This is the same for all of them.
auto identity_of(const space::Feature& a, const space::Feature& b) {
  return std::tuple(a.part, a.kind, a.vertices, b.part, b.kind, b.vertices);
}

}  // namespace

ContactClassifier::ContactClassifier(BodyPair& bodies, Instant& instant) : now_(bodies, instant) {
  all_near_pairs(bodies, now_.motion_bounds(), 0, [&](PiecePair pair) {
    PairTouch touch;
    const State state = examine_pair(now_, pair, touch);
    state_ = std::max(state_, state);
    if (state == State::touching) touches_.push_back(std::move(touch));
    return state != State::penetrating;
  });
  if (state_ == State::penetrating) return;
  std::ranges::sort(touches_, {}, &PairTouch::pair);
  // On the rim of a seam the bodies only touch. What is inside one penetrates on both sides of the instant
  // too.
  if (is_inside_mesh(Side::at) ||
      (is_inside_seam(now_, interior_, touches_, Side::at) && state(Side::before) == State::penetrating &&
       state(Side::after) == State::penetrating))
    state_ = State::penetrating;
}

// A slop lets pieces sink into a mesh, and it is refused if they could get through its triangles.
bool ContactClassifier::is_inside_mesh(Side side) {
  return now_.bodies().allowed_depth().is_zero() &&
         (interior_.contains_any_part(side) || std::ranges::any_of(touches_, [&](const PairTouch& touch) {
            return interior_.is_entered_at(touch, side);
          }));
}

LeadingAxis ContactClassifier::passing_of(const PairTouch& touch) {
  const LeadingAxis passing = passing_through(now_, touch);
  if (passing.axis == nullptr) return {};
  const Pieces pieces = now_.bodies().pieces(touch.pair);
  const bool has_other_rule = interior_.bounds_solid(0, *pieces[0]) ||
                              interior_.bounds_solid(1, *pieces[1]) ||
                              stays_on_one_side(now_, interior_, touch, touches_);
  return has_other_rule ? LeadingAxis() : passing;
}

LeadingAxis ContactClassifier::gap_of(const PairTouch& touch, Side side) {
  if (side == Side::after) {
    const LeadingAxis passing = passing_of(touch);
    if (passing.axis != nullptr && state(Side::before) != State::penetrating) return passing;
  }
  return leading_axis_of(now_, touch, side);
}

State ContactClassifier::state(Side side) {
  // Being apart and penetrating are open conditions, so they hold on both sides too.
  if (side == Side::at || state_ != State::touching) return state_;
  std::optional<State>& known = side == Side::before ? before_ : after_;
  if (known) return *known;
  int least = 1;
  for (auto touch = touches_.begin(); touch != touches_.end() && least >= 0; ++touch)
    least = std::min(least, gap_of(*touch, side).term.sign);
  const bool is_inside =
      least < 0 || is_inside_mesh(side) || (least == 0 && is_inside_seam(now_, interior_, touches_, side));
  known = state_of(is_inside ? -1 : least);
  return *known;
}

// Solids report the direction in which they are least deep afterwards. Thin pieces report the side from which
// they came.
ContactClassifier::PairReport ContactClassifier::report_of(const PairTouch& touch) {
  const Pieces pieces = now_.bodies().pieces(touch.pair);
  const LeadingAxis arrival = leading_axis_of(now_, touch, Side::before);
  const Axis* axis = passing_of(touch).axis;
  Side side = Side::at;
  if (axis == nullptr) {
    side = are_thin(pieces) && arrival.term.sign > 0 ? Side::before : Side::after;
    axis = leading_axis_of(now_, touch, side).axis;
  }
  const Vec3 normal = axis != nullptr ? now_.normal(*axis, side) : across_line(pieces, now_.motion_bounds());
  PairReport report{&touch, manifold_of(now_, touch, normal), arrival.term, gap_of(touch, Side::after).term};
  if (axis != nullptr && side != Side::at && (pieces[0]->mesh != nullptr || pieces[1]->mesh != nullptr)) {
    report.is_on_mesh = true;
    report.is_ghost =
        kind_of_normal(now_, interior_, touch.pair, normal, report.manifold.holders) == NormalKind::ghost;
  }
  return report;
}

LeadingAxis ContactClassifier::widest_axis(std::span<PairReport* const> reports, NormalKind kind) {
  LeadingAxis best;
  for (const PairReport* report : reports) {
    for (const std::vector<Axis>* axes : {&report->touch->axes, &report->touch->degenerate}) {
      for (const Axis& axis : *axes) {
        if (!now_.is_valid(axis, Side::after)) continue;
        const TaylorTerm term = now_.gap_term(axis, Side::after);
        if (best.axis != nullptr && !is_lower(best.term, term, Side::after)) continue;
        if (kind_of_normal(now_, interior_, axis.pair, now_.normal(axis, Side::after),
                           report->manifold.holders) == kind)
          best = {term, &axis};
      }
    }
  }
  return best;
}

// A triangle is soon cleared by a move along a ghost normal, but its mesh is not. At a convex feature, the
// gap of the meshes is that along the best axis that supports all its triangles. In a crease, each must be
// cleared along its own.
void ContactClassifier::leave_out_ghosts(std::span<PairReport> reports) {
  std::map<decltype(identity_of({}, {})), std::vector<PairReport*>> at_features;
  for (PairReport& report : reports) {
    if (report.is_on_mesh)
      at_features[identity_of(report.manifold.holders[0], report.manifold.holders[1])].push_back(&report);
  }
  for (const auto& [features, group] : at_features) {
    const LeadingAxis of_all = widest_axis(group, NormalKind::supporting);
    for (PairReport* report : group) {
      const LeadingAxis best =
          of_all.axis != nullptr ? of_all : widest_axis(std::span(&report, 1), NormalKind::in_crease);
      if (best.axis == nullptr) continue;
      const bool goes_in = best.term.sign < 0 && state(Side::after) == State::penetrating &&
                           !is_lower(report->after, best.term, Side::after);
      if (goes_in) report->after = best.term;
      if (goes_in || report->is_ghost)
        report->manifold = manifold_of(now_, *report->touch, now_.normal(*best.axis, Side::after));
      report->is_ghost = false;
    }
  }
}

int ContactClassifier::order_into_seam() {
  int lowest = INT_MAX;
  for (const PairTouch& touch : touches_) {
    for (const Axis& axis : touch.axes) {
      if (const TaylorTerm term = now_.gap_term(axis, Side::after); term.sign < 0)
        lowest = std::min(lowest, term.order);
    }
  }
  return lowest == INT_MAX ? 1 : lowest;
}

void ContactClassifier::describe(space::Touch& touch) {
  touch.before = state(Side::before);
  touch.after = state(Side::after);
  touch.transition = transition_of(touch.before, touch.after);

  std::vector<PairReport> reports;
  reports.reserve(touches_.size());
  for (const PairTouch& pair : touches_) reports.push_back(report_of(pair));
  leave_out_ghosts(reports);
  TaylorTerm leading = reports.front().after;
  for (const PairReport& report : reports) {
    if (is_lower(report.after, leading, Side::after)) leading = report.after;
  }
  // The bodies may enter each other through a seam or the boundary of a solid mesh, and no two pieces do.
  const bool enters_between = touch.after == State::penetrating && leading.sign >= 0;
  touch.order = enters_between && leading.sign == 0 ? order_into_seam() : leading.order;
  touch.sign = enters_between ? -1 : leading.sign;

  // The pair that closes fastest stands for all. Of those that are equal but for rounding, the one with the
  // largest features does.
  const auto is_faster = [enters_between](const PairReport& x, const PairReport& y) {
    TaylorTerm own = enters_between ? y.before : x.after;
    const TaylorTerm& other = enters_between ? x.before : y.after;
    own.log_size += own.sign * 0x1p-20;
    return is_lower(own, other, Side::after);
  };
  const PairReport* best = &reports.front();
  for (const PairReport& report : reports) {
    const bool is_better =
        report.is_ghost != best->is_ghost ? best->is_ghost
        : is_faster(*best, report)
            ? false
            : is_faster(report, *best) || report.manifold.features > best->manifold.features;
    if (is_better) best = &report;
  }
  const std::vector<space::Contact>& corners = best->manifold.contacts;
  touch.features = best->manifold.features;
  touch.normal = corners.front().normal;
  touch.point = corners.front().point;
  for (const space::Contact& corner : corners)
    touch.point =
        touch.point + 1.0 / static_cast<double>(corners.size()) * (corner.point - corners.front().point);

  // A crease has one contact for each of its normals.
  std::vector<space::Contact> contacts;
  std::map<decltype(identity_of({}, {})), std::vector<Vec3>> normals;
  for (const PairReport& report : reports) {
    if (report.is_ghost && !best->is_ghost) continue;
    for (const space::Contact& contact : report.manifold.contacts) {
      std::vector<Vec3>& listed = normals[identity_of(contact.a, contact.b)];
      const auto is_same = [&](Vec3 n) { return length(n - contact.normal) < 2 * Snapshot::normal_error; };
      if (std::ranges::any_of(listed, is_same)) continue;
      listed.push_back(contact.normal);
      contacts.push_back(contact);
    }
  }
  touch.contacts.assign(contacts);
  touch.depth_bound = depth_bound();
}

}  // namespace osculate::detail::rigid3d
