#include "roots/notation/builtin_functions.hpp"

#include <osculate/functions.hpp>

#include <numeric>

namespace osculate::detail {
namespace {

using In = const Expression&;

/// A function of two or more arguments, applied from the left.
FormulaFunction repeated(Expression (*f)(In, In)) {
  return {
      [f](std::span<const Expression> all) { return std::accumulate(all.begin() + 1, all.end(), all[0], f); },
      2, SIZE_MAX};
}

/// The natural logarithm, or as in Python's `math`, that to the base of a second argument.
Expression logarithm(std::span<const Expression> arguments) {
  return arguments.size() == 1 ? log(arguments[0]) : log(arguments[0]) / log(arguments[1]);
}

}  // namespace

const FormulaFunctions& builtin_functions() {
  static const FormulaFunctions all = with_aliases(
      {
          {"abs", unary([](In a) { return abs(a); })},
          {"acos", unary([](In a) { return acos(a); })},
          {"acosh", unary(osculate::acosh)},
          {"asin", unary([](In a) { return asin(a); })},
          {"asinh", unary(osculate::asinh)},
          {"atan", unary([](In a) { return atan(a); })},
          {"atan2", binary(osculate::atan2)},
          {"atanh", unary(osculate::atanh)},
          {"cbrt", unary(osculate::cbrt)},
          {"ceil", unary(osculate::ceil)},
          {"cos", unary([](In a) { return cos(a); })},
          {"cosh", unary([](In a) { return cosh(a); })},
          {"cot", unary([](In a) { return cos(a) / sin(a); })},
          {"coth", unary([](In a) { return 1 + 2 / (exp(2 * a) - 1); })},
          {"csc", unary([](In a) { return 1 / sin(a); })},
          {"csch", unary([](In a) { return 1 / sinh(a); })},
          {"exp", unary([](In a) { return exp(a); })},
          {"exp2", unary([](In a) { return pow(Expression(2), a); })},
          {"expm1", unary(osculate::expm1)},
          {"floor", unary(osculate::floor)},
          {"hypot", repeated(osculate::hypot)},
          {"ln", unary([](In a) { return log(a); })},
          {"log", {logarithm, 1, 2}},
          {"log10", unary([](In a) { return log(a) / log(Expression(10)); })},
          {"log1p", unary(osculate::log1p)},
          {"log2", unary([](In a) { return log(a) / log(Expression(2)); })},
          {"max", repeated(osculate::max)},
          {"min", repeated(osculate::min)},
          {"pow", binary([](In a, In b) { return pow(a, b); })},
          {"sec", unary([](In a) { return 1 / cos(a); })},
          {"sech", unary([](In a) { return 1 / cosh(a); })},
          {"sign", unary(osculate::sign)},
          {"sin", unary([](In a) { return sin(a); })},
          {"sinh", unary([](In a) { return sinh(a); })},
          {"sqrt", unary([](In a) { return sqrt(a); })},
          {"square", unary([](In a) { return a * a; })},
          {"tan", unary([](In a) { return tan(a); })},
          {"tanh", unary([](In a) { return tanh(a); })},
      },
      {{"absolute", "abs"},
       {"fabs", "abs"},
       {"arccos", "acos"},
       {"arccosh", "acosh"},
       {"arcosh", "acosh"},
       {"arcsin", "asin"},
       {"arcsinh", "asinh"},
       {"arsinh", "asinh"},
       {"arctan", "atan"},
       {"arctan2", "atan2"},
       {"arctanh", "atanh"},
       {"artanh", "atanh"},
       {"maximum", "max"},
       {"minimum", "min"},
       {"power", "pow"},
       {"sgn", "sign"}});
  return all;
}

}  // namespace osculate::detail
