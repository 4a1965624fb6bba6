#include "io/replay/replay.hpp"

#include "io/json/json_writer.hpp"
#include "io/replay/page_template.hpp"
#include "io/text/text.hpp"

#include <algorithm>
#include <cmath>

namespace osculate::io {
namespace {

constexpr std::size_t most_recorded_events = 50'000;

/// A replay has 120 frames a second, and at least 600 in all. With many bodies it has fewer, but falls below
/// 60 a second only where the page would otherwise be very large.
double frame_interval(const SceneRecord& parsed) {
  constexpr double wanted_poses = 240'000;
  constexpr double most_poses = 1'000'000;
  const auto interval_for = [&](double poses) {
    const auto bodies = static_cast<double>(parsed.scene.bodies.size() + 1);
    return parsed.duration / std::clamp(std::floor(poses / bodies), 2.0, 5000.0);
  };
  return std::max({std::min(1.0 / 120, parsed.duration / 600), std::min(1.0 / 60, interval_for(wanted_poses)),
                   interval_for(most_poses)});
}

Recording::Body recorded_body(const world::SceneBody& body) {
  const Vec2 centre = body.fixed  ? Vec2{}
                      : body.mass ? body.mass->centre
                                  : world::mass_of(body.shape, body.density).centre;
  double reach = 0;
  for (const Part& part : body.shape.parts()) {
    if (part.half_plane) reach = HUGE_VAL;
    for (const Vec2 vertex : part.vertices)
      reach = std::max(reach, std::hypot(vertex.x - centre.x, vertex.y - centre.y) + part.radius);
  }
  return {.centre = centre, .reach = reach};
}

Recording::Place recorded_place(const world::BodyState& state, Vec2 centre) {
  const double cosine = std::cos(state.angle);
  const double sine = std::sin(state.angle);
  return {state.position.x + cosine * centre.x - sine * centre.y,
          state.position.y + sine * centre.x + cosine * centre.y, state.angle};
}

void write_body(JsonWriter& json, const world::SceneBody& body, const std::string& name) {
  json.members("name", RawJson{json_string(name)}, "fixed", body.fixed, "sensor", body.sensor);
  json.objects("parts", body.shape.parts(), [&](const Part& part) {
    json.members("radius", part.radius, "half_plane", part.half_plane, "vertices", part.vertices);
  });
}

void write_joint(JsonWriter& json, const world::SceneJoint& joint) {
  using Kind = world::SceneJoint::Kind;
  const bool has_two_anchors =
      joint.kind == Kind::distance || joint.kind == Kind::rope || joint.kind == Kind::spring;
  json.members("type", joint_type_name(joint.kind), "bodies", std::array{joint.a, joint.b});
  json.members("anchors", std::array{joint.anchor, has_two_anchors ? joint.anchor_b : joint.anchor});
  json.members("axis", joint.axis, "limits", std::array{joint.lower, joint.upper}, "length", joint.length);
  json.members("motor", joint.motor.max_force > 0);
}

}  // namespace

Replay::Replay(const SceneRecord& parsed) : parsed_(parsed), interval_(frame_interval(parsed)) {
  for (const world::SceneBody& body : parsed.scene.bodies) recording_.bodies.push_back(recorded_body(body));
}

void Replay::add_frame(const world::World& world) {
  if (!recording_.frames.empty() && world.time() == recording_.frames.back().time) return;
  recording_.frames.push_back({world.time(), world.energy()});
  for (std::size_t i = 0; i < recording_.bodies.size(); ++i) {
    Recording::Body& body = recording_.bodies[i];
    body.places.push_back(recorded_place(world.state(i), body.centre));
  }
}

void Replay::add_event(const world::World& world, const world::ContactEvent& event) {
  if (events_seen_++ >= most_recorded_events) return;
  if (recording_.frames.empty()) add_frame(world);
  const auto place = [&](std::size_t i) {
    return recorded_place(world.state(i), recording_.bodies[i].centre);
  };
  recording_.events.push_back({event, recording_.frames.size() - 1, {place(event.a), place(event.b)}});
}

std::string Replay::page(std::string_view failure) const {
  const PackedRecording packed = pack(recording_);
  std::string data;
  write_object(data, [&](JsonWriter& json) {
    json.members("name", RawJson{json_string(parsed_.name)}, "failure", RawJson{json_string(failure)});
    json.objects("bodies", recording_.bodies, [&](const Recording::Body& body) {
      const std::size_t i = &body - recording_.bodies.data();
      write_body(json, parsed_.scene.bodies[i], parsed_.body_names[i]);
      json.members("centre", body.centre, "start", body.places.front(), "steps", packed.steps[i]);
    });
    json.objects("joints", parsed_.scene.joints,
                 [&](const world::SceneJoint& joint) { write_joint(json, joint); });
    json.objects("frames", recording_.frames, [&](const Recording::Frame& frame) {
      json.members("t", frame.time, "energy", frame.energy);
    });
    json.objects("event_kinds", packed.kinds, [&](const EventKind& kind) {
      json.members("transition", name(kind.transition), "features", name(kind.features));
      json.members("order", kind.order, "sensor", kind.sensor);
    });
    json.members("events_seen", events_seen_, "packed_events", packed.events, "packed_places", packed.places);
  });
  return fill_template(replay_template, data);
}

}  // namespace osculate::io
