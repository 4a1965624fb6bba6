// Text to an `Expression`, by recursive descent:
//
//     whole   = sum ["=" sum]
//     sum     = product {("+" | "-") product}
//     product = signed {("*" | "/") signed | power}
//     signed  = ("+" | "-") signed | power
//     power   = atom [superscript | "^" signed]
//     atom    = number | name | function "(" sum {"," sum} ")" | "(" sum ")" | "|" sum "|" | "√" atom
//
// A power that follows a factor with no operator multiplies it, unless people would disagree on the meaning.

#include "core/environment.hpp"
#include "roots/expression/formula.hpp"
#include "roots/notation/suggestions.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace osculate {
namespace {

using detail::NotationError;
using detail::quoted;
using detail::Token;

bool is_not_finite(std::string_view name) {
  return detail::means_infinity(name) || detail::lower_case(name) == "nan";
}

/// The names of a text. Unless it is given, the variable is the first one with no other meaning, or x.
detail::Vocabulary vocabulary_of(std::span<const Token> tokens, const FormulaNames& names,
                                 bool has_variable) {
  detail::Vocabulary vocabulary(names, has_variable);
  if (!has_variable || !names.variable.empty()) return vocabulary;
  const Token* found = nullptr;
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::name || token.has_prefix() || vocabulary.value_of(token.text) ||
        vocabulary.function_of(token.text) != nullptr || is_not_finite(token.text))
      continue;
    // Any other name before a bracket is an unknown function, unless it also stands alone.
    if (token.text == "x" || (found == nullptr && !(&token + 1)->is("(") && !(&token + 1)->is("[")))
      found = &token;
  }
  if (found == nullptr) return vocabulary;
  if (const std::optional<std::string> apart = written_apart(found->text, vocabulary, false)) {
    throw NotationError(found->column, quoted(found->text) + " is ambiguous: write " + *apart +
                                           ", or give its name as the \"variable\"");
  }
  vocabulary.set_variable_name(found->text);
  return vocabulary;
}

class Parser {
 public:
  Parser(std::span<const Token> tokens, const FormulaNames& names, bool has_variable)
      : next_(tokens.data()),
        vocabulary_(vocabulary_of(tokens, names, has_variable)),
        has_variable_(has_variable) {}

