#pragma once

#include "roots/notation/tokens.hpp"

#include <osculate/parse_formula.hpp>

#include <array>
#include <optional>

namespace osculate::detail {

/// The text with its Latin letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view name);
[[nodiscard]] bool means_infinity(std::string_view name);

/// What each name in one text means.
class Vocabulary {
 public:
  /// The variable is the one that `names` gives, if `has_variable` is set.
  /// @throws NotationError if a name that is given could not be written in a formula.
  Vocabulary(const FormulaNames& names, bool has_variable);

  /// Empty if there is no variable.
  [[nodiscard]] std::string_view variable_name() const { return variable_name_; }
  void set_variable_name(std::string_view name) { variable_name_ = name; }

  /// Whether the name is the variable or a parameter.
  [[nodiscard]] bool is_declared(std::string_view name) const {
    return name == variable_name_ || names_.parameters.contains(name);
  }
  /// The value of the variable, a parameter or a constant, or nothing for any other name.
  [[nodiscard]] std::optional<Expression> value_of(std::string_view name) const;
  /// The function with that name, in upper or lower case, or null.
  [[nodiscard]] const FormulaFunction* function_of(std::string_view name) const;
  [[nodiscard]] std::array<const FormulaFunctions*, 2> function_tables() const;

 private:
  const FormulaNames& names_;
  std::string_view variable_name_;
  Expression variable_ = Expression::variable();
};

}  // namespace osculate::detail
