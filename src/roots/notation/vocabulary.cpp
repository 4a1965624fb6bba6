#include "roots/notation/vocabulary.hpp"

#include "roots/notation/builtin_functions.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace osculate::detail {
namespace {

std::string lower_case(std::string_view name) {
  std::string result(name);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

bool is_reserved(std::string_view name) { return means_infinity(name) || lower_case(name) == "nan"; }

/// The least number of insertions, deletions and replacements that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

}  // namespace

bool means_infinity(std::string_view name) {
  return lower_case(name) == "inf" || lower_case(name) == "infinity";
}

Vocabulary::Vocabulary(const FormulaNames& names, std::span<const Token> tokens, bool has_variable)
    : names_(names) {
  if (!has_variable) return;
  variable_name_ = names.variable;
  if (names.parameters.contains(variable_name_))
    throw NotationError(1, quoted(variable_name_) + " is both the variable and a parameter");
  if (!variable_name_.empty()) return;
  const Token* found = nullptr;
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::name || value_of(token.text) || function_of(token.text) != nullptr ||
        is_reserved(token.text))
      continue;
    // A name before a bracket is an unknown function, unless it is x or also stands alone.
    if (token.text == "x" || (found == nullptr && !(&token + 1)->is("("))) found = &token;
  }
  if (found == nullptr) return;
  if (const std::optional<std::string> meant = as_call_or_product(found->text)) {
    throw NotationError(found->column, quoted(found->text) + " is ambiguous: write " + *meant +
                                           ", or name it as the variable");
  }
  variable_name_ = found->text;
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
  for (const FormulaFunctions* functions : {&names_.functions, &builtin_functions()}) {
    if (const auto found = functions->find(key); found != functions->end()) return &found->second;
  }
  return nullptr;
}

/// How to write a name that seems to be two run together, as "sinx" and "pix" are.
std::optional<std::string> Vocabulary::as_call_or_product(std::string_view name) const {
  constexpr std::size_t longest = 40;
  const auto is_value = [&](std::string_view part) {
    return value_of(part) || (variable_name_.empty() && (part == "x" || part == "t"));
  };
  for (std::size_t length = std::min(name.size(), longest); length-- > 1;) {
    const std::string first(name.substr(0, length));
    const std::string_view second = name.substr(length);
    const std::size_t digits = std::min(second.find_first_not_of("0123456789"), second.size());
    const std::string_view after_digits = second.substr(digits);
    if (function_of(first) != nullptr && second.size() <= longest &&
        (after_digits.empty() || is_value(after_digits)))
      return first + "(" + std::string(second) + ")";
    if (is_value(first) && is_value(second)) return first + "*" + std::string(second);
    if (first == variable_name_ && after_digits.empty() && digits <= longest)
      return first + "^" + std::string(second);
  }
  return std::nullopt;
}

std::optional<std::string> Vocabulary::nearest_function(std::string_view name) const {
  const std::string key = lower_case(name.substr(0, 40));
  std::optional<std::string> nearest;
  std::size_t least = key.size() > 3 ? 3 : 2;
  for (const FormulaFunctions* functions : {&builtin_functions(), &names_.functions}) {
    for (const auto& known : *functions) {
      const std::size_t distance = edit_distance(key, known.first);
      if (distance >= least) continue;
      least = distance;
      nearest = known.first;
    }
  }
  return nearest;
}

NotationError Vocabulary::unknown(const Token& name, bool is_called) const {
  const std::string start = "unknown name " + quoted(name.text);
  if (is_reserved(name.text)) return {name.column, "a formula's numbers must be finite"};
  if (const std::optional<std::string> meant = as_call_or_product(name.text))
    return {name.column, start + "; write " + *meant + " if that is meant"};
  if (is_called) {
    if (const std::optional<std::string> meant = nearest_function(name.text); meant && name.text.size() > 1)
      return {name.column, start + "; the nearest function is " + *meant};
    std::string all;
    for (const FormulaFunctions* functions : {&builtin_functions(), &names_.functions}) {
      for (const auto& known : *functions) all.append(all.empty() ? "" : ", ").append(known.first);
    }
    return {name.column, start + "; write \"*\" after it for a product. The functions are " + all};
  }
  if (variable_name_.empty())
    return {name.column, start + "; this must be a constant, or a parameter with a value"};
  return {name.column, start + "; the variable is " + quoted(variable_name_) + ", so give " +
                           quoted(name.text) + " a value as a parameter"};
}

}  // namespace osculate::detail
