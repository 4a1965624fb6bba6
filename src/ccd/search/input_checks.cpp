#include "ccd/search/input_checks.hpp"

#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

#include <cmath>
#include <numbers>
#include <string>

namespace osculate::detail {
namespace {

static_assert(limits::magnitude == 1e100 && limits::turns == 1e5, "the messages below state these");

[[noreturn]] void refuse(std::string_view owner, std::string_view what, std::string_view fault) {
  throw Error(std::string(owner) + (owner.empty() ? "" : ": ") + std::string(what) + " " +
              std::string(fault));
}

}  // namespace

void refuse_number(double x, std::string_view owner, std::string_view what) {
  if (!std::isfinite(x)) refuse(owner, what, "is not a finite number");
  refuse(owner, what, std::abs(x) > limits::magnitude ? "is beyond the limit of 1e100" : "is negative");
}

void check_window(Interval window) {
  check_number(Vec2{window.lo, window.hi}, "", "an end of the window");
  if (window.lo > window.hi) throw Error("the window is reversed: it ends before it starts");
}

void check_settings(const Settings& settings) {
  check_size(settings.separation, "", "the separation");
  check_size(settings.slop, "", "the slop");
  if (settings.tolerance) check_size(*settings.tolerance, "", "the tolerance");
  if (settings.max_precision < 53 || settings.max_precision > limits::precision)
    throw Error("max_precision must be from 53 to " + std::to_string(limits::precision) + " bits");
}

void check_travel(double speed, double acceleration, double turning, Interval window,
                  std::string_view owner) {
  const double t = magnitude(window);
  check_number((speed + acceleration * t / 2) * t, owner, "the distance travelled from t = 0");
  if (turning * (window.hi - window.lo) > inflated(2 * std::numbers::pi * limits::turns))
    refuse(owner, "the spin", "is beyond the limit of 100000 turns in a window");
}

}  // namespace osculate::detail
