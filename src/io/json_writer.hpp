#pragma once

// Appends values to a line of JSON. Text is appended as it is.

#include <osculate/contact.hpp>

#include <fmt/compile.h>

#include <array>
#include <cmath>
#include <concepts>

namespace osculate::io {

inline void append(std::string& out, std::string_view text) { out += text; }

/// Adding 0 turns -0 into 0. JSON has no infinity, so that is `null`.
inline void append(std::string& out, double x) {
  if (!std::isfinite(x)) return append(out, "null");
  std::array<char, 32> digits{};
  out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), x + 0.0));
}

template <std::integral Integer>
void append(std::string& out, Integer n) {
  const fmt::format_int digits(n);
  out.append(digits.data(), digits.size());
}

inline void append(std::string& out, Sign sign) {
  out += sign == Sign::positive ? "1" : sign == Sign::negative ? "-1" : sign == Sign::zero ? "0" : "null";
}

inline void append(std::string& out, Vec2 v);
inline void append(std::string& out, Interval x) { append(out, Vec2{x.lo, x.hi}); }
inline void append(std::string& out, Feature feature);

template <class... Pieces>
void write(std::string& out, const Pieces&... pieces) {
  (append(out, pieces), ...);
}

inline void append(std::string& out, Vec2 v) { write(out, "[", v.x, ",", v.y, "]"); }

inline void append(std::string& out, Feature feature) {
  write(out, "{\"part\":", feature.part,
        feature.kind == Feature::Kind::edge ? ",\"edge\":" : ",\"vertex\":", feature.index, "}");
}

/// Writes `,"key":[…]`, with each item appended by `write_item`.
template <class Items, class Write>
void write_list(std::string& out, std::string_view key, const Items& items, Write write_item) {
  write(out, ",\"", key, "\":[");
  for (const auto& item : items) {
    if (out.back() != '[') out += ',';
    write_item(item);
  }
  out += ']';
}

}  // namespace osculate::io
