#pragma once

#include "../support.hpp"

#include <osculate/find_extrema.hpp>
#include <osculate/special_functions.hpp>

#include <limits>
#include <sstream>

namespace osculate::test {

inline constexpr double inf = std::numeric_limits<double>::infinity();

inline Expression formula_in(std::string_view text) {
  return parse_formula(text, {.functions = special_functions()});
}

inline Roots roots_of(std::string_view text, const IntervalEnd& lo, const IntervalEnd& hi,
                      const RootSettings& settings = {}) {
  return find_roots(formula_in(text), lo, hi, settings);
}

/// Each root as "x:multiplicity", with "~" for a cluster; each singularity as "!x"; each undefined stretch as
/// "none(lo,hi)"; and each undecided one as "open(lo,hi)". A refusal gives its message.
inline std::string summary(const Roots& found) {
  if (!found.is_answered) return found.message;
  std::ostringstream out;
  const auto shown = [](Interval x) { return holds(x, 0) ? 0 : x.lo; };
  for (const Root& root : found.roots)
    out << ' ' << shown(root.x) << ':' << root.multiplicity << (root.bound ? "~" : "");
  for (const Singularity& point : found.singularities)
    out << " !" << shown(point.x) << (point.proved ? "" : "~");
  for (const Interval x : found.undefined) out << " none(" << x.lo + 0.0 << ',' << x.hi + 0.0 << ')';
  for (const Interval x : found.undecided) out << " open(" << x.lo + 0.0 << ',' << x.hi + 0.0 << ')';
  return out.str().erase(0, 1);
}

inline std::string summary(std::string_view text, const IntervalEnd& lo, const IntervalEnd& hi) {
  return summary(roots_of(text, lo, hi));
}

}  // namespace osculate::test
