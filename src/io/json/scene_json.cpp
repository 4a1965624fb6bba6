#include "io/json/scene_json.hpp"

#include "io/json/shape_json.hpp"

namespace osculate::io {
namespace {

void read_dynamics(Field& member, world::SceneBody& body, world::Mass& mass) {
  if (member.key == "position") body.state.position = read_pair(member);
  if (member.key == "velocity") body.state.velocity = read_pair(member);
  if (member.key == "angle") body.state.angle = read_number(member);
  if (member.key == "angular_velocity") body.state.angular_velocity = read_number(member);
  if (member.key == "fixed") body.fixed = read_boolean(member);
  if (member.key == "density") body.density = read_number(member);
  if (member.key == "mass") mass.mass = read_number(member);
  if (member.key == "inertia") mass.inertia = read_number(member);
  if (member.key == "friction") body.friction = read_number(member);
  if (member.key == "restitution") body.restitution = read_number(member);
}

void read_drive(Field& member, world::SceneBody& body) {
  if (member.key == "force") body.force = read_pair(member);
  if (member.key == "torque") body.torque = read_number(member);
  if (member.key == "surface_speed") body.surface_speed = read_number(member);
}

void read_body_filter(Field& member, world::SceneBody& body) {
  if (member.key == "category") body.category = read_bits(member);
  if (member.key == "mask") body.mask = read_bits(member);
  if (member.key == "sensor") body.sensor = read_boolean(member);
  if (member.key != "one_way") return;
  body.one_way = read_pair(member);
  if (body.one_way == Vec2{}) member.refuse("the direction is zero");
}

void read_scene_body(Field& field, SceneRecord& parsed) {
  Keys keys{"vertices", "radius",  "half_plane",       "parts",       "position",
            "velocity", "angle",   "angular_velocity", "fixed",       "density",
            "mass",     "inertia", "friction",         "restitution", "name",
            "force",    "torque",  "surface_speed",    "category",    "mask",
            "one_way",  "sensor"};
  world::SceneBody& body = parsed.scene.bodies.emplace_back();
  std::string& name = parsed.body_names.emplace_back();
  world::Mass mass;
  ShapeMembers<Plane> shape;
  keys.read_members(field, [&](Field& member) {
    if (member.key == "name") name = read_string(member);
    if (shape.read(member)) return;
    read_dynamics(member, body, mass);
    read_drive(member, body);
    read_body_filter(member, body);
  });
  body.shape = std::move(shape).shape(field, keys);
  keys.exclude(field, "density", {"mass", "inertia"});
  if (!keys.has("mass") && !keys.has("inertia")) return;
  keys.require(field, {"mass", "inertia"});
  body.mass = mass;
}

/// A type of joint, and the keys that it has besides "type" and "bodies".
struct JointType {
  std::string_view name;
  std::vector<std::string_view> required;
  std::vector<std::string_view> optional;

