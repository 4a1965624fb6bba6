#include "io/json/world_output.hpp"

#include "io/json/json_writer.hpp"

#include <fmt/format.h>

#include <numeric>

namespace osculate::io {
namespace {

void write_event_members(JsonWriter& json, const world::ContactEvent& event) {
  json.members("t", event.time, "bodies", std::array{event.a, event.b});
  if (event.sensor) {
    json.members("transition", name(event.transition), "sensor", true);
    return;
  }
  json.members("point", event.point, "normal", event.normal, "features", name(event.features));
  json.members("transition", name(event.transition), "order", event.order, "impulse", event.impulse);
}

std::string event_row(const world::ContactEvent& event) {
  const std::string details =
      event.sensor ? "sensor"
                   : fmt::format("order {}, {} at ({:.6g}, {:.6g})", event.order, name(event.features),
                                 event.point.x + 0.0, event.point.y + 0.0);
  return fmt::format("{:<12.7g} bodies {} and {}: {}, {}\n", event.time, event.a, event.b,
                     name(event.transition), details);
}

}  // namespace

void write_frame(std::string& out, const world::World& world, std::size_t bodies,
                 const std::vector<world::ContactEvent>* events) {
  std::vector<std::size_t> numbers(bodies);
  std::iota(numbers.begin(), numbers.end(), 0);
  write_line(out, [&](JsonWriter& json) {
    json.members("t", world.time(), "energy", world.energy());
    json.objects("bodies", numbers, [&](std::size_t i) {
      const world::BodyState state = world.state(i);
      json.members("position", state.position, "angle", state.angle);
      json.members("velocity", state.velocity, "angular_velocity", state.angular_velocity);
      if (world.is_asleep(i)) json.members("asleep", true);
    });
    if (events == nullptr) return;
    json.objects("events", *events,
                 [&](const world::ContactEvent& event) { write_event_members(json, event); });
    json.objects("resting", world.resting_contacts(), [&](const world::RestingContact& contact) {
      json.members("bodies", std::array{contact.a, contact.b}, "point", contact.point);
      json.members("normal", contact.normal, "force", contact.force);
    });
  });
}

void tabulate_frame(std::string& out, const world::World& world, const world::Scene& scene,
                    const std::vector<world::ContactEvent>* events) {
  if (events != nullptr) {
    for (const world::ContactEvent& event : *events) out += event_row(event);
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const world::BodyState state = world.state(i);
    if (scene.bodies[i].fixed && state.velocity == Vec2{} && state.angular_velocity == 0) continue;
    out += fmt::format("{:<12.7g} {:<6}", world.time(), i);
    for (const double x : {state.position.x, state.position.y, state.angle, state.velocity.x,
                           state.velocity.y, state.angular_velocity})
      out += fmt::format(" {:<14.7g}", x + 0.0);
    out += scene.bodies[i].fixed ? " fixed\n" : world.is_asleep(i) ? " asleep\n" : " awake\n";
  }
}

std::string statistics_json(const world::Statistics& s, double seconds) {
  std::string out;
  write_object(out, [&](JsonWriter& json) {
    json.members("solve_seconds", seconds, "impacts", s.impacts, "steps", s.steps);
    json.members("rejected_steps", s.rejected_steps, "queries", s.queries, "depenetrations",
                 s.depenetrations);
    json.members("depenetration_distance", s.depenetration_distance, "depenetration_energy",
                 s.depenetration_energy);
    json.members("deepest", s.deepest, "joint_error", s.joint_error);
  });
  return out;
}

}  // namespace osculate::io
