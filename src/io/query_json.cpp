#include "io/query_json.hpp"

#include "io/text.hpp"

#include <osculate/limits.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <initializer_list>

namespace osculate::io {
namespace {

namespace json = simdjson::ondemand;

static_assert(record_padding >= simdjson::SIMDJSON_PADDING);

/// A refusal, and the place in the record's text that it is about.
struct Fault : std::runtime_error {
  Fault(const char* where, const std::string& cause) : std::runtime_error(cause), at(where) {}
  const char* at;
};

std::string_view token_of(json::value& value) {
  const std::string_view token = value.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

/// A value, and the name that messages give it.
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
    throw Fault(token.data(), fmt::format("{}{}{}", path(), parent == nullptr ? "" : ": ", cause));
  }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string found = token == "["   ? "a list"
                              : token == "{" ? "an object"
                                             : json_string(shortened(token, 40));
    refuse(fmt::format("expected {}, found {}", what, token.starts_with('"') ? "a string" : found));
  }
};

double read_number(Field& field) {
  double x = 0;
  if (field.value.get_double().get(x) != simdjson::SUCCESS) field.expected("a finite number");
  return x;
}

bool read_boolean(Field& field) {
  bool x = false;
  if (field.value.get_bool().get(x) != simdjson::SUCCESS) field.expected("true or false");
  return x;
}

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

  [[nodiscard]] bool has(std::string_view key) const { return (seen_ & bit(key)) != 0; }

  /// Calls `read` with each member, but for those that are ignored.
  template <class Read>
  void read_members(Field& field, Read read) {
    json::object members;
    if (field.value.get_object().get(members) != simdjson::SUCCESS) field.expected("an object");
    for (json::field member : members) {
      const char* at = member.key().raw();
      const std::string_view key = member.unescaped_key();
      if (key.starts_with('_') || key == "expect") continue;
      if (bit(key) == 0 || has(key)) refuse_key(field, key, at);
      seen_ |= bit(key);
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
    if (has(key)) throw Fault(at, fmt::format("{}the key \"{}\" is given twice", where, key));
    throw Fault(at, fmt::format("{}unknown key {}; the keys are {}", where, json_string(shortened(key, 40)),
                                fmt::join(known_.begin(), known_.begin() + count_, ", ")));
  }

  std::array<std::string_view, 12> known_;
  std::size_t count_;
  unsigned seen_ = 0;
};

Vec2 read_pair(Field& field) {
  std::array<double, 2> pair{};
  const std::size_t count = for_each_item(field, "a list of two numbers", [&](Field& item) {
    if (*item.index < pair.size()) pair[*item.index] = read_number(item);
  });
  if (count != pair.size()) field.refuse(fmt::format("expected two numbers, found {}", count));
  return {pair[0], pair[1]};
}

/// False if the member is no key of a part.
bool read_part_member(Field& member, Part& part) {
  if (member.key == "vertices") {
    part.vertices.reserve(8);
    for_each_item(member, "a list of points", [&](Field& item) {
      if (*item.index == limits::vertices)
        member.refuse(fmt::format("more than the limit of {} vertices", limits::vertices));
      part.vertices.push_back(read_pair(item));
    });
  } else if (member.key == "radius") {
    part.radius = read_number(member);
  } else if (member.key == "half_plane") {
    part.half_plane = read_boolean(member);
  } else {
    return false;
  }
  return true;
}

std::vector<Part> read_parts(Field& field) {
  std::vector<Part> parts;
  for_each_item(field, "a list of shapes", [&](Field& item) {
    if (*item.index == limits::vertices)
      field.refuse(fmt::format("more than the limit of {} vertices", limits::vertices));
    Keys keys{"vertices", "radius", "half_plane"};
    Part& part = parts.emplace_back();
    keys.read_members(item, [&](Field& member) { read_part_member(member, part); });
    if (!keys.has("vertices")) item.refuse("\"vertices\" is missing");
  });
  return parts;
}

Pose read_pose(Field& field) {
  Pose pose;
  Keys{"position", "angle"}.read_members(field, [&](Field& member) {
    if (member.key == "position") {
      pose.position = read_pair(member);
    } else {
      pose.angle = read_number(member);
    }
  });
  return pose;
}

void read_motion_member(Field& member, Motion& motion) {
  if (member.key == "position") motion.position = read_pair(member);
  if (member.key == "velocity") motion.velocity = read_pair(member);
  if (member.key == "acceleration") motion.acceleration = read_pair(member);
  if (member.key == "angle") motion.angle = read_number(member);
  if (member.key == "angular_velocity") motion.angular_velocity = read_number(member);
  if (member.key == "centre") motion.centre = read_pair(member);
}

void check_body_keys(const Field& field, const Keys& keys) {
  const auto exclude = [&](std::string_view key, std::initializer_list<std::string_view> others) {
    for (const std::string_view other : others) {
      if (keys.has(key) && keys.has(other))
        field.refuse(fmt::format(R"("{}" cannot be given beside "{}")", other, key));
    }
  };
  exclude("parts", {"vertices", "radius", "half_plane"});
  exclude("from", {"position", "velocity", "acceleration", "angle", "angular_velocity"});
  if (keys.has("from") != keys.has("to")) field.refuse(R"(a sweep needs both "from" and "to")");
  if (!keys.has("parts") && !keys.has("vertices")) field.refuse("\"vertices\" is missing");
}

