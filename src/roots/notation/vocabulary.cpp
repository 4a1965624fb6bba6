#include "roots/notation/vocabulary.hpp"

#include "roots/notation/builtin_functions.hpp"

namespace osculate::detail {
namespace {

void check_name(const std::string& name) {
  bool is_name = false;
  try {
    const std::vector<Token> tokens = tokens_of(name);
    is_name = tokens[0].kind == Token::Kind::name && tokens[0].text == name;
  } catch (const NotationError&) {
    is_name = false;
  }
  if (!is_name)
    throw NotationError(1,
                        "a variable or a parameter must be named by letters and then digits, and not by π");
}

}  // namespace

std::string lower_case(std::string_view name) {
  std::string result(name);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

bool means_infinity(std::string_view name) {
  return lower_case(name) == "inf" || lower_case(name) == "infinity";
}

Vocabulary::Vocabulary(const FormulaNames& names, bool has_variable) : names_(names) {
  for (const auto& parameter : names.parameters) check_name(parameter.first);
  if (!has_variable || names.variable.empty()) return;
  check_name(names.variable);
  variable_name_ = names.variable;
  if (names.parameters.contains(variable_name_))
    throw NotationError(1, quoted(variable_name_) + " is both the variable and a parameter");
}

std::optional<Expression> Vocabulary::value_of(std::string_view name) const {
  if (!variable_name_.empty() && name == variable_name_) return variable_;
  if (const auto parameter = names_.parameters.find(name); parameter != names_.parameters.end())
    return parameter->second;
  if (name == "pi" || name == "Pi" || name == "PI") return Expression::pi();
  return name == "e" ? std::optional(exp(Expression(1))) : std::nullopt;
}

const FormulaFunction* Vocabulary::function_of(std::string_view name) const {
  const std::string key = lower_case(name);
  for (const FormulaFunctions* functions : function_tables()) {
    if (const auto found = functions->find(key); found != functions->end()) return &found->second;
  }
  return nullptr;
}

std::array<const FormulaFunctions*, 2> Vocabulary::function_tables() const {
  return {&names_.functions, &builtin_functions()};
}

}  // namespace osculate::detail
