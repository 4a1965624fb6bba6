#include "io/query_json.hpp"

#include "io/json_fields.hpp"

#include <osculate/limits.hpp>

#include <array>
#include <initializer_list>

namespace osculate::io {
namespace {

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
    keys.require(item, {"vertices"});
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

void read_settings_member(Field& member, Settings& settings) {
  if (member.key == "window") {
    const Vec2 ends = read_pair(member);
    settings.window = {ends.x, ends.y};
  }
  if (member.key == "separation") settings.separation = read_number(member);
  if (member.key == "slop") settings.slop = read_number(member);
  if (member.key == "tolerance") settings.tolerance = read_number(member);
  if (member.key == "first") settings.first = read_first(member);
  if (member.key == "max_precision") settings.max_precision = read_whole(member, 53, limits::precision);
}

void read_members(Field& root, Heading& heading, Query& query) {
  Keys keys{"id", "a", "b", "window", "separation", "first", "tolerance", "slop", "max_precision"};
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

}  // namespace

Heading read_query(const Record& record, const Settings& defaults, Query& query) {
  Heading heading;
  query.settings = defaults;
  read_record(record, heading, [&](Field& root) { read_members(root, heading, query); });
  return heading;
}

}  // namespace osculate::io
