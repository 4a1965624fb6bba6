#pragma once

#include <osculate/limits.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace osculate::detail {

/// A word of a formula. Signs that were pasted from a page are given in their ASCII form.
struct Token {
  enum class Kind : std::uint8_t { number, name, sign, superscript, end };

  Kind kind = Kind::end;
  std::string_view text{};     ///< A name has lost any prefix such as `np.`.
  std::string_view written{};  ///< As it stands in the formula.
  std::size_t column = 0;      ///< Counted in characters, from 1.
  bool follows_space = false;
  double value = 0;  ///< Of a number, or of a superscript exponent.

  [[nodiscard]] bool has_prefix() const {
    return kind == Kind::name && written.size() > text.size() && written.ends_with(text);
  }
  [[nodiscard]] bool is(std::string_view sign) const { return kind == Kind::sign && text == sign; }
};

/// An error that names its column.
struct NotationError : Error {
  NotationError(std::size_t column, const std::string& cause)
      : Error("column " + std::to_string(column) + ": " + cause) {}
};

/// The tokens of a text, the last of which is the end. They point into the text. @throws NotationError
[[nodiscard]] std::vector<Token> tokens_of(std::string_view text);

/// The text in quotes, cut short if it is long.
[[nodiscard]] std::string quoted(std::string_view text);

}  // namespace osculate::detail
