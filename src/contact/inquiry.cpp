#include "contact/inquiry.hpp"

#include "contact/depth.hpp"
#include "contact/encounter.hpp"
#include "contact/filtered.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

const Settings& checked(const Body& a, const Body& b, const Settings& settings) {
  check_query(a, b, settings);
  return settings;
}

}  // namespace

Inquiry::Inquiry(const Body& a, const Body& b, const Settings& settings, double clear_until)
    : settings_(checked(a, b, settings)),
      scene_(a, b, clock_for(a, b, settings.window), settings.separation, budget_),
      start_(scene_.clock().local(clear_until)),
      end_(scene_.clock().local(settings.window.hi)),
      start_pending_(clear_until == settings.window.lo) {
  if (slop_of(settings) == 0) return;
  Dyadic depth = settings.slop;
  Instant opening(scene_.clock().local(settings.window.lo));
  if (Encounter(scene_, opening).state(Side::at) == State::penetrating) {
    const Dyadic already = depth_at(scene_, opening.lo(), settings.slop).value;
    rounded_threshold_ = !already.is_zero() && already.top_bit() - already.low_bit() > 160;
    depth = depth + already;
  }
  scene_.allow_depth(depth);
}

Instant* Inquiry::next() {
  if (std::exchange(start_pending_, false)) return &start_;
  if (!sweep_) sweep_.emplace(scene_, start_, Interval{start_.bounds().lo, end_.bounds().hi});
  Instant* instant = sweep_->next();
  return instant != nullptr && compare(*instant, end_, budget_) <= 0 ? instant : nullptr;
}

Interval Inquiry::bracket(Instant& instant) {
  const Interval window = settings_.window;
  const double tolerance = settings_.tolerance.value_or(default_tolerance(window));
  if (!rounded_threshold_) return scene_.clock().bracket(instant, window, tolerance, budget_);
  // The starting depth was irrational and had to be rounded, which may have moved the time across a double.
  const Interval t = scene_.clock().bracket(instant, window, 0, budget_);
  return {std::max(std::nextafter(t.lo, -infinity), std::min(t.lo, std::nextafter(window.lo, infinity))),
          std::min(std::nextafter(t.hi, infinity), window.hi)};
}

}  // namespace osculate::detail
