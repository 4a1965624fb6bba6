#include "io/json/json_fields.hpp"

#include <cmath>

namespace osculate::io {
namespace {

std::string syntax_fault(simdjson::error_code code) {
  if (code == simdjson::UTF8_ERROR) return "the record is not valid UTF-8";
  if (code == simdjson::STRING_ERROR || code == simdjson::UNESCAPED_CHARS)
    return "invalid JSON: a string has a bad escape or a control character";
  return "invalid JSON: a comma, colon or quote is missing or out of place";
}

json::parser& parser() {
  thread_local json::parser kept;
  return kept;
}

/// Parses the record and calls `read` with its root. @throws Fault
template <class Read>
void parse(const Record& record, Read read) {
  json::document document;
  const simdjson::error_code code =
      parser().iterate(record.text.data(), record.text.size(), record.text.capacity()).get(document);
  if (code != simdjson::SUCCESS) throw RecordError(nullptr, syntax_fault(code));
  try {
    Field root{document.get_value(), {}, nullptr};
    read(root);
  } catch (const simdjson::simdjson_error& error) {
    const char* at = nullptr;
    throw RecordError(document.current_location().get(at) == simdjson::SUCCESS ? at : nullptr,
                      syntax_fault(error.error()));
  }
}

/// The id of a record that was refused before its id was reached, if it can be found.
std::string find_id(const Record& record) {
  std::string id;
  try {
    parse(record, [&id](Field& root) {
      Field field{root.value.find_field_unordered("id"), "id", &root};
      id = compact_json(field);
    });
  } catch (const RecordError&) {
    return {};
  }
  return id;
}

/// The nearest double, or nothing if the field is not a finite number. simdjson only checks the spelling,
/// because its own conversion is wrong for some numbers of 20 digits or more.
std::optional<double> nearest_double(Field& field) {
  if (field.value.get_double().error() != simdjson::SUCCESS) return std::nullopt;
  return finite_number_in(field.token);
}

/// `list` describes the list in the error for any other value, and `numbers` in the error for another length.
template <std::size_t size>
std::array<double, size> read_numbers(Field& field, std::string_view list, std::string_view numbers) {
  std::array<double, size> all{};
  const std::size_t count = for_each_item(field, list, [&](Field& item) {
    if (*item.index < size) all[*item.index] = read_number(item);
  });
  if (count != size) field.refuse(fmt::format("expected {}, found {}", numbers, count));
  return all;
}

}  // namespace

double read_number(Field& field) {
  const std::optional<double> x = nearest_double(field);
  if (!x) field.expected("a finite number");
  return *x;
}

bool read_boolean(Field& field) {
  bool x = false;
  if (field.value.get_bool().get(x) != simdjson::SUCCESS) field.expected("true or false");
  return x;
}

int read_whole(Field& field, int least, int most) {
  const std::optional<double> x = nearest_double(field);
  if (!x || *x < least || *x > most || *x != std::floor(*x))
    field.expected(fmt::format("a whole number from {} to {}", least, most));
  return static_cast<int>(*x);
}

std::uint64_t read_bits(Field& field) {
  std::uint64_t bits = 0;
  if (field.value.get_uint64().get(bits) == simdjson::SUCCESS) return bits;
  const std::optional<double> x = nearest_double(field);
  if (!x || std::abs(*x) > 0x1p53 || *x != std::floor(*x))
    field.expected("a whole number of at most 64 bits");
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(*x));
}

std::string_view read_string(Field& field) {
  if (!field.token.starts_with('"')) field.expected("a string");
  return field.value.get_string().value();
}

Vec2 read_pair(Field& field) {
  const auto [x, y] = read_numbers<2>(field, "a list of two numbers", "two numbers");
  return {x, y};
}

Vec3 read_triple(Field& field) {
  const auto [x, y, z] = read_numbers<3>(field, "a list of three numbers", "three numbers");
  return {x, y, z};
}

space::Quaternion read_quaternion(Field& field) {
  const auto [w, x, y, z] = read_numbers<4>(field, "a quaternion [w, x, y, z]", "four numbers [w, x, y, z]");
  return {w, x, y, z};
}

std::string compact_json(Field& field) {
  std::vector<std::string> items;
  switch (json::json_type(field.value.type())) {
    case json::json_type::string: return json_string(field.value.get_string());
    case json::json_type::array:
      for_each_item(field, "a list", [&](Field& item) { items.push_back(compact_json(item)); });
      return fmt::format("[{}]", fmt::join(items, ","));
    case json::json_type::object:
      for (json::field member : field.value.get_object()) {
        const std::string key = json_string(member.unescaped_key());
        Field child{member.value(), "...", &field};
        items.push_back(fmt::format("{}:{}", key, compact_json(child)));
      }
      return fmt::format("{{{}}}", fmt::join(items, ","));
    default:
      if (field.token != "null" && field.token != "true" && field.token != "false") read_number(field);
      return std::string(field.token);
  }
}

void release_parser() { parser() = json::parser(); }

void read_record(const Record& record, RecordInfo& info, const std::function<void(Field&)>& read) {
  info.line = record.line;
  try {
    if (!record.fault.empty()) throw RecordError(nullptr, record.fault);
    parse(record, read);
  } catch (const RecordError& fault) {
    if (fault.at != nullptr)
      info.line += static_cast<std::size_t>(std::count(record.text.data(), fault.at, '\n'));
    info.error = info.message(fault.what());
    if (info.id.empty() && record.fault.empty()) info.id = find_id(record);
  }
  if (info.id.empty()) info.id = std::to_string(record.number);
}

}  // namespace osculate::io
