#include "roots/notation/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace osculate::detail {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

/// Each sign as it may be written, and what it means. A longer spelling comes before its own beginning.
constexpr std::array<Spelling, 32> signs{{
    {".^", "^"}, {".*", "*"}, {"./", "/"}, {"**", "^"}, {"==", "="}, {"+", "+"}, {"-", "-"}, {"*", "*"},
    {"/", "/"},  {"^", "^"},  {"=", "="},  {"(", "("},  {")", ")"},  {"[", "["}, {"]", "]"}, {"{", "{"},
    {"}", "}"},  {",", ","},  {"|", "|"},  {"−", "-"},  {"–", "-"},  {"‐", "-"}, {"×", "*"}, {"·", "*"},
    {"⋅", "*"},  {"∙", "*"},  {"∗", "*"},  {"÷", "/"},  {"∕", "/"},  {"⁄", "/"}, {"√", "√"}, {"＝", "="},
}};
/// Names of one character, which need no space or operator beside them.
constexpr std::array<Spelling, 3> symbols{{{"π", "pi"}, {"𝜋", "pi"}, {"∞", "inf"}}};
/// The last are the no-break, thin, narrow and zero-width spaces, and a byte order mark.
constexpr std::array<std::string_view, 9> spaces{" ",      "\t",     "\r",     "\n",    "\u00A0",
                                                 "\u2009", "\u202F", "\u200B", "\uFEFF"};
