#include "io/json/query_json.hpp"

#include "io/json/shape_json.hpp"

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

/// The parts of each body of a list, whose shapes are yet to be made.
using PendingParts = std::vector<std::vector<Part>>;

/// If `pending` is given, the body gets no shape, and its parts are appended there.
Body read_body(Field& field, PendingParts* pending = nullptr) {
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
  if (keys.has("from")) motion = sweep(ends[0], ends[1], motion.centre);
  if (pending == nullptr) return {std::move(shape).shape(field, keys), motion};
  pending->push_back(std::move(shape).parts(field, keys));
  return {{}, motion};
}

std::vector<Body> read_bodies(Field& field, PendingParts* pending) {
  std::vector<Body> bodies;
  if (pending != nullptr) {
    const std::size_t count = field.value.count_elements();
    // No body takes fewer than 20 characters. A longer list than that allows is invalid, and must not reserve
    // more.
    bodies.reserve(std::min(count, most_record_bytes / 20));
    pending->reserve(bodies.capacity());
  }
  for_each_item(field, "a list", [&](Field& item) { bodies.push_back(read_body(item, pending)); });
  return bodies;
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

void read_members(Field& root, QueryRecord& parsed, Query& query, PendingParts* pending) {
  Keys keys{"id", "a", "b", "window", "separation", "first", "tolerance", "slop", "max_precision"};
  keys.read_members(root, [&](Field& member) {
    if (member.key == "id") {
      parsed.id = compact_json(member);
    } else if (member.key == "b" && member.token == "[") {
      parsed.others = read_bodies(member, pending);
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

QueryRecord read_whole_record(const Record& record, const Settings& defaults, Query& query,
                              PendingParts* pending) {
  QueryRecord parsed;
  query.settings = defaults;
  read_record(record, parsed, [&](Field& root) { read_members(root, parsed, query, pending); });
  return parsed;
}

bool is_same_part(const Part& a, const Part& b) {
  return a.vertices == b.vertices && a.radius == b.radius && a.half_plane == b.half_plane;
}

/// Reads a long record with less memory. The shapes of a list are made only after the parser's memory is
/// freed, and neighbours with equal parts share one shape.
///
/// Returns nothing if the record has a fault. It must then be read again in the usual way, which finds the
/// first fault and its line.
std::optional<QueryRecord> read_long_record(const Record& record, const Settings& defaults, Query& query) {
  PendingParts pending;
  QueryRecord parsed = read_whole_record(record, defaults, query, &pending);
  release_parser();
  if (!parsed.error.empty()) return std::nullopt;
  try {
    for (std::size_t i = 0; i < pending.size(); ++i) {
      std::vector<Body>& bodies = *parsed.others;
      std::vector<Part> parts = std::move(pending[i]);
      const bool repeats = i > 0 && std::ranges::equal(parts, bodies[i - 1].shape.parts(), is_same_part);
      bodies[i].shape = repeats ? bodies[i - 1].shape : Shape(std::move(parts));
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return parsed;
}

}  // namespace

QueryRecord read_query(const Record& record, const Settings& defaults, Query& query) {
  if (record.text.size() >= long_record_bytes) {
    if (std::optional<QueryRecord> parsed = read_long_record(record, defaults, query))
      return std::move(*parsed);
  }
  return read_whole_record(record, defaults, query, nullptr);
}

}  // namespace osculate::io
