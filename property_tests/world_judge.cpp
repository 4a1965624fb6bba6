#include "world_judge.hpp"

#include "world_shapes.hpp"

#include <osculate/budget.hpp>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace osculate::test::trials {
namespace {

/// The judge's own error in a length.
constexpr double rounding = 1e-11;

/// How many bounds a joint or a limit may be off.
constexpr double joint_bounds = 2;

/// How many bounds a vertex may be inside a union of pieces. A corner of 40° that is wedged in a seam is that
/// deep when it is one bound into the piece on each side.
constexpr double seam_bounds = 3;

bool is_finite(const world::BodyState& state) {
  return std::isfinite(plain::norm(state.position) + state.angle + plain::norm(state.velocity) +
                       state.angular_velocity);
}

double excess(double value, double lower, double upper) {
  return std::max({0.0, lower - value, value - upper});
}

}  // namespace

double energy_allowance(double load, double bound, double largest_stored_energy) {
  return 10 * load * bound + 1e-3 * largest_stored_energy;
}

std::size_t step_limit(const Trial& trial) {
  // Steps go as the square root of the bound.
  return 20'000 + static_cast<std::size_t>(200 * trial.duration / std::sqrt(trial.scene.max_penetration));
}

Judge::Judge(const Trial& trial) : trial_(&trial), bound_(trial.scene.max_penetration + rounding) {
  BodyStates states;
  for (const world::SceneBody& body : trial.scene.bodies) {
    masses_.push_back(body.fixed ? world::Mass{} : plain::mass(body));
    states.push_back(body.state);
  }
  look(0, states);
}

void Judge::look(double time, const BodyStates& states) {
  if (!std::ranges::all_of(states, is_finite)) {
    faults_.try_emplace("nan", Fault{HUGE_VAL, time});
    return;
  }
  const world::Scene& scene = trial_->scene;
  before_ = std::exchange(now_, {time, states});
  for (std::size_t i = 0; i < states.size(); ++i)
    now_.pieces.push_back(plain::pieces_of(scene.bodies[i].shape, states[i]));
  for (std::size_t b = 0; b < states.size(); ++b) {
    if (!scene.bodies[b].fixed) check_ground(b);
    for (std::size_t a = 0; a < b; ++a) {
      if (plain::collide(scene, a, b) && must_stop(a, b) && must_stop(b, a)) check_pair(a, b);
    }
  }
  double in_springs = 0;
  double spring_forces = 0;
  for (const world::SceneJoint& joint : scene.joints) {
    const double energy = check_joint(joint);
    in_springs += energy;
    spring_forces += std::sqrt(2 * joint.stiffness * energy) + joint.stiffness * bound_;
  }
  largest_spring_forces_ = std::max(largest_spring_forces_, spring_forces);
  if (!trial_->driven) check_energy(in_springs);
}

void Judge::check_pair(std::size_t a, std::size_t b) {
  const std::vector<world::SceneBody>& bodies = trial_->scene.bodies;
  note("depth", plain::depth(now_.pieces[a], now_.pieces[b]) / bound_, a, b);
  for (const auto& [body, owner] : {std::pair{a, b}, std::pair{b, a}}) {
    for (const Part& part : bodies[owner].shape.parts()) {
      if (plain::is_concave(part)) check_inside(body, owner, part.vertices);
    }
    if (is_bare(bodies[a].shape) || is_bare(bodies[b].shape)) check_crossings(body, owner);
  }
}

/// A one-way platform must stop a body that has been wholly above it, for as long as the body is between its
/// ends. Any other body stops everything.
bool Judge::must_stop(std::size_t platform, std::size_t body) {
  if (trial_->scene.bodies[platform].one_way == Vec2{}) return true;
  const std::vector<Vec2>& corners = trial_->scene.bodies[platform].shape.parts()[0].vertices;
  double height = HUGE_VAL;
  bool is_between = true;
  for (const plain::Piece& piece : now_.pieces[body]) {
    for (const Vec2 vertex : piece.vertices) {
      const Vec2 at = plain::to_frame(now_.states[platform], vertex);
      height = std::min(height, at.y - piece.radius - corners[2].y);
      is_between = is_between && corners[0].x < at.x - piece.radius && at.x + piece.radius < corners[2].x;
    }
  }
  const bool was_over = over_platforms_.erase({platform, body}) > 0;
  const double clearance = before_.states.empty() ? -rounding : 2 * bound_;
  if (is_between && (was_over || height > clearance)) over_platforms_.insert({platform, body});
  return was_over && is_between;
}

