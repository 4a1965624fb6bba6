#include "roots/expression/formula.hpp"
#include "roots/notation/builtin_functions.hpp"

#include <osculate/limits.hpp>
#include <osculate/special_functions.hpp>

#include <cmath>

namespace osculate {
namespace {

using namespace detail;
using BesselFunction = Expression (*)(const Expression&, const Expression&);

FormulaFunction of_order(BesselFunction f, double order) {
  return {[=](std::span<const Expression> arguments) { return f(order, arguments[0]); }};
}

/// SciPy's `yn` and `kn` would cut any other order to a whole one.
FormulaFunction of_whole_order(BesselFunction f) {
  const auto apply = [f](std::span<const Expression> arguments) {
    const Formula& order = *Formula::of(arguments[0]);
    if (order.op != Formula::Op::constant || order.value != std::floor(order.value))
      throw Error("yn and kn take a whole order, and yv and kv any other");
    return f(arguments[0], arguments[1]);
  };
  return {apply, 2, 2};
}

/// SciPy's `lambertw` takes the branch as a second argument.
Expression principal_lambertw(std::span<const Expression> arguments) {
  const Formula& branch = *Formula::of(arguments.back());
  if (arguments.size() == 2 && (branch.op != Formula::Op::constant || branch.value != 0))
    throw Error("only the principal branch of lambertw is known, which is branch 0");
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
          {"iv", binary(iv)},
          {"j0", of_order(jv, 0)},
          {"j1", of_order(jv, 1)},
          {"jv", binary(jv)},
          {"k0", of_order(kv, 0)},
          {"k1", of_order(kv, 1)},
          {"kn", of_whole_order(kv)},
          {"kv", binary(kv)},
          {"lambertw", {principal_lambertw, 1, 2}},
          {"sinc", unary(sinc)},
          {"y0", of_order(yv, 0)},
          {"y1", of_order(yv, 1)},
          {"yn", of_whole_order(yv)},
          {"yv", binary(yv)},
      },
      {{"besseli", "iv"},
       {"besselj", "jv"},
       {"besselk", "kv"},
       {"bessely", "yv"},
       {"jn", "jv"},
       {"Γ", "gamma"},
       {"lgamma", "gammaln"},
       {"tgamma", "gamma"}});
  return all;
}

}  // namespace osculate
