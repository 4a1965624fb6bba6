#pragma once

// Users' text: read as numbers, and made safe for each place that it is written to.

#include <optional>
#include <string>
#include <string_view>

namespace osculate::io {

/// The double nearest to the decimal number that the whole text spells, if it spells one and that is finite.
[[nodiscard]] std::optional<double> finite_number_in(std::string_view text);

/// The text as a JSON string, with its quotes and with every control character escaped. @pre It is valid
/// UTF-8.
[[nodiscard]] std::string json_string(std::string_view text);

/// The text escaped for an XML element or attribute. @pre It is valid UTF-8, with no control characters.
[[nodiscard]] std::string xml_text(std::string_view text);

/// An id, given as JSON, as people would write it: a string loses its quotes.
[[nodiscard]] std::string_view plain_id(std::string_view id);

/// Whether an id, given as JSON, is the one that a user typed.
[[nodiscard]] bool is_id(std::string_view id, std::string_view typed);

/// A JSON object that is not empty, with one more member at its start. The value is JSON.
[[nodiscard]] std::string with_key(std::string_view key, std::string_view value, std::string_view object);

/// Any bytes as printable ASCII, with white space as single spaces and none at the ends.
[[nodiscard]] std::string one_line(std::string_view bytes);

/// At most `bytes` of the text, cut between UTF-8 characters. If any is cut off, "..." is added.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t bytes);

}  // namespace osculate::io
