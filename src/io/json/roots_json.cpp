#include "io/json/roots_json.hpp"

#include "io/json/json_fields.hpp"

#include <cmath>
#include <set>

namespace osculate::io {
namespace {

/// The text of a formula. It is parsed once all the record's names are known, whatever the order of its keys.
struct PendingText {
  explicit PendingText(Field& field) : at(field.token.data()), path(field.path()), text(read_string(field)) {}

  template <class Parse>
  auto parsed(Parse parse, const FormulaNames& names) const {
    try {
      return parse(text, names);
    } catch (const Error& error) {
      throw RecordError(at, fmt::format("{}: {}", path, error.what()));
    }
  }

  const char* at;
  std::string path;
  std::string text;
};

bool is_string(const Field& field) { return field.token.starts_with('"'); }

class RootsReader {
 public:
  RootsReader(RootsRecord& parsed, FormulaNames names) : parsed_(parsed), names_(std::move(names)) {}

  void read(Field& root) {
    Keys keys{"id", "expression", "interval", "variable", "parameters", "tolerance", "max_precision"};
    keys.read_members(root, [this](Field& member) { read_member(member); });
    if (formula_) {
      parsed_.text = formula_->text;
      parsed_.function = formula_->parsed(parse_formula, names_);
      parsed_.variable = variable_in(parsed_.text, names_);
    }
    for (const std::size_t i : {0, 1}) {
      if (ends_[i]) parsed_.ends[i] = ends_[i]->parsed(parse_interval_end, names_);
    }
    keys.require(root, {"expression", "interval"});
  }

 private:
  void read_member(Field& member) {
    if (member.key == "id") parsed_.id = compact_json(member);
    if (member.key == "tolerance") parsed_.settings.tolerance = read_number(member);
    if (member.key == "max_precision")
      parsed_.settings.max_precision = read_whole(member, 53, limits::precision);
    if (member.key == "interval") read_interval(member);
    if (member.key == "expression") formula_.emplace(member);
    if (member.key == "variable") names_.variable = read_string(member);
    if (member.key == "parameters") read_parameters(member);
  }

  void read_interval(Field& member) {
    const std::size_t count = for_each_item(member, "a list of two ends", [this](Field& item) {
      if (*item.index >= ends_.size()) return;
      if (is_string(item)) {
        ends_[*item.index].emplace(item);
      } else if (item.token == "Infinity" || item.token == "-Infinity") {
        // JSON has no such number, but Python writes one.
        parsed_.ends[*item.index] = item.token == "Infinity" ? HUGE_VAL : -HUGE_VAL;
      } else {
        parsed_.ends[*item.index] = read_number(item);
      }
    });
    if (count != ends_.size()) member.refuse(fmt::format("expected two ends, found {}", count));
  }

  /// A parameter may use those before it.
  void read_parameters(Field& member) {
    json::object all;
    if (member.value.get_object().get(all) != simdjson::SUCCESS) member.expected("an object");
    std::set<std::string> seen;
    for (json::field parameter : all) {
      const std::string name(parameter.unescaped_key().value());
      const std::string shown = one_line(shortened(name, 40));
      Field value{parameter.value(), shown, &member};
      if (!seen.insert(name).second) value.refuse("it is given twice");
      names_.parameters[name] =
          is_string(value) ? PendingText(value).parsed(parse_constant, names_) : read_number(value);
    }
  }

  RootsRecord& parsed_;
  FormulaNames names_;
  std::optional<PendingText> formula_;
  std::array<std::optional<PendingText>, 2> ends_;
};

}  // namespace

RootsRecord read_roots_record(const Record& record, const RootSettings& defaults, FormulaNames names) {
  RootsRecord parsed;
  parsed.settings = defaults;
  read_record(record, parsed, [&](Field& root) { RootsReader(parsed, std::move(names)).read(root); });
  return parsed;
}

}  // namespace osculate::io
