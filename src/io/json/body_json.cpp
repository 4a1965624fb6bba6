#include "io/json/body_json.hpp"

#include "io/json/shape_json.hpp"

#include <osculate/limits.hpp>

namespace osculate::io {
namespace {

Keys pose_keys(Plane /*in*/) { return {"position", "angle"}; }
Keys pose_keys(Space /*in*/) { return {"position", "orientation"}; }

Keys body_keys(Plane /*in*/) {
  return {"vertices",         "position",     "velocity", "angle",
          "angular_velocity", "acceleration", "radius",   "parts",
          "half_plane",       "centre",       "from",     "to"};
}

Keys body_keys(Space /*in*/) {
  return {"vertices",     "box",    "half_space", "position", "velocity", "orientation", "angular_velocity",
          "acceleration", "radius", "parts",      "centre",   "from",     "to",          "triangles",
          "solid",        "mesh",   "scale",      "convex"};
}

/// `Placed` is a pose or a motion, which both have a position and a rotation.
template <class In, class Placed>
void read_pose_member(Field& member, Placed& placed) {
  if (member.key == "position") read_value(member, placed.position);
  if constexpr (std::is_same_v<In, Plane>) {
    if (member.key == "angle") placed.angle = read_number(member);
  } else {
    if (member.key == "orientation") placed.orientation = read_quaternion(member);
  }
}

template <class In>
typename In::Pose read_pose(Field& field) {
  typename In::Pose pose;
  pose_keys(In()).read_members(field, [&](Field& member) { read_pose_member<In>(member, pose); });
  return pose;
}

template <class In>
void read_motion_member(Field& member, typename In::Motion& motion) {
  read_pose_member<In>(member, motion);
  if (member.key == "velocity") read_value(member, motion.velocity);
  if (member.key == "acceleration") read_value(member, motion.acceleration);
  if (member.key == "angular_velocity") read_value(member, motion.angular_velocity);
  if (member.key == "centre") read_value(member, motion.centre);
}

First read_first(Field& field) {
  std::string_view word;
  if (field.value.get_string().get(word) != simdjson::SUCCESS ||
      (word != "contact" && word != "penetration")) {
    field.refuse(R"(expected "contact" or "penetration")");
  }
  return word == "contact" ? First::contact : First::penetration;
}

}  // namespace

template <class In>
typename In::Body read_body(Field& field, MeshCache* meshes, const BodyOptions<In>& options) {
  PendingParts<In>* const pending = options.pending;
  Keys keys = body_keys(In());
  keys.add(options.more_keys);
  ShapeMembers<In> shape(meshes);
  typename In::Motion motion;
  std::array<typename In::Pose, 2> ends;
  keys.read_members(field, [&](Field& member) {
    if (member.key == "from" || member.key == "to") {
      ends[member.key == "to" ? 1 : 0] = read_pose<In>(member);
    } else if (!shape.read(member)) {
      read_motion_member<In>(member, motion);
      if (options.read_more) options.read_more(member);
    }
  });
  keys.exclude(field, "from",
               {"position", "velocity", "acceleration", "angle", "orientation", "angular_velocity"});
  const bool is_sweep = keys.has("from");
  if (is_sweep != keys.has("to")) field.refuse(R"(a sweep needs both "from" and "to")");
  if (is_sweep) motion = sweep(ends[0], ends[1], motion.centre);
  if (pending != nullptr) pending->emplace_back();
  if (pending == nullptr || shape.names_a_file()) return {std::move(shape).shape(field, keys), motion};
  pending->back() = std::move(shape).parts(field, keys);
  return {{}, motion};
}

template Body read_body(Field&, MeshCache*, const BodyOptions<Plane>&);
template space::Body read_body(Field&, MeshCache*, const BodyOptions<Space>&);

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

}  // namespace osculate::io