/// `outline` is in the frame of `owner`.
void Judge::check_inside(std::size_t body, std::size_t owner, std::span<const Vec2> outline) {
  for (const plain::Piece& piece : now_.pieces[body]) {
    for (const Vec2 vertex : piece.vertices) {
      const double depth = plain::depth_in(outline, plain::to_frame(now_.states[owner], vertex));
      note("inside", depth / (seam_bounds * bound_), owner, body);
    }
  }
}

void Judge::check_ground(std::size_t body) {
  if (!trial_->solid.empty()) check_inside(body, 0, trial_->solid);
  if (trial_->room.empty()) return;
  for (const plain::Piece& piece : now_.pieces[body]) {
    const double outside = -plain::depth_in(trial_->room, plain::to_frame(now_.states[0], piece.vertices[0]));
    note("escape", outside / (seam_bounds * bound_), 0, body);
  }
}

/// Tries each vertex of `body` with each edge of `owner`.
void Judge::check_crossings(std::size_t body, std::size_t owner) {
  if (before_.states.empty()) return;
  for (const Part& part : trial_->scene.bodies[owner].shape.parts()) {
    const std::size_t n = part.vertices.size();
    const std::size_t edges = n > 2 ? n : n - 1;
    for (const Part& own : trial_->scene.bodies[body].shape.parts()) {
      for (std::size_t k = 0; k < edges && !part.half_plane && !own.half_plane; ++k) {
        for (const Vec2 vertex : own.vertices)
          check_crossing(body, vertex, owner, part.vertices[k], part.vertices[(k + 1) % n]);
      }
    }
  }
}

/// A vertex has crossed an edge if it changed sides since the last look, and was far too slow to go round an
/// end.
void Judge::check_crossing(std::size_t body, Vec2 vertex, std::size_t owner, Vec2 from, Vec2 to) {
  const auto seen_by_owner = [&](const View& view) {
    return plain::to_frame(view.states[owner], plain::to_world(view.states[body], vertex));
  };
  const Vec2 p = seen_by_owner(before_);
  const Vec2 q = seen_by_owner(now_);
  const double side_before = plain::cross(to - from, p - from) / plain::norm(to - from);
  const double side_now = plain::cross(to - from, q - from) / plain::norm(to - from);
  if (side_before * side_now >= 0) return;
  const double along = dot(p + side_before / (side_before - side_now) * (q - p) - from, to - from);
  if (along < 0 || along > dot(to - from, to - from)) return;

  const auto most_speed = [&](const View& view) {
    const world::BodyState& own = view.states[body];
    const world::BodyState& other = view.states[owner];
    return plain::norm(own.velocity - other.velocity) + std::abs(own.angular_velocity) * plain::norm(vertex) +
           std::abs(other.angular_velocity) * plain::norm(plain::to_world(own, vertex) - other.position);
  };
  constexpr double most_acceleration = 50;
  const double elapsed = now_.time - before_.time;
  const double travel =
      2 * elapsed * (std::max(most_speed(before_), most_speed(now_)) + most_acceleration * elapsed);
  const auto way_round = [&](Vec2 end) { return plain::norm(p - end) + plain::norm(q - end); };
  if (std::min(way_round(from), way_round(to)) <= travel + 2 * seam_bounds * bound_) return;

  // A solid may be a bound across an edge. Two bare bodies may not be across each other at all.
  const bool are_bare =
      is_bare(trial_->scene.bodies[body].shape) && is_bare(trial_->scene.bodies[owner].shape);
  note("crossing", std::min(std::abs(side_before), std::abs(side_now)) / (are_bare ? rounding : bound_),
       owner, body);
}

