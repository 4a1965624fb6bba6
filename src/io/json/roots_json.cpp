#include "io/json/roots_json.hpp"

#include "io/json/json_fields.hpp"

namespace osculate::io {
namespace {

void read_roots_member(Field& member, RootsRecord& parsed) {
  if (member.key == "id") parsed.id = compact_json(member);
  if (member.key == "tolerance") parsed.settings.tolerance = read_number(member);
  if (member.key == "max_precision")
    parsed.settings.max_precision = read_whole(member, 53, limits::precision);
  if (member.key == "interval") {
    const Vec2 ends = read_pair(member);
    parsed.interval = {ends.x, ends.y};
  }
  if (member.key != "expression") return;
  parsed.text = read_string(member);
  try {
    parsed.function = Expression::parse(parsed.text);
  } catch (const Error& error) {
    member.refuse(error.what());
  }
}

}  // namespace

RootsRecord read_roots_record(const Record& record, const RootSettings& defaults) {
  RootsRecord parsed;
  parsed.settings = defaults;
  read_record(record, parsed, [&parsed](Field& root) {
    Keys keys{"id", "expression", "interval", "tolerance", "max_precision"};
    keys.read_members(root, [&parsed](Field& member) { read_roots_member(member, parsed); });
    keys.require(root, {"expression", "interval"});
  });
  return parsed;
}

}  // namespace osculate::io
