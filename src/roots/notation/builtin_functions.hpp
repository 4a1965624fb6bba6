#pragma once

#include <osculate/parse_formula.hpp>

namespace osculate::detail {

/// The functions that every formula may call.
[[nodiscard]] const FormulaFunctions& builtin_functions();

/// A table's entry for a function of one argument.
[[nodiscard]] inline FormulaFunction unary(Expression (*f)(const Expression&)) {
  return {[f](std::span<const Expression> arguments) { return f(arguments[0]); }};
}

/// A table's entry for a function of two arguments.
[[nodiscard]] inline FormulaFunction binary(Expression (*f)(const Expression&, const Expression&)) {
  return {[f](std::span<const Expression> arguments) { return f(arguments[0], arguments[1]); }, 2, 2};
}

/// Adds other spellings to a table. Each pair is a new name and a name that the table has.
inline FormulaFunctions with_aliases(FormulaFunctions functions,
                                     std::initializer_list<std::pair<const char*, const char*>> aliases) {
  for (const auto& [alias, name] : aliases) functions.emplace(alias, functions.at(name));
  return functions;
}

}  // namespace osculate::detail
