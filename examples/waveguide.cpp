// The guided modes of a step-index optical fibre, which are the roots of an equation in Bessel functions. The
// equation has poles between its roots, and no value past the fibre's normalised frequency V. A root finder
// that looks for changes of sign takes the poles for modes.

#include <osculate/find_extrema.hpp>
#include <osculate/special_functions.hpp>

#include <cstdio>

int main() {
  using namespace osculate;

  const FormulaNames names{.parameters = {{"V", 8}}, .functions = special_functions()};
  const Expression equation =
      parse_formula("u j1(u)/j0(u) = sqrt(V² − u²) k1(sqrt(V² − u²))/k0(sqrt(V² − u²))", names);
  const Roots modes = find_roots(equation, {0, 10});
  for (const Root& mode : modes.roots) std::printf("a mode at u = %.12f\n", mode.x.lo);
  for (const Interval x : modes.undefined) std::printf("no value from u = %g to %g\n", x.lo, x.hi);

  // The first side lobe of the fibre's far field, in the Airy pattern.
  const Extrema lobe = find_extrema([](const auto& x) { return pow(2 * jv(1, x) / x, 2); }, {4, 7});
  std::printf("the first side lobe has %.6f of the peak\n", lobe.maximum.value.lo);

  // A fibre with V = 8 has three circularly symmetric modes, and the lobe has 1.75%.
  const bool has_modes = modes.is_answered && modes.undecided.empty() && modes.roots.size() == 3;
  return has_modes && lobe.maximum.value.lo > 0.0174 && lobe.maximum.value.hi < 0.0176 ? 0 : 1;
}
