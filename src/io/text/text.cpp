#include "io/text/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

namespace osculate::io {

std::optional<double> finite_number_in(std::string_view text) {
  double x = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), x);
  if (fault == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  // from_chars does not say whether the number was too small, and so reads as zero, or too large.
  if (fault != std::errc()) x = std::strtod(std::string(text).c_str(), nullptr);
  return std::isfinite(x) ? std::optional(x) : std::nullopt;
}

std::string json_string(std::string_view text) {
  std::string out = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = [text](std::size_t at) -> unsigned {
      return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
    };
    const unsigned c = byte(i);
    if (c < 0x20 || c == 0x7F) {
      out += fmt::format("\\u{:04x}", c);
    } else if (c == 0xC2 && byte(i + 1) < 0xA0) {
      out += fmt::format("\\u{:04x}", byte(++i));
    } else if (c == 0xEF && byte(i + 1) == 0xBF && byte(i + 2) >= 0xBE) {
      // Two code points that XML does not allow.
      out += byte(i += 2) == 0xBE ? "\\ufffe" : "\\uffff";
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += text[i];
    }
  }
  return out + '"';
}

std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return out;
}

std::string_view plain_id(std::string_view id) {
  return id.starts_with('"') ? id.substr(1, id.size() - 2) : id;
}

bool is_id(std::string_view id, std::string_view typed) {
  return plain_id(id) == typed || id == json_string(typed);
}

std::string with_key(std::string_view key, std::string_view value, std::string_view object) {
  return fmt::format("{{\"{}\":{},{}", key, value, object.substr(1));
}

std::string one_line(std::string_view bytes) {
  std::string out;
  for (const char c : bytes) {
    if (c != ' ' && (c < '\t' || c > '\r')) {
      out += c > ' ' && c <= '~' ? c : '?';
    } else if (!out.empty() && out.back() != ' ') {
      out += ' ';
    }
  }
  if (out.ends_with(' ')) out.pop_back();
  return out;
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + "...";
}

}  // namespace osculate::io
