#pragma once

// The HTML pages that the program carries, each with a slot for its data.

#include <string>
#include <string_view>

namespace osculate::io {

/// The build makes these from replay.html and query_page.html.
extern const std::string_view replay_template;
extern const std::string_view query_page_template;

/// The page with `json` in its slot.
inline std::string fill_template(std::string_view page_template, std::string_view json) {
  constexpr std::string_view slot = "@DATA@";
  const std::size_t at = page_template.find(slot);
  std::string filled(page_template.substr(0, at));
  // Escape every "<", which could end the script element that holds the data. In JSON it occurs only within
  // strings.
  for (const char c : json) c == '<' ? filled.append("\\u003c") : filled.append(1, c);
  return filled.append(page_template.substr(at + slot.size()));
}

}  // namespace osculate::io
