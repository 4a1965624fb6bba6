#pragma once

// Writes osculate's types as JSON, through RapidJSON. The library osculate::testing uses `JsonWriter` too, so
// that class must not need any other library to be linked.

#include <osculate/contact.hpp>
#include <osculate/space/contact.hpp>

// RapidJSON 1.1.0 adds an offset to a null pointer to learn that an empty stack must grow. It never uses the
// result as an address, so Clang's sanitizer is told to let that one check pass in these headers.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <array>
#include <concepts>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

namespace osculate::io {

/// Text that is JSON already.
struct RawJson {
  std::string_view text;
};

/// A feature in space, with the number of its triangle if it is a mesh's.
struct NumberedFeature {
  space::Feature feature;
  std::optional<std::uint32_t> triangle{};
};

/// Writes a number in at most 32 characters, and returns their end. The spelling of numbers is part of each
/// format, and RapidJSON's own is not always the shortest.
using NumberFormatter = char* (*)(char* to, double x);

/// The shortest digits that read back to `x`. It writes -0 as 0, and `null` for what JSON cannot hold.
char* format_result(char* to, double x);

class JsonWriter {
 public:
  explicit JsonWriter(NumberFormatter format_number) : format_number_(format_number) {}

  [[nodiscard]] std::string_view text() const { return {buffer_.GetString(), buffer_.GetSize()}; }

  /// `fill` writes the members.
  template <class Fill>
  void object(Fill fill) {
    writer_.StartObject();
    fill();
    writer_.EndObject();
  }

  /// `fill` writes the items.
  template <class Fill>
  void array(Fill fill) {
    writer_.StartArray();
    fill();
    writer_.EndArray();
  }

  /// Writes members, given as alternating keys and values. A member whose value is an empty `std::optional`
  /// is left out.
  template <class Value, class... More>
  void members(std::string_view key, const Value& x, const More&... more) {
    member(key, x);
    if constexpr (sizeof...(more) > 0) members(more...);
  }

  /// A member that is an object. `fill` writes its members.
  template <class Fill>
  void object(std::string_view key, Fill fill) {
    value(key);
    object(fill);
  }

  /// A member that is a list with an object for each item. `fill(item)` writes that object's members.
  template <class Items, class Fill>
  void objects(std::string_view key, const Items& items, Fill fill) {
    value(key);
    array([&] {
      for (const auto& item : items) object([&] { fill(item); });
    });
  }

  void value(RawJson raw) { writer_.RawValue(raw.text.data(), raw.text.size(), rapidjson::kObjectType); }
  /// For the program's own words. A user's text goes through `json_string`, which escapes more.
  void value(std::string_view word) { writer_.String(word.data(), static_cast<unsigned>(word.size())); }

  void value(double x) {
    std::array<char, 32> digits{};
    value(RawJson{{digits.data(), format_number_(digits.data(), x)}});
  }

  template <std::integral Integer>
  void value(Integer n) {
    if constexpr (std::is_same_v<Integer, bool>) {
      writer_.Bool(n);
    } else {
      std::is_signed_v<Integer> ? writer_.Int64(n) : writer_.Uint64(n);
    }
  }

  template <std::ranges::range Items>
  requires(!std::convertible_to<Items, std::string_view>) void value(const Items& items) {
    array([&] {
      for (const auto& item : items) value(item);
    });
  }

  void value(Vec2 v) { value(std::array{v.x, v.y}); }
  void value(Vec3 v) { value(std::array{v.x, v.y, v.z}); }
  void value(Interval x) { value(std::array{x.lo, x.hi}); }

  void value(Sign sign) {
    sign == Sign::unknown ? writer_.Null()
                          : writer_.Int(sign == Sign::positive   ? 1
                                        : sign == Sign::negative ? -1
                                                                 : 0);
  }

  void value(Feature feature) {
    object([&] {
      members("part", feature.part, feature.kind == Feature::Kind::edge ? "edge" : "vertex", feature.index);
    });
  }

  void value(const space::Feature& feature) { value(NumberedFeature{feature}); }

  void value(const NumberedFeature& numbered) {
    const space::Feature& feature = numbered.feature;
    using Kind = space::Feature::Kind;
    const std::span<const std::uint32_t> corners = feature.vertices;
    object([&] {
      members("part", feature.part);
      if (feature.kind == Kind::vertex) members("vertex", corners[0]);
      if (feature.kind == Kind::edge) members("edge", corners.first(2));
      // The boundary of a half-space has no corners, which its feature shows by repeating one.
      if (feature.kind == Kind::face) members("face", corners.first(corners[0] == corners[1] ? 0 : 3));
      members("triangle", numbered.triangle);
    });
  }

 private:
  template <class Value>
  void member(std::string_view key, const Value& x) {
    value(key);
    value(x);
  }

  template <class Value>
  void member(std::string_view key, const std::optional<Value>& x) {
    if (x) member(key, *x);
  }

  NumberFormatter format_number_;
  rapidjson::StringBuffer buffer_{nullptr, 1024};
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

/// Appends one object, with no newline. `fill(json)` writes its members.
template <class Fill>
void write_object(std::string& out, Fill fill) {
  JsonWriter json(format_result);
  json.object([&] { fill(json); });
  out += json.text();
}

/// Appends one object as a line of JSON Lines.
template <class Fill>
void write_line(std::string& out, Fill fill) {
  write_object(out, fill);
  out += '\n';
}

}  // namespace osculate::io
