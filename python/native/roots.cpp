#include "support.hpp"

#include <osculate/find_roots.hpp>

namespace osculate::python {
namespace {

nb::tuple all_roots(const Expression& f, Two interval, std::optional<double> tolerance, int precision) {
  const Roots found = run_interruptibly([&] {
    return find_roots(f, {interval[0], interval[1]}, {tolerance, precision});
  });
  if (found.status != Roots::Status::found) throw Error(found.message);
  const auto sign = [](Sign s) { return s == Sign::unknown ? std::nullopt : std::optional(plain(s) - 1); };
  nb::list roots;
  for (const Root& root : found.roots)
    roots.append(
        nb::make_tuple(plain(root.x), root.multiplicity, sign(root.before), sign(root.after), root.bound));
  nb::list singularities;
  for (const Singularity& point : found.singularities)
    singularities.append(nb::make_tuple(plain(point.x), point.proved));
  return nb::make_tuple(roots, singularities);
}

Expression combined(std::string_view operation, const Expression& a, const Expression& b) {
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  return operation == "/" ? a / b : pow(a, b);
}

Expression applied(std::string_view function, const Expression& a) {
  using Entry = std::pair<std::string_view, Expression (*)(const Expression&)>;
  static constexpr std::array<Entry, 13> functions{{
      {"sqrt", [](const Expression& x) { return sqrt(x); }},
      {"absolute", [](const Expression& x) { return abs(x); }},
      {"exp", [](const Expression& x) { return exp(x); }},
      {"log", [](const Expression& x) { return log(x); }},
      {"sin", [](const Expression& x) { return sin(x); }},
      {"cos", [](const Expression& x) { return cos(x); }},
      {"tan", [](const Expression& x) { return tan(x); }},
      {"arcsin", [](const Expression& x) { return asin(x); }},
      {"arccos", [](const Expression& x) { return acos(x); }},
      {"arctan", [](const Expression& x) { return atan(x); }},
      {"sinh", [](const Expression& x) { return sinh(x); }},
      {"cosh", [](const Expression& x) { return cosh(x); }},
      {"tanh", [](const Expression& x) { return tanh(x); }},
  }};
  const auto* const found = std::ranges::find(functions, function, &Entry::first);
  if (found == functions.end()) throw Error("a formula cannot have " + std::string(function));
  return found->second(a);
}

}  // namespace

void bind_roots(nb::module_& module) {
  nb::class_<Expression>(module, "Formula").def(nb::init<double>());
  module.def("parse", &Expression::parse);
  module.def("combined", combined);
  module.def("applied", applied);
  module.def("find_roots", all_roots);
}

}  // namespace osculate::python
