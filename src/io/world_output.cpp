#include "io/world_output.hpp"

#include "io/json_writer.hpp"

#include <fmt/format.h>

namespace osculate::io {

void write_event(std::string& out, const world::ContactEvent& event) {
  write(out, "{\"t\":", event.time, ",\"bodies\":[", event.a, ",", event.b, "],\"point\":", event.point,
        ",\"normal\":", event.normal, R"(,"features":")", name(event.features), R"(","transition":")",
        name(event.transition), R"(","order":)", event.order, ",\"impulse\":", event.impulse, "}");
}

void write_frame(std::string& out, const world::World& world, std::size_t bodies,
                 const std::vector<world::ContactEvent>* events) {
  write(out, "{\"t\":", world.time(), ",\"energy\":", world.energy(), ",\"bodies\":[");
  for (std::size_t i = 0; i < bodies; ++i) {
    const world::BodyState state = world.state(i);
    write(out, i == 0 ? "" : ",", "{\"position\":", state.position, ",\"angle\":", state.angle,
          ",\"velocity\":", state.velocity, ",\"angular_velocity\":", state.angular_velocity,
          world.is_asleep(i) ? ",\"asleep\":true}" : "}");
  }
  out += ']';
  if (events != nullptr) {
    write_list(out, "events", *events, [&](const world::ContactEvent& event) { write_event(out, event); });
    write_list(out, "resting", world.resting_contacts(), [&](const world::RestingContact& contact) {
      write(out, "{\"bodies\":[", contact.a, ",", contact.b, "],\"point\":", contact.point,
            ",\"normal\":", contact.normal, ",\"force\":", contact.force, "}");
    });
  }
  out += "}\n";
}

void tabulate_frame(std::string& out, const world::World& world, const world::Scene& scene,
                    const std::vector<world::ContactEvent>* events) {
  for (const world::ContactEvent& event :
       events == nullptr ? std::span<const world::ContactEvent>() : *events) {
    out += fmt::format("{:<12.7g} bodies {} and {}: {}, order {}, {} at ({:.6g}, {:.6g})\n", event.time,
                       event.a, event.b, name(event.transition), event.order, name(event.features),
                       event.point.x + 0.0, event.point.y + 0.0);
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const world::BodyState state = world.state(i);
    if (scene.bodies[i].fixed && state.velocity == Vec2{} && state.angular_velocity == 0) continue;
    out += fmt::format("{:<12.7g} {:<6}", world.time(), i);
    for (const double x : {state.position.x, state.position.y, state.angle, state.velocity.x,
                           state.velocity.y, state.angular_velocity})
      out += fmt::format(" {:<14.7g}", x + 0.0);
    write(out, scene.bodies[i].fixed ? " fixed\n" : world.is_asleep(i) ? " asleep\n" : " awake\n");
  }
}

std::string statistics_json(const world::Statistics& s, double seconds) {
  std::string out;
  write(out, "{\"solve_seconds\":", seconds, ",\"impacts\":", s.impacts, ",\"steps\":", s.steps,
        ",\"rejected_steps\":", s.rejected_steps, ",\"queries\":", s.queries,
        ",\"depenetrations\":", s.depenetrations, ",\"depenetration_distance\":", s.depenetration_distance,
        ",\"depenetration_energy\":", s.depenetration_energy, ",\"deepest\":", s.deepest,
        ",\"joint_error\":", s.joint_error, "}");
  return out;
}

}  // namespace osculate::io
