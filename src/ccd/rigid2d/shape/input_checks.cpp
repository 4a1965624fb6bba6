#include "ccd/rigid2d/shape/input_checks.hpp"

#include <osculate/limits.hpp>

#include <cmath>
#include <string>

namespace osculate::detail {
namespace {

static_assert(limits::magnitude == 1e100, "a message below states this");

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

}  // namespace osculate::detail
