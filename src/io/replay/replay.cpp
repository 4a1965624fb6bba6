#include "io/replay/replay.hpp"

#include "io/json/json_writer.hpp"
#include "io/json/world_output.hpp"
#include "io/replay/page_template.hpp"
#include "io/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace osculate::io {
namespace {

/// The limit on the poses in a page's evenly spaced frames. It keeps a page to some tens of megabytes.
constexpr std::size_t most_poses = 600'000;

void write_body(JsonWriter& json, const world::SceneBody& body, const std::string& name) {
  const Vec2 centre = body.fixed  ? Vec2{}
                      : body.mass ? body.mass->centre
                                  : world::mass_of(body.shape, body.density).centre;
  json.members("name", RawJson{json_string(name)}, "fixed", body.fixed, "centre", centre);
  json.objects("parts", body.shape.parts(), [&](const Part& part) {
    json.members("radius", part.radius, "half_plane", part.half_plane, "vertices", part.vertices);
  });
}

}  // namespace

Replay::Replay(const SceneRecord& parsed)
    : parsed_(parsed),
      most_frames_(std::clamp<std::size_t>(most_poses / (parsed.scene.bodies.size() + 1), 2, 5000)),
      interval_(std::max(std::min(1.0 / 120, parsed.duration / 600),
                         parsed.duration / static_cast<double>(most_frames_))) {}

void Replay::add_frame(const world::World& world) {
  if (world.time() == last_frame_) return;
  last_frame_ = world.time();
  JsonWriter json(format_result);
  json.array([&] {
    json.value(world.time());
    json.value(world.energy());
    for (std::size_t i = 0; i < parsed_.scene.bodies.size(); ++i) {
      const world::BodyState state = world.state(i);
      // Nine digits are enough for a picture, and keep the page small.
      for (const double x : {state.position.x, state.position.y, state.angle})
        json.value(RawJson{fmt::format("{:.9g}", x)});
    }
  });
  frames_.append(frames_.empty() ? "" : ",\n").append(json.text());
}

void Replay::add_event(const world::World& world, const world::ContactEvent& event) {
  if (events_seen_++ >= most_frames_) return;
  add_frame(world);
  if (!events_.empty()) events_ += ",\n";
  write_event(events_, event);
}

std::string Replay::page(std::string_view failure) const {
  std::string data;
  write_object(data, [&](JsonWriter& json) {
    json.members("name", RawJson{json_string(parsed_.name)}, "failure", RawJson{json_string(failure)});
    json.members("events_seen", events_seen_);
    const std::vector<world::SceneBody>& bodies = parsed_.scene.bodies;
    json.objects("bodies", bodies, [&](const world::SceneBody& body) {
      write_body(json, body, parsed_.body_names[&body - bodies.data()]);
    });
    json.objects("joints", parsed_.scene.joints, [&](const world::SceneJoint& joint) {
      json.members("body", joint.b, "anchor", joint.anchor);
    });
    json.members("events", RawJson{'[' + events_ + ']'}, "frames", RawJson{'[' + frames_ + ']'});
  });
  return fill_template(replay_template, data);
}

}  // namespace osculate::io