  Expression whole() {
    try {
      refuse_definition();
      Expression result = sum();
      if (has_variable_ && take("=")) result = minus_right_side(result);
      if (next_->is(")") || next_->is("]") || next_->is("}"))
        refuse("this " + quoted(next_->text) + " closes nothing");
      if (next_->is(",")) refuse("expected an operator, found \",\"; the decimal sign is a point");
      if (next_->kind != Token::Kind::end) expected("an operator");
      return result;
    } catch (const NotationError&) {
      throw;
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

 private:
  bool take(std::string_view sign) {
    const bool found = next_->is(sign);
    if (found) ++next_;
    return found;
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw NotationError(next_->column, cause); }

  [[noreturn]] void expected(const std::string& what) const {
    refuse("expected " + what + ", found " +
           (next_->kind == Token::Kind::end ? "the end" : quoted(next_->written)));
  }

  /// Refuses "f(x) = …" and "y = …", which define a function and are no equation to solve.
  void refuse_definition() const {
    if (next_->is("=")) refuse("expected a formula; leave out the \"=\" before it");
    const Token& name = *next_;
    if (name.kind != Token::Kind::name || vocabulary_.function_of(name.text) != nullptr) return;
    const bool has_argument = next_[1].is("(") && next_[2].kind == Token::Kind::name && next_[3].is(")");
    if (!next_[has_argument ? 4 : 1].is("=")) return;
    if (!vocabulary_.value_of(has_argument ? next_[2].text : name.text) || !vocabulary_.value_of(name.text))
      refuse("this defines " + quoted(name.text) +
             ": give only what follows the \"=\", or give the name a value as a parameter");
  }

  Expression minus_right_side(const Expression& left) {
    // A zero is not subtracted, so that the factors of the left side stay visible.
    const bool is_zero =
        next_->kind == Token::Kind::number && next_->value == 0 && next_[1].kind == Token::Kind::end;
    const Expression right = sum();
    return is_zero ? left : left - right;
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
    bool was_divided = false;
    for (Expression result = with_sign();;) {
      if (take("*")) {
        result *= with_sign();
        was_divided = false;
      } else if (take("/")) {
        result /= with_sign();
        was_divided = true;
      } else if (starts_factor()) {
        check_juxtaposition(was_divided);
        result *= with_sign();
      } else {
        return result;
      }
    }
  }

  [[nodiscard]] bool starts_factor() const {
    return next_->kind == Token::Kind::number || next_->kind == Token::Kind::name || opens_bracket() ||
           next_->is("√") || (next_->is("|") && !is_inside_bars_);
  }

  [[nodiscard]] bool opens_bracket() const { return next_->is("(") || next_->is("[") || next_->is("{"); }

  /// Refuses a factor with no operator before it, where that has two readings.
  void check_juxtaposition(bool was_divided) const {
    if (next_->kind == Token::Kind::number)
      refuse("expected an operator before " + quoted(next_->written) + "; write \"*\" for a product");
    if (next_[-1].kind == Token::Kind::number && next_->text == "x10")
      refuse("write a power of ten as in 1.5e3 or 1.5*10^3");
    if (next_[-1].kind == Token::Kind::name && !next_->follows_space && opens_bracket() &&
        next_[1].kind == Token::Kind::number && (next_[2].is(")") || next_[2].is("]")))
      refuse("a formula has no arrays: leave out the index, or write \"*\" for a product");
    if (was_divided) refuse("a/b c is ambiguous: write (a/b)*c or a/(b*c)");
    if (next_ == after_bare_root_ && !next_->follows_space)
      refuse("√a b is ambiguous: write sqrt(a)*b or sqrt(a*b)");
    if (next_ == after_bare_exponent_ && !next_->follows_space)
      refuse("a^b c is ambiguous: write (a^b)*c or a^(b*c)");
  }

  /// Counts a level of nesting while `parse` runs.
  template <class Parse>
  Expression nested(Parse parse) {
    if (nesting_++ > limits::expression_nesting)
      throw Error("nested deeper than the limit of " + std::to_string(limits::expression_nesting));
    Expression result = parse();
    --nesting_;
    return result;
  }

  Expression with_sign() {
    return nested([this] { return take("-") ? -with_sign() : take("+") ? with_sign() : power(); });
  }

  Expression power() {
    Expression base = atom();
    if (next_->kind == Token::Kind::superscript) return pow(base, (next_++)->value);
    if (!take("^")) return base;
    const Expression exponent = with_sign();
    // x^2(x + 1) and x^2sin(x) are plain enough, but e^2x and 2^3(x + 1) are not.
    const bool is_plain_name = next_->kind == Token::Kind::name && !next_[1].is("(");
    const bool is_bare = next_[-1].kind != Token::Kind::sign;
    if (is_bare && (is_plain_name || !detail::Formula::of(base)->varies)) after_bare_exponent_ = next_;
    return pow(base, exponent);
  }

  Expression atom() {
    if (next_->kind == Token::Kind::number) return (next_++)->value;
    if (next_->kind == Token::Kind::name) return named();
    if (take("√")) {
      const bool is_bare = !opens_bracket();
      const Expression operand = nested([this] { return atom(); });
      if (is_bare) after_bare_root_ = next_;
      return sqrt(operand);
    }
    if (next_->is("|")) return abs(bracketed(1).front());
    if (!opens_bracket()) expected("a number, a name or \"(\"");
    return bracketed(1).front();
  }

  /// The sums in a pair of brackets or bars, with commas between them if `most` allows several.
  std::vector<Expression> bracketed(std::size_t most) {
    const Token& opening = *next_++;
    const std::string_view closing = opening.is("(")   ? ")"
                                     : opening.is("[") ? "]"
                                     : opening.is("{") ? "}"
                                                       : "|";
    const bool was_inside_bars = std::exchange(is_inside_bars_, opening.is("|"));
    std::vector<Expression> inside{sum()};
    while (most > 1 && take(",")) inside.push_back(sum());
    if (!take(closing)) {
      expected("an operator, or " + quoted(closing) + " for the " + quoted(opening.text) + " in column " +
               std::to_string(opening.column));
    }
    is_inside_bars_ = was_inside_bars;
    return inside;
  }

  Expression named() {
    const Token& name = *next_++;
    const FormulaFunction* const function = vocabulary_.function_of(name.text);
    if (function != nullptr && opens_bracket()) return called(name, *function);
    if (name.has_prefix() && name.text == "E") return exp(Expression(1));
    if (const std::optional<Expression> value = vocabulary_.value_of(name.text)) return *value;
    if (is_not_finite(name.text)) throw NotationError(name.column, "a formula's numbers must be finite");
    if (function == nullptr) {
      throw NotationError(name.column,
                          "unknown name " + quoted(name.text) + "; " +
                              advice_on_unknown(name.text, vocabulary_, next_->is("(") || next_->is("[")));
    }
    const std::string call = std::string(name.text) + "(x)";
    if (next_->is("^") || next_->kind == Token::Kind::superscript)
      refuse("a power of a function's name is ambiguous: write " + call +
             "^2 for a square, and an inverse by its own name");
    expected("\"(\" after the function, as in " + call +
             ", unless its name is given as the variable or a parameter");
  }

  Expression called(const Token& name, const FormulaFunction& function) {
    if (vocabulary_.is_declared(name.text)) {
      throw NotationError(name.column,
                          quoted(name.text) +
                              " is ambiguous, since a function has that name too: write \"*\" after it "
                              "for a product, or rename it");
    }
    const std::vector<Expression> arguments = bracketed(SIZE_MAX);
    if (const std::optional<std::string> cause = detail::foreign_meaning(name.text, arguments.size()))
      throw NotationError(name.column, *cause);
    const std::size_t wanted =
        std::clamp(arguments.size(), function.least_arguments, function.most_arguments);
    if (arguments.size() != wanted) {
      const char* limit = function.least_arguments == function.most_arguments ? ""
                          : arguments.size() < wanted                         ? "at least "
                                                                              : "at most ";
      throw NotationError(name.column, quoted(name.text) + " takes " + limit + std::to_string(wanted) +
                                           (wanted == 1 ? " argument" : " arguments") + ", but has " +
                                           std::to_string(arguments.size()));
    }
    try {
      return function.apply(arguments);
    } catch (const Error& error) {
      throw NotationError(name.column, error.what());
    }
  }

  const Token* next_;
  detail::Vocabulary vocabulary_;
  bool has_variable_;
  std::size_t nesting_ = 0;
  bool is_inside_bars_ = false;
  /// The tokens after the last exponent, and the last operand of "√", that had no brackets.
  const Token* after_bare_exponent_ = nullptr;
  const Token* after_bare_root_ = nullptr;
};

Expression parsed(std::string_view text, const FormulaNames& names, bool has_variable) {
  const detail::DefaultEnvironment environment;
  const std::vector<Token> tokens = detail::tokens_of(text);
  return Parser(tokens, names, has_variable).whole();
}

}  // namespace

Expression Expression::parse(std::string_view text) { return parse_formula(text); }

Expression parse_formula(std::string_view text, const FormulaNames& names) {
  return parsed(text, names, true);
}

Expression parse_constant(std::string_view text, const FormulaNames& names) {
  return parsed(text, names, false);
}

std::string variable_in(std::string_view text, const FormulaNames& names) {
  const detail::DefaultEnvironment environment;
  return std::string(vocabulary_of(detail::tokens_of(text), names, true).variable_name());
}

IntervalEnd parse_interval_end(std::string_view text, const FormulaNames& names) {
  const detail::DefaultEnvironment environment;
  const std::vector<Token> tokens = detail::tokens_of(text);
  const bool has_sign = tokens[0].is("-") || tokens[0].is("+");
  const std::string_view word = tokens[has_sign ? 1 : 0].text;
  if (tokens.size() == (has_sign ? 3 : 2) && (detail::means_infinity(word) || word == "oo"))
    return (tokens[0].is("-") ? -1 : 1) * std::numeric_limits<double>::infinity();
  return Parser(tokens, names, false).whole();
}

}  // namespace osculate
