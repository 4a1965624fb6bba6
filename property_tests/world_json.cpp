#include "world_trials.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace osculate::test::trials {
namespace {

std::string json(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

std::string json(Vec2 v) {
  return std::string("[").append(json(v.x)).append(", ").append(json(v.y)).append("]");
}

/// `write` gives the text of an item.
template <class Items, class Write>
std::string json_list(const Items& items, Write write, std::string_view comma = ", ") {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? comma : "").append(write(item));
  return text + ']';
}

std::string json(const std::vector<Vec2>& points) {
  return json_list(points, [](Vec2 point) { return json(point); });
}

class JsonObject {
 public:
  void add_text(std::string_view key, std::string_view text) {
    members_.append(members_.empty() ? "\"" : ", \"").append(key).append("\": ").append(text);
  }
  template <class T>
  void add(std::string_view key, const T& value) {
    add_text(key, json(value));
  }
  template <class T>
  void add_unless_zero(std::string_view key, const T& value) {
    if (value != T{}) add(key, value);
  }
  void add_string(std::string_view key, std::string_view text) {
    add_text(key, std::string("\"").append(text) + '"');
  }
  std::string text() const { return std::string("{").append(members_) + '}'; }

 private:
  std::string members_;
};

JsonObject part_object(const Part& part) {
  JsonObject object;
  object.add("vertices", part.vertices);
  object.add_unless_zero("radius", part.radius);
  if (part.half_plane) object.add_text("half_plane", "true");
  return object;
}

std::string body_json(const world::SceneBody& body) {
  JsonObject object;
  if (body.shape.parts().size() == 1) {
    object = part_object(body.shape.parts()[0]);
  } else {
    object.add_text("parts",
                    json_list(body.shape.parts(), [](const Part& part) { return part_object(part).text(); }));
  }
  object.add_unless_zero("position", body.state.position);
  object.add_unless_zero("angle", body.state.angle);
  object.add_unless_zero("velocity", body.state.velocity);
  object.add_unless_zero("angular_velocity", body.state.angular_velocity);
  if (body.fixed) {
    object.add_text("fixed", "true");
  } else if (body.mass) {
    object.add("mass", body.mass->mass);
    object.add("inertia", body.mass->inertia);
  } else {
    object.add("density", body.density);
  }
  object.add_unless_zero("friction", body.friction);
  object.add_unless_zero("restitution", body.restitution);
  object.add_unless_zero("force", body.force);
  object.add_unless_zero("torque", body.torque);
  object.add_unless_zero("surface_speed", body.surface_speed);
  object.add_unless_zero("one_way", body.one_way);
  return object.text();
}

std::string joint_json(const world::SceneJoint& joint) {
  using enum world::SceneJoint::Kind;
  constexpr std::array types{"revolute", "weld", "prismatic", "distance", "rope", "spring", "wheel"};
  JsonObject object;
  object.add_string("type", types.at(static_cast<std::size_t>(joint.kind)));
  object.add_text("bodies",
                  json_list(std::array{joint.a, joint.b}, [](std::size_t i) { return std::to_string(i); }));
  if (joint.kind == distance || joint.kind == rope || joint.kind == spring) {
    object.add("anchors", std::vector{joint.anchor, joint.anchor_b});
  } else {
    object.add("anchor", joint.anchor);
  }
  if (joint.kind == prismatic || joint.kind == wheel) object.add("axis", joint.axis);
  if (std::isfinite(joint.lower)) object.add("lower", joint.lower);
  if (std::isfinite(joint.upper)) object.add("upper", joint.upper);
  if (joint.length) object.add("length", *joint.length);
  object.add_unless_zero("stiffness", joint.stiffness);
  object.add_unless_zero("damping", joint.damping);
  if (joint.motor.max_force > 0) {
    JsonObject motor;
    motor.add("speed", joint.motor.speed);
    motor.add("max_force", joint.motor.max_force);
    object.add_text("motor", motor.text());
  }
  return object.text();
}

}  // namespace

std::string to_json(const Trial& trial) {
  JsonObject object;
  object.add_string("name", trial.label);
  object.add("duration", trial.duration);
  object.add("gravity", trial.scene.gravity);
  object.add("max_penetration", trial.scene.max_penetration);
  object.add_text("bodies", json_list(trial.scene.bodies, body_json, ",\n  "));
  object.add_text("joints", json_list(trial.scene.joints, joint_json, ",\n  "));
  return object.text();
}

}  // namespace osculate::test::trials
