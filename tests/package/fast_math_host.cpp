// A program that is compiled with -ffast-math and without inlining. It then has its own copies of inline
// functions that osculate calls too, and they take every number to be finite. osculate must not call them.

#include <osculate/osculate.hpp>
#include <osculate/solver.hpp>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace {

bool confirm(bool is_true, std::string_view claim) {
  if (!is_true) std::cout << "It is not true that " << claim << ".\n";
  return is_true;
}

template <class Call>
bool throws_error(const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const osculate::Error&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  using namespace osculate;
  const double nan = std::strtod("nan", nullptr);
  const double subnormal = std::strtod("1e-310", nullptr);
  std::cout << "This program's own copies say " << std::isfinite(nan) << std::isnan(nan) << std::isinf(nan)
            << static_cast<int>(certified_sign({nan, nan})) << (Vec2{nan, 0} == Vec2{1, 0})
            << std::min(nan, 1.0) << std::max(nan, 1.0) << dot({1, 2}, Vec2{3, 4} - 2 * Vec2{1, 1}) << '\n';

  const Body floor{Shape::half_plane({1, 0}, {0, 0})};
  const auto drop = [&](Motion motion) { return time_of_impact({floor, {Shape::point({}), motion}}); };
  const Impact hit = drop({.position = {0, 1}, .velocity = {0, -4}});
  const solver::Problem problem{.dimension = 2, .W = {{0, 0, 1}}, .q = {nan}, .unilateral = 1};

  bool is_right = confirm(hit.status == Status::hit && hit.t.lo <= 0.25 && 0.25 <= hit.t.hi, "a point lands");
  is_right &= confirm(drop({.position = {0, subnormal}}).status == Status::miss, "a subnormal gap is a gap");
  is_right &= confirm(drop({.position = {0, nan}}).status == Status::error, "a position of NaN is refused");
  is_right &= confirm(throws_error([&] { return Shape::circle({nan, 0}, 1); }), "a shape of NaN is refused");
  is_right &= confirm(throws_error([&] { return solver::solve(problem); }), "a problem of NaN is refused");
  is_right &= confirm(throws_error([&] { return Expression(nan); }), "a constant of NaN is refused");
  return is_right ? 0 : 1;
}
