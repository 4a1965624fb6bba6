#include "ccd/rigid3d/context/query_context.hpp"

#include "ccd/rigid3d/depth/depth.hpp"

#include <algorithm>

namespace osculate::detail::rigid3d {
namespace {

const Settings& checked(const space::Body& a, const space::Body& b, const Settings& settings) {
  check_query(a, b, settings);
  return settings;
}

/// A slop limits the depth of each pair of pieces. A point that goes down a seam is never deep in any piece.
bool could_slip_down_a_seam(const BodyPair& bodies, int body) {
  return bodies.shape(1 - body).pieces().size() > 1 &&
         std::ranges::any_of(bodies.shape(body).pieces(), [&](const Polytope& piece) {
           return piece.dimension < 3 && Dyadic(piece.radius) + bodies.separation() <= bodies.allowed_depth();
         });
}

}  // namespace

QueryContext::QueryContext(const space::Body& a, const space::Body& b, const Settings& settings,
                           double clear_until, BudgetMeter& budget, Threshold threshold)
    : settings_(checked(a, b, settings)),
      bodies_(a, b, settings, budget),
      start_(bodies_.local_time().local(clear_until)),
      end_(bodies_.local_time().local(settings.window.hi)),
      start_pending_(clear_until == settings.window.lo) {
  if (settings.first == First::penetration && settings.slop > 0) apply_slop(threshold);
}

void QueryContext::apply_slop(Threshold threshold) {
  // The threshold is rounded to far less than the slop, so that even a root of a high order hardly moves.
  const double size = 0x1p46 * bodies_.pose_margin(settings_.window.lo);
  const int bits = 400 + std::max(0, Dyadic(size).top_bit() - Dyadic(settings_.slop).top_bit());
  const std::optional<PairDepth> deepest =
      deepest_pair(bodies_, bodies_.local_time().local(settings_.window.lo), bits);
  const Enclosure<Dyadic> depth = deepest ? deepest->depth : 0.0;
  if (depth.lo != depth.hi) threshold_error_ = (depth.hi - depth.lo).enclosure().hi;
  bodies_.allow_depth(threshold == Threshold::deep ? depth.hi : depth.lo, settings_.slop);
  if (could_slip_down_a_seam(bodies_, 0) || could_slip_down_a_seam(bodies_, 1)) {
    throw Error(
        "against a body of several parts, every point, segment and polygon needs a radius that is larger "
        "than the slop plus the starting depth");
  }
}

Instant* QueryContext::next() {
  if (std::exchange(start_pending_, false)) return &start_;
  if (!search_) search_.emplace(bodies_, start_, Interval{start_.bounds().lo, end_.bounds().hi});
  Instant* instant = search_->next();
  if (instant == nullptr || compare(*instant, end_, bodies_.budget()) > 0) return nullptr;
  ++instants_;
  return instant;
}

Interval QueryContext::bracket(Instant& instant) {
  return bracket_to_report(instant, bodies_.local_time(), settings_, threshold_error_.has_value(),
                           bodies_.budget());
}

double QueryContext::searched_until() const {
  return search_ ? world_time_searched(search_->searched_until(), bodies_.local_time(), settings_.window)
                 : settings_.window.lo;
}

std::string QueryContext::main_cost() const {
  constexpr std::size_t many = 16;
  if (instants_ < many) return "so many features touch, or pass close to each other";
  return "features touch at so many instants (" + std::to_string(instants_) + " so far)";
}

}  // namespace osculate::detail::rigid3d
