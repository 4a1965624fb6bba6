#include "ccd/rigid2d/shape/input_checks.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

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

void check_number(double x, std::string_view owner, std::string_view what) {
  if (!std::isfinite(x)) refuse(owner, what, "is not a finite number");
  if (std::abs(x) > limits::magnitude) refuse(owner, what, "is beyond the limit of 1e100");
}

void check_number(Vec2 v, std::string_view owner, std::string_view what) {
  check_number(v.x, owner, what);
  check_number(v.y, owner, what);
}

void check_size(double x, std::string_view owner, std::string_view what) {
  check_number(x, owner, what);
  if (x < 0) refuse(owner, what, "is negative");
}

void check_window(Interval window) {
  check_number(Vec2{window.lo, window.hi}, "", "an end of the window");
  if (window.lo > window.hi) throw Error("the window is reversed: it ends before it starts");
}

void check_motion(const Motion& motion, Interval window, std::string_view owner) {
  check_number(motion.position, owner, "position");
  check_number(motion.velocity, owner, "velocity");
  check_number(motion.acceleration, owner, "acceleration");
  check_number(motion.angle, owner, "angle");
  check_number(motion.angular_velocity, owner, "angular_velocity");
  check_number(motion.centre, owner, "centre");
  const double t = magnitude(window);
  check_number((taxicab(motion.velocity) + taxicab(motion.acceleration) * t / 2) * t, owner,
               "the distance travelled from t = 0");
  if (std::abs(motion.angular_velocity) * (window.hi - window.lo) >
      inflated(2 * std::numbers::pi * limits::turns)) {
    refuse(owner, "the spin", "is beyond the limit of 100000 turns in a window");
  }
}

double size_of_terms(const Motion& m, double arm, double t) {
  const double far = std::abs(t);
  return taxicab(m.position) + (taxicab(m.velocity) + taxicab(m.acceleration) * far) * far +
         (arm + taxicab(m.centre)) * (2 + std::abs(m.angle) + std::abs(m.angular_velocity) * far);
}

}  // namespace osculate::detail
