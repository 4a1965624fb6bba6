#pragma once

// What the readers of records share: typed fields, known keys, and refusals that name the line.

#include "io/text/records.hpp"
#include "io/text/text.hpp"

#include <osculate/space/motion.hpp>
#include <osculate/vec2.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <span>

namespace osculate::io {

namespace json = simdjson::ondemand;

static_assert(record_padding >= simdjson::SIMDJSON_PADDING);

/// A refusal, and the place in the record's text that it is about.
struct RecordError : std::runtime_error {
  RecordError(const char* where, const std::string& cause) : std::runtime_error(cause), at(where) {}
  const char* at;
};

inline std::string_view token_of(json::value& value) {
  const std::string_view token = value.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

/// A JSON value, with the path by which error messages name it.
struct Field {
  json::value value;
  std::string_view key;
  const Field* parent;
  std::optional<std::size_t> index{};  ///< Its place in a list, if it has one.
  std::string_view token = token_of(value);

  [[nodiscard]] std::string path() const {
    const std::string above = parent == nullptr ? "" : parent->path();
    return index ? fmt::format("{}[{}]", above, *index)
                 : fmt::format("{}{}{}", above, above.empty() ? "" : ".", key);
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw RecordError(token.data(), fmt::format("{}{}{}", path(), parent == nullptr ? "" : ": ", cause));
  }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string found = token == "["   ? "a list"
                              : token == "{" ? "an object"
                                             : json_string(shortened(token, 40));
    refuse(fmt::format("expected {}, found {}", what, token.starts_with('"') ? "a string" : found));
  }
};

/// Calls `read` with each item of a list, and returns their number. `what` describes the list in the error
/// for any other value.
template <class Read>
std::size_t for_each_item(Field& field, std::string_view what, Read read) {
  json::array items;
  if (field.value.get_array().get(items) != simdjson::SUCCESS) field.expected(what);
  std::size_t count = 0;
  for (json::value value : items) {
    Field item{value, {}, &field, count++};
    read(item);
  }
  return count;
}

/// The keys that an object may have, and those that it turned out to have.
class Keys {
 public:
  Keys(std::initializer_list<std::string_view> known) : count_(known.size()) {
    std::ranges::copy(known, known_.begin());
  }

  void add(std::span<const std::string_view> more) {
    for (const std::string_view key : more) known_.at(count_++) = key;
  }

  [[nodiscard]] bool has(std::string_view key) const { return (seen_ & bit(key)) != 0; }

  /// Refuses the object unless it had all of these.
  void require(const Field& field, std::initializer_list<std::string_view> wanted) const {
    for (const std::string_view key : wanted) {
      if (!has(key)) field.refuse(fmt::format("\"{}\" is missing", key));
    }
  }

  /// Refuses the object if it had `key` and any of the others.
  void exclude(const Field& field, std::string_view key,
               std::initializer_list<std::string_view> others) const {
    if (!has(key)) return;
    for (const std::string_view other : others) {
      if (has(other)) field.refuse(fmt::format(R"("{}" cannot be given beside "{}")", other, key));
    }
  }

  /// Calls `read` with each member, and refuses an unknown or repeated key. The key "expect" and keys that
  /// start with "_" are ignored.
  template <class Read>
  void read_members(Field& field, Read read) {
    json::object members;
    if (field.value.get_object().get(members) != simdjson::SUCCESS) field.expected("an object");
    for (json::field member : members) {
      const char* at = member.key().raw();
      const std::string_view key = member.unescaped_key();
      if (key.starts_with('_') || key == "expect") continue;
      const unsigned mask = bit(key);
      if (mask == 0 || (seen_ & mask) != 0) refuse_key(field, key, at);
      seen_ |= mask;
      Field child{member.value(), key, &field};
      read(child);
    }
  }

 private:
  [[nodiscard]] unsigned bit(std::string_view key) const {
    for (unsigned i = 0; i < count_; ++i) {
      if (known_[i] == key) return 1U << i;
    }
    return 0;
  }

  [[noreturn]] void refuse_key(const Field& field, std::string_view key, const char* at) const {
    const std::string where = field.parent == nullptr ? "" : field.path() + ": ";
    if (has(key)) throw RecordError(at, fmt::format("{}the key \"{}\" is given twice", where, key));
    throw RecordError(at,
                      fmt::format("{}unknown key {}; the keys are {}", where, json_string(shortened(key, 40)),
                                  fmt::join(known_.begin(), known_.begin() + count_, ", ")));
  }

  std::array<std::string_view, 32> known_;
  std::size_t count_;
  unsigned seen_ = 0;
};

double read_number(Field& field);
int read_whole(Field& field, int least, int most);
/// A set of 64 bits. A negative number stands for its two's complement, so -1 has them all.
std::uint64_t read_bits(Field& field);
bool read_boolean(Field& field);
/// The view is valid until this thread reads its next record.
std::string_view read_string(Field& field);
Vec2 read_pair(Field& field);
Vec3 read_triple(Field& field);
space::Quaternion read_quaternion(Field& field);
/// For code that serves both the plane and space.
inline void read_value(Field& field, double& x) { x = read_number(field); }
inline void read_value(Field& field, Vec2& v) { v = read_pair(field); }
inline void read_value(Field& field, Vec3& v) { v = read_triple(field); }
/// Any value, as compact JSON. Numbers keep their digits.
std::string compact_json(Field& field);

/// Parses the record and calls `read` with its root. `read` may set the id, which is otherwise the record's
/// number. If it throws a `RecordError`, that becomes the record's error.
void read_record(const Record& record, RecordInfo& info, const std::function<void(Field&)>& read);

/// Frees the parser's buffers on this thread, which are several times as large as the longest record so far.
void release_parser();

}  // namespace osculate::io
