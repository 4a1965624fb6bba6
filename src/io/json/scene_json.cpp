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

void read_scene_body(Field& field, SceneRecord& parsed) {
  Keys keys{"vertices", "radius",  "half_plane",       "parts",       "position",
            "velocity", "angle",   "angular_velocity", "fixed",       "density",
            "mass",     "inertia", "friction",         "restitution", "name"};
  world::SceneBody& body = parsed.scene.bodies.emplace_back();
  std::string& name = parsed.body_names.emplace_back();
  world::Mass mass;
  ShapeMembers<Plane> shape;
  keys.read_members(field, [&](Field& member) {
    if (member.key == "name") name = read_string(member);
    if (!shape.read(member)) read_dynamics(member, body, mass);
  });
  body.shape = std::move(shape).shape(field, keys);
  keys.exclude(field, "density", {"mass", "inertia"});
  if (!keys.has("mass") && !keys.has("inertia")) return;
  keys.require(field, {"mass", "inertia"});
  body.mass = mass;
}

world::SceneJoint::Kind read_kind(Field& field) {
  using Kind = world::SceneJoint::Kind;
  const std::string_view word = read_string(field);
  if (word != "revolute" && word != "weld" && word != "prismatic")
    field.refuse(R"(expected "revolute", "weld" or "prismatic")");
  return word == "revolute" ? Kind::revolute : word == "weld" ? Kind::weld : Kind::prismatic;
}

void read_joint_member(Field& member, world::SceneJoint& joint) {
  if (member.key == "type") joint.kind = read_kind(member);
  if (member.key == "anchor") joint.anchor = read_pair(member);
  if (member.key == "axis") joint.axis = read_pair(member);
  if (member.key == "lower") joint.lower = read_number(member);
  if (member.key == "upper") joint.upper = read_number(member);
  if (member.key != "bodies") return;
  const std::size_t count = for_each_item(member, "a list of two indices", [&](Field& item) {
    (*item.index == 0 ? joint.a : joint.b) = static_cast<std::size_t>(read_whole(item, 0, limits::bodies));
  });
  if (count != 2) member.refuse(fmt::format("expected two indices, found {}", count));
}

world::SceneJoint read_joint(Field& field) {
  using Kind = world::SceneJoint::Kind;
  world::SceneJoint joint;
  Keys keys{"type", "bodies", "anchor", "axis", "lower", "upper"};
  keys.read_members(field, [&](Field& member) { read_joint_member(member, joint); });
  keys.require(field, {"type", "bodies", "anchor"});
  if (keys.has("axis") != (joint.kind == Kind::prismatic))
    field.refuse(R"(a prismatic joint needs an "axis", and no other has one)");
  if (joint.kind == Kind::weld && (keys.has("lower") || keys.has("upper")))
    field.refuse("a weld has no limits");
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
