#include "scene.hpp"
#include "support.hpp"

#include <osculate/world.hpp>

namespace osculate::python {

template <OneOf<world::BodyState, world::Mass, world::Motor> Struct>
struct FromPython<Struct> : FromNumbers<Struct> {};

/// The members of the struct, in order.
template <>
struct FromPython<world::SceneBody> {
  using Form = std::tuple<Shape, world::BodyState, bool, double, std::optional<world::Mass>, double, double,
                          Vec2, double, double, std::uint64_t, std::uint64_t, Vec2, bool>;
  static world::SceneBody make(const Form& given) {
    return std::apply([](const auto&... members) { return world::SceneBody{members...}; }, given);
  }
};

/// The same, with the kind as a number.
template <>
struct FromPython<world::SceneJoint> {
  using Form = std::tuple<std::uint8_t, std::size_t, std::size_t, Vec2, Vec2, double, double, world::Motor,
                          Vec2, std::optional<double>, double, double>;
  static world::SceneJoint make(const Form& given) {
    return std::apply(
        [](std::uint8_t kind, const auto&... members) {
          return world::SceneJoint{world::SceneJoint::Kind{kind}, members...};
        },
        given);
  }
};

namespace {

using world::World;

world::IfInside if_inside(bool passes) { return passes ? world::IfInside::pass : world::IfInside::refuse; }

nb::tuple plain_event(const world::ContactEvent& e) {
  return nb::make_tuple(e.time, e.a, e.b, plain(e.point), plain(e.normal), plain(e.impulse),
                        plain(e.transition), e.order, plain(e.features), e.sensor);
}

/// Advances the world on this thread. A world that is stopped goes on from where it was, to the same bits, so
/// it is stopped at short intervals to let signals be heard.
void advance_in_turns(World& simulated, double time, const Budget& budget,
                      const std::function<void(const world::ContactEvent&)>& on_event) {
  for (;; hear_signals()) {
    try {
      const BudgetScope scope(ending_by(Clock::now() + between_signals, budget));
      const WithoutGil released;
      return simulated.advance_to(time, on_event);
    } catch (const detail::OverBudget& error) {
      if (!error.was_stopped) throw;
      const BudgetScope scope(budget);
      detail::stop_if_asked();
    }
  }
}

/// Appends the events to `events`, also if it throws.
void advance(World& simulated, double time, nb::list events, const nb::object& on_event) {
  const std::shared_ptr<detail::SharedBudget> owner = budget_in_use;
  const Budget budget = budget_for_call();
  Callback callback(on_event);
  // They become Python's objects only at the end. Making one can start the garbage collector, whose callbacks
  // would swallow a KeyboardInterrupt.
  std::vector<world::ContactEvent> met;
  const auto hand_over = [&] {
    for (const world::ContactEvent& event : met) events.append(plain_event(event));
  };
  try {
    advance_in_turns(simulated, time, budget, [&](const world::ContactEvent& event) {
      met.push_back(event);
      if (callback.is_set()) callback.ask([&] { return nb::make_tuple(plain_event(event)); });
    });
  } catch (const std::exception&) {
    hand_over();
    throw;
  }
  hand_over();
}

nb::tuple states_of(const World& simulated) {
  const std::vector<std::size_t> handles = simulated.bodies();
  std::vector<world::BodyState> states(handles.size());
  std::ranges::transform(handles, states.begin(), [&](std::size_t body) { return simulated.state(body); });
  return nb::make_tuple(array_of<std::size_t, std::size_t>(handles),
                        array_of<double, world::BodyState>(states));
}

nb::list resting_contacts_of(const World& simulated) {
  nb::list all;
  for (const world::RestingContact& c : simulated.resting_contacts())
    all.append(nb::make_tuple(c.a, c.b, plain(c.point), plain(c.normal), plain(c.force)));
  return all;
}

nb::tuple statistics_of(const World& simulated) {
  const world::Statistics& s = simulated.statistics();
  return nb::make_tuple(s.impacts, s.steps, s.rejected_steps, s.queries, s.depenetrations,
                        s.depenetration_distance, s.depenetration_energy, s.deepest, s.joint_error);
}

World make_world(std::vector<world::SceneBody> bodies, std::vector<world::SceneJoint> joints, Vec2 gravity,
                 double max_penetration, double max_step) {
  return run_detached([scene = world::Scene{gravity, std::move(bodies), std::move(joints), max_penetration,
                                            max_step}] { return World(scene); });
}

World resume_world(const nb::bytes& snapshot) {
  return run_detached(
      [bytes = std::string(snapshot.c_str(), snapshot.size())] { return World::resume(bytes); });
}

nb::bytes snapshot_of(const World& simulated) {
  const std::string bytes = simulated.snapshot();
  return nb::bytes(bytes.data(), bytes.size());
}

}  // namespace

/// The Python class lets only one thread use a world at a time.
void bind_world(nb::module_& module) {
  module.def("make_world", make_world).def("resume_world", resume_world);
  module.def("mass_of", [](const Shape& shape, double density) {
    const world::Mass mass = world::mass_of(shape, density);
    return std::tuple(mass.mass, mass.inertia, plain(mass.centre));
  });
  nb::class_<World>(module, "World")
      .def("advance_to", advance, nb::arg(), nb::arg(), nb::arg().none())
      .def("time", &World::time)
      .def("contains", &World::contains)
      .def("bodies", &World::bodies)
      .def("states", states_of)
      .def("state",
           [](const World& w, std::size_t body) {
             const world::BodyState state = w.state(body);
             return std::tuple(plain(state.position), state.angle, plain(state.velocity),
                               state.angular_velocity);
           })
      .def("is_asleep", &World::is_asleep)
      .def("joint_state",
           [](const World& w, std::size_t joint) {
             const world::JointState state = w.joint_state(joint);
             return std::tuple(state.coordinate, plain(state.force), state.torque);
           })
      .def("energy", &World::energy)
      .def("resting_contacts", resting_contacts_of)
      .def("statistics", statistics_of)
      .def("add_body", [](World& w, const world::SceneBody& body,
                          bool passes) { return w.add_body(body, if_inside(passes)); })
      .def("remove_body", &World::remove_body)
      .def("add_joint", &World::add_joint)
      .def("remove_joint", &World::remove_joint)
      .def("set_pose", [](World& w, std::size_t body, Pose pose,
                          bool passes) { w.set_pose(body, pose, if_inside(passes)); })
      .def("set_velocity", &World::set_velocity)
      .def("apply_impulse", &World::apply_impulse)
      .def("set_force", &World::set_force)
      .def("set_surface_speed", &World::set_surface_speed)
      .def("set_category", &World::set_category)
      .def("set_motor", &World::set_motor)
      .def("set_threads", &World::set_threads)
      .def("collision_scene", [](World& w) { return SharedScene<Plane>(w.collision_scene()); })
      .def("snapshot", snapshot_of);
}

}  // namespace osculate::python