double Judge::check_joint(const world::SceneJoint& joint) {
  using enum world::SceneJoint::Kind;
  const std::vector<world::SceneBody>& bodies = trial_->scene.bodies;
  const auto carried = [&](std::size_t body, Vec2 anchor) {
    return plain::to_world(now_.states[body], plain::to_frame(bodies[body].state, anchor));
  };
  const auto turn_of = [&](std::size_t body) { return now_.states[body].angle - bodies[body].state.angle; };
  const auto check = [&](const char* kind, double error) {
    note(kind, std::abs(error) / (joint_bounds * bound_), joint.a, joint.b);
  };

  if (joint.kind == distance || joint.kind == rope || joint.kind == spring) {
    const double stretch = plain::norm(carried(joint.b, joint.anchor_b) - carried(joint.a, joint.anchor)) -
                           joint.length.value_or(plain::norm(joint.anchor_b - joint.anchor));
    if (joint.kind == distance || (joint.kind == rope && stretch > 0)) check("joint", stretch);
    return joint.stiffness * stretch * stretch / 2;
  }

  // An angle counts as the arc that it makes at the lesser radius of gyration.
  const auto gyration = [&](std::size_t body) {
    return std::sqrt(masses_[body].inertia / masses_[body].mass);
  };
  const double arm = std::min(gyration(joint.a), gyration(joint.b));
  const double angle = turn_of(joint.b) - turn_of(joint.a);
  const Vec2 offset = carried(joint.b, joint.anchor) - carried(joint.a, joint.anchor);
  if (joint.kind == weld || joint.kind == prismatic) check("joint", arm * angle);
  if (joint.kind == weld || joint.kind == revolute) {
    check("joint", plain::norm(offset));
    check("limit", arm * excess(angle, joint.lower, joint.upper));
    return 0;
  }
  const Vec2 axis = plain::turned((1 / plain::norm(joint.axis)) * joint.axis, turn_of(joint.a));
  const double travel = dot(axis, offset);
  check("joint", plain::cross(axis, offset));
  check("limit", excess(travel, joint.lower, joint.upper));
  return joint.stiffness * travel * travel / 2;
}

void Judge::check_energy(double in_springs) {
  const world::Scene& scene = trial_->scene;
  double kinetic = 0;
  double potential = in_springs;
  double total_mass = 0;
  for (std::size_t i = 0; i < masses_.size(); ++i) {
    if (scene.bodies[i].fixed) continue;
    kinetic += plain::kinetic_energy(masses_[i], now_.states[i]);
    potential += plain::potential_energy(masses_[i], now_.states[i], scene.gravity);
    total_mass += masses_[i].mass;
  }
  largest_stored_energy_ = std::max(largest_stored_energy_, kinetic + in_springs);
  lowest_energy_ = std::min(lowest_energy_, kinetic + potential);
  const double allowed = energy_allowance(total_mass * plain::norm(scene.gravity) + largest_spring_forces_,
                                          bound_, largest_stored_energy_) +
                         rounding * total_mass;
  const double size = (kinetic + potential - lowest_energy_) / allowed;
  if (size > 1 && size > faults_["energy"].size) faults_["energy"] = {size, now_.time};
}

void Judge::note(const char* kind, double size, std::size_t a, std::size_t b) {
  if (size > 1 && size > faults_[kind].size)
    faults_[kind] = {
        size, now_.time,
        std::string(" of bodies ").append(std::to_string(a)).append(" and ").append(std::to_string(b))};
}

std::string Outcome::complaint() const {
  std::ostringstream line;
  line.precision(4);
  for (const auto& [kind, fault] : faults)
    line << kind << fault.where << ' ' << fault.size << "x allowed at t = " << fault.time << "; ";
  if (!stop.empty()) line << "stop: " << stop << "; ";
  const std::string text = line.str();
  return text.substr(0, text.rfind("; "));
}

Outcome run_trial(const Trial& trial) {
  constexpr int looks = 100;
  // Steps are counted only at looks. This ends a stall between two of them, after the same work on every
  // machine.
  const BudgetScope budget({.work = limits::work / 5});
  Judge judge(trial);
  Outcome outcome;
  std::optional<world::World> running;
  BodyStates states(trial.scene.bodies.size());
  const auto look = [&](double time) {
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = running->state(i);
    judge.look(time, states);
    const world::Statistics& so_far = running->statistics();
    if (std::max(so_far.steps + so_far.rejected_steps, so_far.impacts) > step_limit(trial))
      throw std::runtime_error(std::string("too many steps or impacts by t = ").append(std::to_string(time)));
  };
  try {
    running.emplace(trial.scene);
    plain::Dice dice(0);
    for (int k = 1; k <= looks; ++k) {
      const double time = trial.duration * (k == looks ? 1 : (k + dice.within(0.45)) / looks);
      running->advance_to(time, [&](const world::ContactEvent& event) { look(event.time); });
      look(time);
    }
  } catch (const std::exception& error) {
    outcome.stop = error.what();
  }
  if (running) outcome.statistics = running->statistics();
  outcome.faults = judge.faults();
  return outcome;
}

}  // namespace osculate::test::trials