constexpr std::array<std::string_view, 10> superscripts{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
constexpr std::array<std::string_view, 9> prefixes{"np.",      "numpy.", "math.", "Math.", "scipy.",
                                                   "special.", "sp.",    "sc.",   "std::"};
/// What to write in the place of a sign that formulas do not have.
constexpr std::array<Spelling, 10> advice{{
    {";", "leave it out"},
    {"@", "give only the body of the function"},
    {":", "give only the body of the function"},
    {"!", "write n! as gamma(n + 1)"},
    {"%", "write 5% as 5/100, and a remainder a % b as a - b*floor(a/b)"},
    {"<", "give an equation; the signs beside its roots solve the inequality"},
    {">", "give an equation; the signs beside its roots solve the inequality"},
    {"°", "angles are in radians, so write 30° as 30*pi/180"},
    {"\\", "write LaTeX's \\frac{a}{b} as (a)/(b), and \\sin as sin"},
    {"'", "write out the derivative"},
}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : rest_(text) {}

  Token next() {
    Token token;
    while (take_one_of(spaces)) token.follows_space = true;
    token.column = column_;
    const std::string_view start = rest_;
    if (!rest_.empty()) read(token);
    token.written = start.substr(0, start.size() - rest_.size());
    return token;
  }

 private:
  void read(Token& token) {
    using enum Token::Kind;
    if (const std::optional<std::string_view> meaning = take_meaning(signs)) {
      token.kind = sign;
      token.text = *meaning;
    } else if (const std::optional<std::string_view> symbol = take_meaning(symbols)) {
      token.kind = name;
      token.text = *symbol;
    } else if (is_digit(rest_[0]) || rest_[0] == '.') {
      token.kind = number;
      token.value = take_number();
    } else if (letter_length() > 0) {
      token.kind = name;
      token.text = take_name();
    } else {
      token.kind = superscript;
      token.value = take_superscript();
    }
  }

  void skip(std::size_t bytes) {
    column_ += std::ranges::count_if(rest_.substr(0, bytes), [](char c) { return !is_continuation(c); });
    rest_.remove_prefix(bytes);
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    skip(text.size());
    return true;
  }

  /// The index of the text that was taken.
  template <std::size_t count>
  std::optional<std::size_t> take_one_of(const std::array<std::string_view, count>& texts) {
    for (std::size_t i = 0; i < count; ++i) {
      if (take(texts[i])) return i;
    }
    return std::nullopt;
  }

  template <std::size_t count>
  std::optional<std::string_view> take_meaning(const std::array<Spelling, count>& spellings) {
    for (const auto& [written, meaning] : spellings) {
      if (take(written)) return meaning;
    }
    return std::nullopt;
  }

  /// The bytes of the next character if it is a Latin or a Greek letter other than π, or the micro sign, and
  /// otherwise 0.
  [[nodiscard]] std::size_t letter_length() const {
    const std::string_view one = rest_.substr(0, 1);
    const std::string_view two = rest_.substr(0, 2);
    if ((one >= "a" && one <= "z") || (one >= "A" && one <= "Z") || one == "_") return 1;
    if (two == "µ") return 2;
    return two >= "Α" && two <= "ϵ" && two != "π" && two.size() == 2 && is_continuation(two[1]) ? 2 : 0;
  }

  /// The bytes of the next character if it is a digit or a subscript digit, and otherwise 0.
  [[nodiscard]] std::size_t digit_length() const {
    const std::string_view three = rest_.substr(0, 3);
    return !rest_.empty() && is_digit(rest_[0]) ? 1 : three >= "₀" && three <= "₉" ? 3 : 0;
  }

  std::string_view take_name() {
    while (take_one_of(prefixes)) continue;
    if (letter_length() == 0) throw NotationError(column_, "expected a name after the prefix");
    const std::string_view start = rest_;
    while (const std::size_t length = std::max(letter_length(), digit_length())) skip(length);
    if (rest_.size() > 1 && rest_[0] == '.' && (rest_[1] | ' ') >= 'a' && (rest_[1] | ' ') <= 'z') {
      throw NotationError(column_, "unknown prefix " + quoted(start.substr(0, start.size() - rest_.size())) +
                                       "; leave it out if the function means what it does in NumPy or SciPy");
    }
    return start.substr(0, start.size() - rest_.size());
  }

  double take_number() {
    if (rest_.size() > 2 && rest_.starts_with("0x") && is_digit(rest_[2]))
      throw NotationError(column_, "numbers must be decimal");
    double value = 0;
    std::from_chars_result result = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    auto length = static_cast<std::size_t>(result.ptr - rest_.data());
    // An exponent may have the minus sign of a page, as in 1e−5.
    if (const std::string_view after = rest_.substr(length);
        (after.starts_with("e−") || after.starts_with("E−")) && after.size() > 4 && is_digit(after[4])) {
      const std::string_view exponent = after.substr(4, after.find_first_not_of("0123456789", 4) - 4);
      const std::string plain = std::string(rest_.substr(0, length)).append("e-").append(exponent);
      result = std::from_chars(plain.data(), plain.data() + plain.size(), value);
      if (result.ptr != plain.data() + plain.size())
        throw NotationError(column_, "the number has two exponents");
      length += 4 + exponent.size();
    }
    if (result.ec == std::errc::result_out_of_range)
      throw NotationError(column_, "the number is too large or too small for a double");
    if (result.ec != std::errc()) throw NotationError(column_, "expected a number, found \".\"");
    skip(length);
    return value;
  }

  double take_superscript() {
    const double sign = take("⁻") ? -1 : 1;
    std::optional<std::size_t> digit = take_one_of(superscripts);
    if (!digit) refuse_character();
    double value = 0;
    for (; digit; digit = take_one_of(superscripts))
      value = std::min(10 * value + static_cast<double>(*digit), 1e15);
    return sign * value;
  }

  [[noreturn]] void refuse_character() const {
    for (const auto& [sign, instead] : advice) {
      if (rest_.starts_with(sign))
        throw NotationError(column_, "a formula cannot have " + quoted(sign) + ": " + std::string(instead));
    }
    const bool is_printable = !rest_.empty() && rest_[0] > ' ' && rest_[0] <= '~';
    throw NotationError(
        column_, "a formula cannot have " + (is_printable ? quoted(rest_.substr(0, 1)) : "this character"));
  }

  std::string_view rest_;
  std::size_t column_ = 1;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  const auto characters =
      static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return !is_continuation(c); }));
  if (characters > limits::expression_length) {
    throw NotationError(
        limits::expression_length + 1,
        "longer than the limit of " + std::to_string(limits::expression_length) + " characters");
  }
  std::vector<Token> tokens;
  for (Tokenizer tokenizer(text); tokens.emplace_back(tokenizer.next()).kind != Token::Kind::end;) continue;
  return tokens;
}

std::string quoted(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 40);
  while (length < text.size() && is_continuation(text[length])) ++length;
  return std::string("\"").append(text.substr(0, length)).append(length < text.size() ? "…\"" : "\"");
}

}  // namespace osculate::detail
