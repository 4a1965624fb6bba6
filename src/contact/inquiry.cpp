#include "contact/inquiry.hpp"

#include "contact/depth.hpp"
#include "contact/encounter.hpp"
#include "contact/filtered.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

const Settings& checked(const Body& a, const Body& b, const Settings& settings) {
  check_query(a, b, settings);
  return settings;
}

}  // namespace

Inquiry::Inquiry(const Body& a, const Body& b, const Settings& settings, double clear_until, Budget& budget,
                 Recorder* recorder, Threshold threshold)
    : settings_(checked(a, b, settings)),
      recorder_(recorder),
      scene_(a, b, clock_for(a, b, settings.window), settings.separation, budget),
      start_(scene_.clock().local(clear_until)),
      end_(scene_.clock().local(settings.window.hi)),
      start_pending_(clear_until == settings.window.lo) {
  if (slop_of(settings) == 0) return;
  Instant opening(scene_.clock().local(settings.window.lo));
  const Ball already = starting_depth(opening);
  if (!already.radius.is_zero()) threshold_error_ = already.radius.scaled(1).enclosure().hi;
  const Dyadic depth =
      settings.slop + already.middle + (threshold == Threshold::deep ? already.radius : -already.radius);
  scene_.allow_depth(depth, false);
  if (!(already.middle.is_zero() && already.radius.is_zero()) && scene_.model(0).has_thin_piece &&
      scene_.model(1).has_thin_piece && Encounter(scene_, opening).state(Side::at) == State::penetrating) {
    scene_.allow_depth(depth, true);
  }
}

Ball Inquiry::starting_depth(Instant& opening) {
  const int size = Dyadic(scene_.passage(opening.bounds()).error()).top_bit() + 47;
  const int slop_bits = std::max(0, size - Dyadic(settings_.slop).top_bit());
  if (has_several_pieces(scene_)) {
    depth_bits_ = scene_.budget().capped(way_out_bits + 2 * std::max(0, slop_bits - 48));
    WayOut way = start_pending_ ? find_way_out(scene_, opening.lo(), depth_bits_) : WayOut();
    if (way.kind != WayOut::Kind::none) {
      const PreciseMove& move = starting_way_out_.emplace(std::move(way)).move;
      return {(move.least + move.most).scaled(-1), (move.most - move.least).scaled(-1)};
    }
  }
  if (Encounter(scene_, opening).state(Side::at) != State::penetrating) return {};
  // A crossing of order 8 moves by the eighth root of the threshold's error: 2^-50 of the window.
  return depth_at(scene_, opening.lo(), 400 + slop_bits).value;
}

void Inquiry::skip_to_first_touch() {
  Scene plain = scene_.shifted({});
  if (Encounter(plain, start_).state(Side::at) != State::apart) return;
  Sweep outlines(plain, start_, {start_.bounds().lo, end_.bounds().hi}, recorder_);
  const Instant* first = outlines.next();
  start_ = Instant(first == nullptr ? end_.lo() : std::clamp(first->lo(), start_.lo(), end_.lo()));
  start_pending_ = true;
}

Instant* Inquiry::next() {
  if (std::exchange(start_pending_, false)) return &start_;
  if (!sweep_)
    sweep_.emplace(scene_, start_, Interval{start_.bounds().lo, end_.bounds().hi}, recorder_,
                   settings_.first);
  Instant* instant = sweep_->next();
  return instant != nullptr && compare(*instant, end_, scene_.budget()) <= 0 ? instant : nullptr;
}

Interval Inquiry::bracket(Instant& instant) {
  const Interval window = settings_.window;
  const double tolerance = settings_.tolerance.value_or(default_tolerance(window));
  // Two thresholds' brackets are joined, so each must be narrow.
  return scene_.clock().bracket(instant, window, threshold_error_ ? 0 : tolerance, scene_.budget());
}

}  // namespace osculate::detail
