#include "ccd/rigid2d/context/query_context.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/depth/piece_depth.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// An ordinary query has fewer instants than this, and fewer features that touch at one instant.
constexpr std::size_t many = 16;

const Settings& checked(const Body& a, const Body& b, const Settings& settings) {
  check_query(a, b, settings);
  return settings;
}

}  // namespace

QueryContext::QueryContext(const Body& a, const Body& b, const Settings& settings, double clear_until,
                           BudgetMeter& budget, TraceRecorder* recorder, Threshold threshold)
    : settings_(checked(a, b, settings)),
      recorder_(recorder),
      bodies_(a, b, local_time_for(a, b, settings.window), settings.separation, budget),
      start_(bodies_.local_time().local(clear_until)),
      end_(bodies_.local_time().local(settings.window.hi)),
      start_pending_(clear_until == settings.window.lo) {
  if (slop_of(settings) == 0) return;
  Instant window_start(bodies_.local_time().local(settings.window.lo));
  const Ball initial_depth = starting_depth(window_start);
  if (!initial_depth.radius.is_zero()) threshold_error_ = initial_depth.radius.scaled(1).enclosure().hi;
  const Dyadic depth = settings.slop + initial_depth.middle +
                       (threshold == Threshold::deep ? initial_depth.radius : -initial_depth.radius);
  bodies_.allow_depth(depth, false);
  if (!(initial_depth.middle.is_zero() && initial_depth.radius.is_zero()) &&
      bodies_.shape(0).has_thin_piece && bodies_.shape(1).has_thin_piece &&
      ContactClassifier(bodies_, window_start).state(Side::at) == State::penetrating) {
    bodies_.allow_depth(depth, true);
  }
}

Ball QueryContext::starting_depth(Instant& window_start) {
  const int size = Dyadic(bodies_.motion_bounds(window_start.bounds()).error()).top_bit() + 47;
  const int slop_bits = std::max(0, size - Dyadic(settings_.slop).top_bit());
  if (has_several_pieces(bodies_)) {
    depth_bits_ = bodies_.budget().capped(translation_bits + 2 * std::max(0, slop_bits - 48));
    MinimumTranslation translation = start_pending_
                                         ? find_minimum_translation(bodies_, window_start.lo(), depth_bits_)
                                         : MinimumTranslation();
    if (translation.kind != MinimumTranslation::Kind::none) {
      const PreciseMove& move = starting_translation_.emplace(std::move(translation)).move;
      return {(move.least + move.most).scaled(-1), (move.most - move.least).scaled(-1)};
    }
  }
  if (ContactClassifier(bodies_, window_start).state(Side::at) != State::penetrating) return {};
  // A crossing of order 8 moves by the eighth root of the threshold's error. With 400 bits, that is 2^-50 of
  // the window.
  return depth_at(bodies_, window_start.lo(), 400 + slop_bits).value;
}

void QueryContext::skip_to_first_touch() {
  BodyPair without_slop = bodies_.shifted({});
  if (ContactClassifier(without_slop, start_).state(Side::at) != State::apart) return;
  CandidateSearch outlines(without_slop, start_, {start_.bounds().lo, end_.bounds().hi}, recorder_);
  const Instant* first = outlines.next();
  start_ = Instant(first == nullptr ? end_.lo() : std::clamp(first->lo(), start_.lo(), end_.lo()));
  start_pending_ = true;
}

Instant* QueryContext::next() {
  if (std::exchange(start_pending_, false)) return &start_;
  if (!search_)
    search_.emplace(bodies_, start_, Interval{start_.bounds().lo, end_.bounds().hi}, recorder_,
                    settings_.first);
  give_up_if_hopeless();
  is_searching_ = true;
  Instant* instant = search_->next();
  if (instant == nullptr || compare(*instant, end_, bodies_.budget()) > 0) return nullptr;
  is_searching_ = false;
  work_at_last_ = bodies_.budget().spent();
  if (instants_++ == 0)
    std::tie(first_time_, work_at_first_) = std::pair(instant->bounds().lo, work_at_last_);
  return instant;
}

// Work that is spread over many instants has a steady rate. If that rate would need twice the budget, the
// query gives up after a quarter of it.
void QueryContext::give_up_if_hopeless() const {
  const BudgetMeter& budget = bodies_.budget();
  if (instants_ < many || budget.spent() < budget.limit() / 4) return;
  const double share = (search_->searched_until() - first_time_) / (end_.bounds().hi - first_time_);
  if (share > 0 &&
      static_cast<double>(budget.spent() - work_at_first_) > 2 * share * static_cast<double>(budget.limit()))
    budget.refuse_work();
}

// With a slop, the candidates of pairs of pieces are only a part of the proof, so they show no progress.
double QueryContext::searched_until() const {
  const Interval window = settings_.window;
  if (!search_ || !bodies_.allowed_depth().is_zero()) return window.lo;
  return world_time_searched(search_->searched_until(), bodies_.local_time(), window);
}

std::string QueryContext::main_cost() const {
  if (starting_translation_) return cost_of_depth;
  const bool on_one_instant = 2 * work_at_last_ < bodies_.budget().spent();
  if (on_one_instant && (!is_searching_ || search_->waiting() >= many))
    return "so many features touch at once";
  if (on_one_instant || instants_ < 2) return "so many features pass close to each other";
  return "features touch or cross at so many instants (" + std::to_string(instants_) + " so far)";
}

void QueryContext::skip_repeats() {
  if (const std::optional<Dyadic> period = bodies_.motion().period())
    end_ = Instant(std::min(end_.lo(), start_.lo() + *period));
}

Interval QueryContext::bracket(Instant& instant) {
  return bracket_to_report(instant, bodies_.local_time(), settings_, threshold_error_.has_value(),
                           bodies_.budget());
}

}  // namespace osculate::detail