Body read_body(Field& field) {
  Keys keys{"vertices",         "position",     "velocity", "angle",
            "angular_velocity", "acceleration", "radius",   "parts",
            "half_plane",       "centre",       "from",     "to"};
  std::vector<Part> parts;
  Part only;
  Motion motion;
  std::array<Pose, 2> ends;
  keys.read_members(field, [&](Field& member) {
    if (member.key == "parts") {
      parts = read_parts(member);
    } else if (member.key == "from" || member.key == "to") {
      ends[member.key == "to" ? 1 : 0] = read_pose(member);
    } else if (!read_part_member(member, only)) {
      read_motion_member(member, motion);
    }
  });
  check_body_keys(field, keys);
  if (!keys.has("parts")) parts.push_back(std::move(only));
  try {
    return {Shape(std::move(parts)), keys.has("from") ? sweep(ends[0], ends[1], motion.centre) : motion};
  } catch (const Error& error) {
    field.refuse(error.what());
  }
}

First read_first(Field& field) {
  std::string_view word;
  if (field.value.get_string().get(word) != simdjson::SUCCESS ||
      (word != "contact" && word != "penetration")) {
    field.refuse(R"(expected "contact" or "penetration")");
  }
  return word == "contact" ? First::contact : First::penetration;
}

/// Any value, as compact JSON. Numbers keep their digits.
std::string echo(Field& field) {
  std::vector<std::string> items;
  switch (json::json_type(field.value.type())) {
    case json::json_type::string: return json_string(field.value.get_string());
    case json::json_type::array:
      for_each_item(field, "a list", [&](Field& item) { items.push_back(echo(item)); });
      return fmt::format("[{}]", fmt::join(items, ","));
    case json::json_type::object:
      for (json::field member : field.value.get_object()) {
        const std::string key = json_string(member.unescaped_key());
        Field child{member.value(), "...", &field};
        items.push_back(fmt::format("{}:{}", key, echo(child)));
      }
      return fmt::format("{{{}}}", fmt::join(items, ","));
    default:
      if (field.token != "null" && field.token != "true" && field.token != "false") read_number(field);
      return std::string(field.token);
  }
}

void read_settings_member(Field& member, Settings& settings) {
  if (member.key == "window") {
    const Vec2 ends = read_pair(member);
    settings.window = {ends.x, ends.y};
  }
  if (member.key == "separation") settings.separation = read_number(member);
  if (member.key == "slop") settings.slop = read_number(member);
  if (member.key == "tolerance") settings.tolerance = read_number(member);
  if (member.key == "first") settings.first = read_first(member);
}

void read_record(Field& root, Heading& heading, Query& query) {
  Keys keys{"id", "a", "b", "window", "separation", "first", "tolerance", "slop"};
  keys.read_members(root, [&](Field& member) {
    if (member.key == "id") {
      heading.id = echo(member);
    } else if (member.key == "b" && member.token == "[") {
      heading.others.emplace();
      for_each_item(member, "a list", [&](Field& item) { heading.others->push_back(read_body(item)); });
    } else if (member.key == "a" || member.key == "b") {
      (member.key == "a" ? query.a : query.b) = read_body(member);
    } else {
      read_settings_member(member, query.settings);
    }
  });
  for (const std::string_view body : {"a", "b"}) {
    if (!keys.has(body)) root.refuse(fmt::format("the body \"{}\" is missing", body));
  }
}

std::string syntax_fault(simdjson::error_code code) {
  if (code == simdjson::UTF8_ERROR) return "the record is not valid UTF-8";
  if (code == simdjson::STRING_ERROR || code == simdjson::UNESCAPED_CHARS)
    return "invalid JSON: a string has a bad escape or a control character";
  return "invalid JSON: a comma, colon or quote is missing or out of place";
}

/// Parses the record and calls `read` with its root. @throws Fault
template <class Read>
void parse(const Record& record, Read read) {
  thread_local json::parser parser;
  json::document document;
  const simdjson::error_code code =
      parser.iterate(record.text.data(), record.text.size(), record.text.capacity()).get(document);
  if (code != simdjson::SUCCESS) throw Fault(nullptr, syntax_fault(code));
  try {
    Field root{document.get_value(), {}, nullptr};
    read(root);
  } catch (const simdjson::simdjson_error& error) {
    const char* at = nullptr;
    throw Fault(document.current_location().get(at) == simdjson::SUCCESS ? at : nullptr,
                syntax_fault(error.error()));
  }
}

/// The id of a record that was refused before its id was reached, if it can be found.
std::string find_id(const Record& record) {
  std::string id;
  try {
    parse(record, [&id](Field& root) {
      Field field{root.value.find_field_unordered("id"), "id", &root};
      id = echo(field);
    });
  } catch (const Fault&) {
    return {};
  }
  return id;
}

}  // namespace

std::string Heading::message(std::string_view cause) const { return fmt::format("line {}: {}", line, cause); }

Heading read_query(const Record& record, const Settings& defaults, Query& query) {
  Heading heading;
  heading.line = record.line;
  query.settings = defaults;
  try {
    if (!record.fault.empty()) throw Fault(nullptr, record.fault);
    parse(record, [&](Field& root) { read_record(root, heading, query); });
  } catch (const Fault& fault) {
    if (fault.at != nullptr)
      heading.line += static_cast<std::size_t>(std::count(record.text.data(), fault.at, '\n'));
    heading.error = heading.message(fault.what());
    if (heading.id.empty() && record.fault.empty()) heading.id = find_id(record);
  }
  if (heading.id.empty()) heading.id = std::to_string(record.number);
  return heading;
}

}  // namespace osculate::io
