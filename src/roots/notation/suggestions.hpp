#pragma once

// What someone may have meant by a name that a formula does not have.

#include "roots/notation/vocabulary.hpp"

namespace osculate::detail {

/// How to write a name that seems to be several run together, such as "xsinx" or "pix". The variable in it is
/// that of the vocabulary, or any one letter if that has none yet. With `is_called`, the name must end in a
/// function.
[[nodiscard]] std::optional<std::string> written_apart(std::string_view name, const Vocabulary& vocabulary,
                                                       bool is_called);

/// Advice on a name that means nothing. `is_called` if a bracket follows it.
[[nodiscard]] std::string advice_on_unknown(std::string_view name, const Vocabulary& vocabulary,
                                            bool is_called);

/// Why a call is refused whose spelling is that of a program in which it means something else, or nothing.
[[nodiscard]] std::optional<std::string> foreign_meaning(std::string_view name, std::size_t arguments);

}  // namespace osculate::detail