  [[nodiscard]] bool has(std::string_view key) const {
    return std::ranges::count(required, key) + std::ranges::count(optional, key) > 0;
  }
};

/// In the order of `SceneJoint::Kind`.
const std::array<JointType, 7>& joint_types() {
  static const std::array<JointType, 7> types{{
      {"revolute", {"anchor"}, {"lower", "upper", "motor"}},
      {"weld", {"anchor"}, {}},
      {"prismatic", {"anchor", "axis"}, {"lower", "upper", "motor"}},
      {"distance", {"anchors"}, {"length"}},
      {"rope", {"anchors"}, {"length"}},
      {"spring", {"anchors", "stiffness"}, {"length", "damping"}},
      {"wheel", {"anchor", "axis"}, {"stiffness", "damping", "lower", "upper", "motor"}},
  }};
  return types;
}

world::SceneJoint::Kind read_kind(Field& field) {
  const auto& types = joint_types();
  const std::ptrdiff_t index = std::ranges::find(types, read_string(field), &JointType::name) - types.begin();
  if (index == std::ssize(types))
    field.refuse(R"(expected "revolute", "weld", "prismatic", "distance", "rope", "spring" or "wheel")");
  return static_cast<world::SceneJoint::Kind>(index);
}

world::Motor read_motor(Field& field) {
  world::Motor motor;
  Keys keys{"speed", "max_force"};
  keys.read_members(field, [&](Field& member) {
    (member.key == "speed" ? motor.speed : motor.max_force) = read_number(member);
  });
  keys.require(field, {"speed", "max_force"});
  return motor;
}

/// Reads a list with an item for each of a joint's two bodies. `items` names them in errors.
template <class Value, class Read>
void read_both(Field& field, std::string_view items, Value& first, Value& second, Read read) {
  const std::size_t count = for_each_item(field, fmt::format("a list of two {}", items), [&](Field& item) {
    (*item.index == 0 ? first : second) = read(item);
  });
  if (count != 2) field.refuse(fmt::format("expected two {}, found {}", items, count));
}

std::size_t read_body_index(Field& field) {
  return static_cast<std::size_t>(read_whole(field, 0, limits::bodies));
}

void read_joint_member(Field& member, world::SceneJoint& joint) {
  if (member.key == "type") joint.kind = read_kind(member);
  if (member.key == "bodies") read_both(member, "indices", joint.a, joint.b, read_body_index);
  if (member.key == "anchor") joint.anchor = read_pair(member);
  if (member.key == "anchors") read_both(member, "points", joint.anchor, joint.anchor_b, read_pair);
  if (member.key == "axis") joint.axis = read_pair(member);
  if (member.key == "lower") joint.lower = read_number(member);
  if (member.key == "upper") joint.upper = read_number(member);
  if (member.key == "motor") joint.motor = read_motor(member);
  if (member.key == "length") joint.length = read_number(member);
  if (member.key == "stiffness") joint.stiffness = read_number(member);
  if (member.key == "damping") joint.damping = read_number(member);
}

world::SceneJoint read_joint(Field& field) {
  constexpr std::array<std::string_view, 9> keys_of_types{"anchor", "anchors", "axis",      "lower",  "upper",
                                                          "motor",  "length",  "stiffness", "damping"};
  world::SceneJoint joint;
  Keys keys{"type", "bodies"};
  keys.add(keys_of_types);
  keys.read_members(field, [&](Field& member) { read_joint_member(member, joint); });
  keys.require(field, {"type", "bodies"});

  const JointType& type = joint_types().at(static_cast<std::size_t>(joint.kind));
  for (const std::string_view key : keys_of_types) {
    if (!keys.has(key) || type.has(key)) continue;
    field.refuse(fmt::format(R"(a {} joint has no "{}"; its keys are type, bodies, {}{}{})", type.name, key,
                             fmt::join(type.required, ", "), type.optional.empty() ? "" : ", ",
                             fmt::join(type.optional, ", ")));
  }
  for (const std::string_view key : type.required) {
    if (!keys.has(key)) field.refuse(fmt::format(R"(a {} joint needs "{}")", type.name, key));
  }
  return joint;
}

void read_scene_member(Field& member, SceneRecord& parsed) {
  world::Scene& scene = parsed.scene;
  if (member.key == "name") parsed.name = read_string(member);
  if (member.key == "gravity") scene.gravity = read_pair(member);
  if (member.key == "max_penetration") scene.max_penetration = read_number(member);
  if (member.key == "max_step") scene.max_step = read_number(member);
  if (member.key == "duration" && (parsed.duration = read_number(member)) < 0)
    member.refuse("it is negative");
  if (member.key == "bodies")
    for_each_item(member, "a list of bodies", [&](Field& item) { read_scene_body(item, parsed); });
  if (member.key == "joints")
    for_each_item(member, "a list of joints", [&](Field& item) { scene.joints.push_back(read_joint(item)); });
}

}  // namespace

std::string_view joint_type_name(world::SceneJoint::Kind kind) {
  return joint_types().at(static_cast<std::size_t>(kind)).name;
}

SceneRecord read_scene(const Record& record) {
  SceneRecord parsed;
  read_record(record, parsed, [&parsed](Field& root) {
    Keys keys{"name", "gravity", "duration", "bodies", "joints", "max_penetration", "max_step"};
    keys.read_members(root, [&parsed](Field& member) { read_scene_member(member, parsed); });
    keys.require(root, {"duration", "bodies"});
  });
  return parsed;
}

}  // namespace osculate::io
