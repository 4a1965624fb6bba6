#include "io/query_json.hpp"

#include "io/shape_json.hpp"

#include <osculate/limits.hpp>

#include <array>

namespace osculate::io {
namespace {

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

Body read_body(Field& field) {
  Keys keys{"vertices",         "position",     "velocity", "angle",
            "angular_velocity", "acceleration", "radius",   "parts",
            "half_plane",       "centre",       "from",     "to"};
  ShapeMembers shape;
  Motion motion;
  std::array<Pose, 2> ends;
  keys.read_members(field, [&](Field& member) {
    if (member.key == "from" || member.key == "to") {
      ends[member.key == "to" ? 1 : 0] = read_pose(member);
    } else if (!shape.read(member)) {
      read_motion_member(member, motion);
    }
  });
  keys.exclude(field, "from", {"position", "velocity", "acceleration", "angle", "angular_velocity"});
  if (keys.has("from") != keys.has("to")) field.refuse(R"(a sweep needs both "from" and "to")");
  return {std::move(shape).shape(field, keys),
          keys.has("from") ? sweep(ends[0], ends[1], motion.centre) : motion};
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
