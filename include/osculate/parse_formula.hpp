#pragma once

// Reads formulas as people type them. docs/formulas.md has the notation.

#include <osculate/expression.hpp>
#include <osculate/interval_end.hpp>

#include <functional>
#include <map>
#include <string>

namespace osculate {

/// A function that the text of a formula may call.
struct FormulaFunction {
  /// It may throw `Error`, which then gets the column of the call.
  std::function<Expression(std::span<const Expression> arguments)> apply;
  std::size_t least_arguments = 1;
  std::size_t most_arguments = 1;
};

/// Functions by their names, in lower case.
using FormulaFunctions = std::map<std::string, FormulaFunction, std::less<>>;

/// The names that a text may use, besides the constants and the built-in functions.
struct FormulaNames {
  /// If this is empty, the variable is the one name in the text that has no other meaning.
  std::string variable{};
  std::map<std::string, Expression, std::less<>> parameters{};
  /// Give `special_functions()` here for the gamma, Bessel and error functions.
  FormulaFunctions functions{};
};

/// Parses a formula such as `2t sin(t) - a`, or an equation such as `cos(t) = t`. The result for an equation
/// is its left side minus its right side.
/// @throws Error with the column and the cause.
[[nodiscard]] Expression parse_formula(std::string_view text, const FormulaNames& names = {});

/// The name that `parse_formula` takes for the variable of a text. It is empty if the text has none.
/// @throws Error with the column and the cause.
[[nodiscard]] std::string variable_in(std::string_view text, const FormulaNames& names = {});

/// Parses a formula that has no variable, such as `2*pi`.
/// @throws Error with the column and the cause.
[[nodiscard]] Expression parse_constant(std::string_view text, const FormulaNames& names = {});

/// Parses a constant, `inf` or `-inf`.
/// @throws Error with the column and the cause.
[[nodiscard]] IntervalEnd parse_interval_end(std::string_view text, const FormulaNames& names = {});

}  // namespace osculate
