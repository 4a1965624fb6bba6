#pragma once

#include "roots/notation/tokens.hpp"

#include <osculate/parse_formula.hpp>

#include <optional>

namespace osculate::detail {

[[nodiscard]] bool means_infinity(std::string_view name);

/// What each name in one text means.
class Vocabulary {
 public:
  /// Finds the variable among the tokens, unless `names` gives it or `has_variable` is false.
  /// @throws NotationError if the name that would be the variable looks like a mistake.
  Vocabulary(const FormulaNames& names, std::span<const Token> tokens, bool has_variable);

  /// The value of the variable, a parameter or a constant, or nothing for any other name.
  [[nodiscard]] std::optional<Expression> value_of(std::string_view name) const;
  /// The function with that name, in upper or lower case, or null.
  [[nodiscard]] const FormulaFunction* function_of(std::string_view name) const;

  /// The error for a name that means nothing, with a suggestion. `is_called` if a bracket follows it.
  [[nodiscard]] NotationError unknown(const Token& name, bool is_called) const;

 private:
  [[nodiscard]] std::optional<std::string> as_call_or_product(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> nearest_function(std::string_view name) const;

  const FormulaNames& names_;
  std::string_view variable_name_;
  Expression variable_ = Expression::variable();
};

}  // namespace osculate::detail
