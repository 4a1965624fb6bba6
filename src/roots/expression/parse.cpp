// Text to an `Expression`, by recursive descent:
//
//     sum     = product {("+" | "-") product}
//     product = signed {("*" | "/") signed}
//     signed  = ("+" | "-") signed | atom [("^" | "**") signed]
//     atom    = number | name | function "(" sum ")" | "(" sum ")"

#include "core/environment.hpp"

#include <osculate/expression.hpp>
#include <osculate/limits.hpp>

#include <charconv>
#include <map>
#include <optional>

namespace osculate {
namespace {

using Unary = Expression (*)(const Expression&);

const std::map<std::string_view, Unary>& functions() {
  using In = const Expression&;
  static const std::map<std::string_view, Unary> all{
      {"abs", [](In a) { return abs(a); }},
      {"acos", [](In a) { return acos(a); }},
      {"asin", [](In a) { return asin(a); }},
      {"atan", [](In a) { return atan(a); }},
      {"cos", [](In a) { return cos(a); }},
      {"cosh", [](In a) { return cosh(a); }},
      {"exp", [](In a) { return exp(a); }},
      {"ln", [](In a) { return log(a); }},
      {"log", [](In a) { return log(a); }},
      {"log10", [](In a) { return log(a) / log(Expression(10)); }},
      {"log2", [](In a) { return log(a) / log(Expression(2)); }},
      {"sin", [](In a) { return sin(a); }},
      {"sinh", [](In a) { return sinh(a); }},
      {"sqrt", [](In a) { return sqrt(a); }},
      {"tan", [](In a) { return tan(a); }},
      {"tanh", [](In a) { return tanh(a); }}};
  return all;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Expression whole() {
    try {
      Expression result = sum();
      if (next() == ')') throw Error("this \")\" closes nothing");
      if (at_ < text_.size()) expected("an operator");
      return result;
    } catch (const Error& error) {
      // Only ASCII is ever passed over, so bytes are columns.
      throw Error(std::string("column ").append(std::to_string(at_ + 1)).append(": ").append(error.what()));
    }
  }

 private:
  /// Skips white space, and returns the next character, or 0 at the end of the text.
  char next() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(std::string_view token) {
    next();
    const bool found = text_.substr(at_).starts_with(token);
    if (found) at_ += token.size();
    return found;
  }

  [[noreturn]] void expected(const std::string& what) {
    const char c = next();
    throw Error("expected " + what + ", found " +
                (at_ == text_.size()   ? "the end"
                 : c > ' ' && c <= '~' ? std::string{'"', c, '"'}
                                       : "a character that is not plain ASCII"));
  }

  Expression sum() {
    for (Expression result = product();;) {
      if (take("+")) {
        result += product();
      } else if (take("-")) {
        result -= product();
      } else {
        return result;
      }
    }
  }

  Expression product() {
    for (Expression result = with_sign();;) {
      if (take("*")) {
        result *= with_sign();
      } else if (take("/")) {
        result /= with_sign();
      } else {
        return result;
      }
    }
  }

  Expression with_sign() {
    if (nesting_++ > limits::expression_nesting)
      throw Error("nested deeper than the limit of " + std::to_string(limits::expression_nesting));
    Expression result = take("-") ? -with_sign() : take("+") ? with_sign() : raised(atom());
    --nesting_;
    return result;
  }

  Expression raised(const Expression& base) {
    return take("^") || take("**") ? pow(base, with_sign()) : base;
  }

  Expression atom() {
    if (is_digit(next()) || next() == '.') return number();
    if (is_letter(next())) return named();
    if (next() != '(') expected("a number, a name or \"(\"");
    return bracketed();
  }

  Expression bracketed() {
    const std::size_t opened = ++at_;
    Expression inside = sum();
    if (!take(")")) expected("an operator, or \")\" for the \"(\" in column " + std::to_string(opened));
    return inside;
  }

  Expression number() {
    double value = 0;
    const auto [end, code] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (code == std::errc::result_out_of_range)
      throw Error("the number is too large or too small for a double");
    if (code != std::errc()) expected("a number");
    at_ = static_cast<std::size_t>(end - text_.data());
    return value;
  }

  Expression named() {
    std::size_t end = at_;
    while (end < text_.size() && (is_letter(text_[end]) || is_digit(text_[end]))) ++end;
    const std::string_view word = text_.substr(at_, end - at_);
    const auto function = functions().find(word);
    if (function == functions().end() && word != "x" && word != "pi" && word != "e") {
      std::string message =
          std::string("unknown name \"").append(word.substr(0, 40)).append("\"; the names are x, pi, e");
      for (const auto& known : functions()) message.append(", ").append(known.first);
      throw Error(message);
    }
    at_ = end;
    if (function == functions().end())
      return word == "x" ? x_ : word == "pi" ? Expression::pi() : exp(Expression(1));
    if (next() != '(') expected("\"(\"");
    return function->second(bracketed());
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t nesting_ = 0;
  Expression x_ = Expression::variable();
};

}  // namespace

Expression Expression::parse(std::string_view text) {
  const detail::DefaultEnvironment environment;
  if (text.size() > limits::expression_length) {
    throw Error("column " + std::to_string(limits::expression_length + 1) + ": longer than the limit of " +
                std::to_string(limits::expression_length) + " characters");
  }
  return Parser(text).whole();
}

}  // namespace osculate
