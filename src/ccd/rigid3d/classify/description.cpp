// The members of `ContactClassifier` that describe a touch: its order, its features, its normal and its
// contacts.

#include "ccd/rigid3d/classify/contact_classifier.hpp"

#include "ccd/rigid3d/classify/seams.hpp"

#include <map>
#include <set>

namespace osculate::detail::rigid3d {
namespace {

/// Triangles that share a feature each give its contacts. This is the same for all of them.
auto identity_of(const space::Feature& a, const space::Feature& b) {
  return std::tuple(a.part, a.kind, a.vertices, b.part, b.kind, b.vertices);
}

/// The pair that closes fastest stands for all. Of those that are equal but for rounding, the one with the
/// largest features does. If no pair's gap turns negative, the speed is that at which they arrive.
const PairReport& fastest_of(std::span<const PairReport> reports, bool by_arrival) {
  const auto is_faster = [by_arrival](const PairReport& x, const PairReport& y) {
    TaylorTerm own = by_arrival ? y.before : x.after;
    own.log_size += own.sign * 0x1p-20;
    return is_lower(own, by_arrival ? x.before : y.after, Side::after);
  };
  const auto is_better = [&](const PairReport& x, const PairReport& y) {
    if (x.is_ghost != y.is_ghost) return y.is_ghost;
    return !is_faster(y, x) && (is_faster(x, y) || x.manifold.features > y.manifold.features);
  };
  const PairReport* best = &reports.front();
  for (const PairReport& report : reports) {
    if (is_better(report, *best)) best = &report;
  }
  return *best;
}

/// Each contact once, but in a crease once for each of its normals.
std::vector<space::Contact> contacts_of(std::span<const PairReport> reports, bool with_ghosts) {
  std::vector<space::Contact> contacts;
  std::map<decltype(identity_of({}, {})), std::vector<Vec3>> normals;
  for (const PairReport& report : reports) {
    if (report.is_ghost && !with_ghosts) continue;
    for (const space::Contact& contact : report.manifold.contacts) {
      std::vector<Vec3>& listed = normals[identity_of(contact.a, contact.b)];
      const auto is_same = [&](Vec3 n) { return Snapshot::is_same_normal(n, contact.normal); };
      if (std::ranges::any_of(listed, is_same)) continue;
      listed.push_back(contact.normal);
      contacts.push_back(contact);
    }
  }
  return contacts;
}

}  // namespace

// Solids report the direction in which they are least deep afterwards. Thin pieces report the side from which
// they came.
PairReport ContactClassifier::report_of(const PairTouch& touch) {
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
        kind_of_normal(now_, interior_, touch, normal, report.manifold.holders) == NormalKind::ghost;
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
        if (kind_of_normal(now_, interior_, *report->touch, now_.normal(axis, Side::after),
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

// The depth of the whole bodies has an order above k if a move of size h^(k+1) frees them. Such a move can
// cancel a gap of an order above k, and no other. So the order is the least k for which the bodies penetrate
// when those gaps count as zero. That can change only at the order of some axis's gap.
std::optional<int> ContactClassifier::order_caught_in_seam(int limit) {
  if (touches_.size() < 2 || limit <= 1) return std::nullopt;
  std::set<int> orders;
  for (const PairTouch& touch : touches_) {
    for (const std::vector<Axis>* axes : {&touch.axes, &touch.degenerate}) {
      for (const Axis& axis : *axes) {
        if (!now_.has_direction(axis, Side::after)) continue;
        const TaylorTerm term = now_.gap_term(axis, Side::after);
        if (term.sign != 0 && 0 < term.order && term.order < limit) orders.insert(term.order);
      }
    }
  }
  for (const int order : orders) {
    if (is_inside_seam(now_, interior_, touches_, Side::after, order)) return order;
  }
  return std::nullopt;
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
  if (touch.after == State::penetrating)
    touch.order = order_caught_in_seam(leading.sign == 0 ? INT_MAX : leading.order).value_or(touch.order);
  touch.sign = enters_between ? -1 : leading.sign;

  const PairReport& best = fastest_of(reports, enters_between);
  const std::vector<space::Contact>& corners = best.manifold.contacts;
  touch.features = best.manifold.features;
  touch.normal = corners.front().normal;
  touch.point = corners.front().point;
  for (const space::Contact& corner : corners)
    touch.point =
        touch.point + 1.0 / static_cast<double>(corners.size()) * (corner.point - corners.front().point);
  touch.contacts.assign(contacts_of(reports, best.is_ghost));
  touch.depth_bound = depth_bound();
}

}  // namespace osculate::detail::rigid3d
