#include "roots/expression/formula.hpp"
#include "roots/notation/builtin_functions.hpp"

#include <osculate/limits.hpp>
#include <osculate/special_functions.hpp>

namespace osculate {
namespace {

using namespace detail;
using BesselFunction = Expression (*)(double, const Expression&);

double number_in(const Expression& a, const char* cause) {
  if (Formula::of(a)->op != Formula::Op::constant) throw Error(cause);
  return Formula::of(a)->value;
}

FormulaFunction of_any_order(BesselFunction f) {
  const auto apply = [f](std::span<const Expression> arguments) {
    return f(
        number_in(arguments[0],
                  "the order of a Bessel function comes first, and must be a plain number such as 2 or 0.25"),
        arguments[1]);
  };
  return {apply, 2, 2};
}

FormulaFunction of_order(BesselFunction f, double order) {
  return {[=](std::span<const Expression> arguments) { return f(order, arguments[0]); }};
}

/// SciPy's `lambertw` takes the branch as a second argument.
Expression principal_lambertw(std::span<const Expression> arguments) {
  constexpr const char* cause = "only the principal branch of lambertw is known, which is branch 0";
  if (arguments.size() == 2 && number_in(arguments[1], cause) != 0) throw Error(cause);
  return lambertw(arguments[0]);
}

}  // namespace

const FormulaFunctions& special_functions() {
  static const FormulaFunctions all = with_aliases(
      {
          {"erf", unary(osculate::erf)},
          {"erfc", unary(osculate::erfc)},
          {"factorial", unary([](const Expression& a) { return osculate::gamma(a + 1); })},
          {"gamma", unary(osculate::gamma)},
          {"gammaln", unary(gammaln)},
          {"i0", of_order(iv, 0)},
          {"i1", of_order(iv, 1)},
          {"iv", of_any_order(iv)},
          {"j0", of_order(jv, 0)},
          {"j1", of_order(jv, 1)},
          {"jv", of_any_order(jv)},
          {"k0", of_order(kv, 0)},
          {"k1", of_order(kv, 1)},
          {"kv", of_any_order(kv)},
          {"lambertw", {principal_lambertw, 1, 2}},
          {"sinc", unary(sinc)},
          {"y0", of_order(yv, 0)},
          {"y1", of_order(yv, 1)},
          {"yv", of_any_order(yv)},
      },
      {{"besseli", "iv"},
       {"besselj", "jv"},
       {"besselk", "kv"},
       {"bessely", "yv"},
       {"jn", "jv"},
       {"kn", "kv"},
       {"yn", "yv"},
       {"lgamma", "gammaln"},
       {"tgamma", "gamma"}});
  return all;
}

}  // namespace osculate
