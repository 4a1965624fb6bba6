#include "dynamics/world/rattle.hpp"

#include "dynamics/world/stack_forces.hpp"

namespace osculate::world::detail {

Rattle::Rattle(const Island& island, const IslandSolver& solver, Constraints solved, bool is_rough)
    : constraints(std::move(solved)),
      rounding(4 * island.rounding()),
      moves(island.ids.size()),
      island_(island),
      solver_(solver),
      is_rough_(is_rough),
      speed_(island.fastest(island.twists)) {
  measure(island, constraints, island.frames, starts);
  recall_forces();
  if (island.is_large() && !is_rough) forces = stack_forces(island, solver, constraints, starts);
  find_moves();
  if (!island.joints.empty()) yield_force_ = yield_force();
  find_slipping_belts();
}

void Rattle::prepare_to_retry(int tries) {
  if (is_rough_) recall_forces();
  // Shorter steps have not helped, so the fault may lie in the warm start or in the rough solve.
  if (tries != 4) return;
  std::ranges::fill(forces, 0);
  is_rough_ = false;
}

void Rattle::recall_forces() {
  forces.assign(constraints.size(), 0);
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const Constraint& constraint = constraints[i];
    if (!constraint.is_of_joint()) {
      forces[i] = dot(starts[i].direction, island_.points[constraint.source].last_force);
      continue;
    }
    const IslandCache* cache = island_.body(std::min(starts[i].a, starts[i].b)).island_cache.get();
    if (cache != nullptr && !cache->is_stressed)
      forces[i] = island_.joint(constraint.source).forces[constraint.rule];
  }
}

double Rattle::violation_of(std::size_t i, double value) const {
  return constraints[i].has_gap()            ? std::max(-value, 0.0)
         : constraints[i].law == Law::locked ? std::abs(value)
                                             : 0;
}

double Rattle::worst_after_moves() const {
  double worst = 0;
  for (std::size_t i = 0; i < pushed_.size(); ++i)
    worst = std::max(worst, violation_of(i, pushed_[i]) / room_of(island_, constraints[i]));
  return worst;
}

// The least moves, weighted by mass, that bring each contact and each joint back to half of the margin, once
// one of them is beyond it.
void Rattle::find_moves() {
  pushed_.resize(starts.size());
  std::ranges::transform(starts, pushed_.begin(), &MeasuredRow::value);
  const double worst = worst_after_moves();
  has_drifted_ = !island_.is_large() && !island_.joints.empty() && worst > 0.55;
  // A solve for several bodies is dear, and their steps leave small errors all the time.
  if (worst <= (island_.free_count > few_bodies && !is_rough_ ? 0.3 : margin_share)) return;
  const double margin = margin_for(island_.max_depth);
  rows.reserve(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const double left = room_of(island_, constraints[i]) * margin_share / 2;
    const double value = starts[i].value;
    if (constraints[i].has_gap() && value < (is_rough_ ? 32 : 8) * margin)
      rows.push_back({starts[i], value + left});
    if (constraints[i].law == Law::locked)
      rows.push_back({starts[i], value - std::clamp(value, -left, left), 0, -never});
  }
  // A few sweeps serve a large island, unless a heavy load keeps pressing its contacts in.
  solver_.solve(island_, rows, moves, {margin / 16, is_rough_ && worst < 0.75 ? 8 : 0});
  // Constraints that are nearly opposite can ask for a move far longer than their depth, so it is capped. A
  // move that helps very little is left out, unless the room is nearly used up.
  scale_moves(std::min(1.0, (is_rough_ ? 128 : 16) * margin / island_.fastest(moves)));
  const bool takes_any_gain = is_rough_ || worst > 0.8;
  for (const double factor : {0.125, 0.0}) {
    const double least_gain = takes_any_gain ? 0 : island_.fastest(moves) / island_.max_depth / 64;
    if (worst_after_moves() <= worst - least_gain) return;
    scale_moves(factor);
  }
}

void Rattle::scale_moves(double factor) {
  if (std::ranges::all_of(moves, [](Twist move) { return move == Twist{}; })) return;
  for (Twist& move : moves) move = factor == 0 ? Twist{} : factor * move;
  middle.resize(moves.size());
  move_to_ends(0);
  std::ranges::transform(at_end, pushed_.begin(), &MeasuredRow::value);
}

// A chain that is drawn straight would need a force without limit to stop anything that moves across it. So a
// joint yields, within the bound, to a force far above any ordinary load: one that would use up all the
// island's energy within the bound, or that holds its whole load by a sag that the bound allows.
double Rattle::yield_force() const {
  double mass = 0;
  double energy = 0;
  double load = 0;
  double size = 0;
  for (std::size_t i = 0; i < island_.free_count; ++i) {
    const WorldBody& body = island_.body(i);
    mass += body.mass.mass;
    energy += body.kinetic_energy(island_.twists[i]);
    load += body.mass.mass * body.speed(body.acceleration(island_.state.settings.gravity));
    size = std::max(size, body.bounding_radius);
  }
  for (std::size_t i = island_.free_count; i < island_.ids.size(); ++i)
    energy += mass * std::pow(island_.body(i).speed(island_.twists[i]), 2);
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    if (!constraints[i].is_of_joint()) continue;
    const WorldJoint& joint = island_.joint(constraints[i].source);
    size = std::max(size, joint.length);
    if (constraints[i].law == Law::spring) load += joint.stiffness * std::abs(starts[i].value);
    if (constraints[i].law == Law::motor) load += joint.motor.max_force;
  }
  const double depth = island_.max_depth;
  const double force = 4 * energy / depth + load * std::max(300.0, 4 * std::sqrt(size / depth));
  return force > 0 ? force : never;
}

// The friction of a conveyor, or of a fixed body that moves, can drive a body into a wedge that locks itself.
// The force then grows without limit, so the belt is made to slip at a force far above the load.
void Rattle::find_slipping_belts() {
  double mass = 0;
  for (std::size_t i = 0; i < island_.free_count; ++i) mass += island_.body(i).mass.mass;
  for (std::size_t i = 1; i < constraints.size() && !constraints[i].is_of_joint(); ++i) {
    if (constraints[i].law != Law::friction) continue;
    const Row row = velocity_row(island_, constraints[i], starts[i], 0);
    const std::uint32_t last_body = std::max(row.a, row.b);
    const double speed =
        std::abs(row.bias) +
        (last_body < island_.free_count ? 0 : island_.body(last_body).speed(island_.twists[last_body]));
    const Scene& settings = island_.state.settings;
    const double most = 100 * mass * (length(settings.gravity) + speed / settings.max_step);
    if (speed > 0 && row.friction * forces[i - 1] > most) slipping_.emplace_back(i, most);
  }
}

void Rattle::let_belts_slip(std::vector<Row>& all, double time) const {
  for (const auto& [i, force] : slipping_) {
    all[i].friction = 0;
    all[i].most = time * force;
    all[i].least = -time * force;
  }
}

void Rattle::add_half_of_the_forces(Twists& twists, double h) const {
  for (std::size_t i = 0; i < island_.free_count; ++i)
    twists[i] = twists[i] + h / 2 * island_.body(i).acceleration(island_.state.settings.gravity);
}

double Rattle::calm_speed(double h) const { return length(island_.state.settings.gravity) * h / 2; }

Effort Rattle::effort(double h) const {
  Effort effort{1e-3 * island_.max_depth * std::min(1.0, 100 * h)};
  if (is_tight()) return effort;
  // More bodies need only be accurate beside the bound and their own speed. An island that has almost stopped
  // gets more work, so that it comes to rest and can sleep.
  const bool is_calm = speed_ < calm_speed(h);
  effort.tolerance = std::max(effort.tolerance, std::min(island_.max_depth / 20 / h, speed_ / 50));
  effort.friction_rounds = is_calm ? 6 : 2;
  if (is_rough_) effort.rough_sweeps = is_calm ? 64 : 12;
  return effort;
}

// A spring acts with its force in the middle of the step. That is the implicit midpoint rule, which keeps the
// energy of a spring of any stiffness.
Row Rattle::first_row(std::size_t i, double h) const {
  const Constraint& constraint = constraints[i];
  Row row = velocity_row(island_, constraint, starts[i], h / 2);
  row.impulse = h / 2 * forces[i];
  if (constraint.law == Law::spring) {
    const WorldJoint& joint = island_.joint(constraint.source);
    row.softness = 2 / h / (joint.stiffness * h / 2 + joint.damping);
    row.least = -never;
  } else if (constraint.has_gap() || constraint.law == Law::locked) {
    // The solver may use up a part of the room that is left.
    const double room = room_of(island_, constraint);
    const double used = violation_of(i, pushed_[i]);
    row.allowed =
        (std::max(0.6 * (0.85 * room - used), std::max(room - used, room / 256) / 64) + rounding) / h;
    // A joint stiffens as it yields, and is rigid once half of its room is used.
    if (constraint.is_of_joint() && used < room / 2) {
      row.most = h / 2 * yield_force_ / (1 - 2 * used / room);
      if (constraint.law == Law::locked) row.least = -row.most;
    }
  }
  return row;
}

void Rattle::move_to_ends(double h) {
  ends.resize(middle.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Twist move = h * middle[i] + moves[i];
    const Frame& start = island_.frames[i];
    ends[i] = start;
    ends[i].position = start.position + move.velocity;
    if (move.spin != 0) ends[i].turn(move.spin);
  }
  measure(island_, constraints, ends, at_end);
}

double Rattle::correct_for_curvature(double h) {
  double error = 0;
  const double tolerance = (has_drifted_ ? 2e-4 : is_tight() ? 4e-3 : 0.08) * island_.max_depth + rounding;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Law law = constraints[i].law;
    Row& row = rows[i];
    const double rate = starts[i].rate(middle);
    // Friction opposes the mean slip over the move. If it opposed the slip at the start, it would do work on
    // a body that pivots.
    const double curvature = law == Law::friction ? h * (at_end[i].rate(middle) - rate) / 2
                                                  : at_end[i].value - pushed_[i] - h * rate;
    const double change = curvature - std::exchange(curvatures_[i], curvature);
    row.bias +=
        change *
        (law == Law::spring ? island_.joint(constraints[i].source).stiffness * row.softness * h / 4 : 1 / h);
    if (!is_rough_) {
      const bool matters = row.impulse != 0 || law == Law::locked || at_end[i].value < 0;
      if (matters) error = std::max(error, std::abs(change) / std::min(tolerance, h * row.allowed));
    } else if (row.allowed < never) {
      const double off = law == Law::locked ? std::abs(at_end[i].value - pushed_[i])
                                            : std::min(pushed_[i], 0.0) - at_end[i].value;
      error = std::max(error, off / (1.3 * h * row.allowed));
    }
  }
  return error;
}

// The gaps are not linear in the move, so the solve is repeated with their measured curvature until that
// stops changing.
bool Rattle::first_half(double h) {
  rows.resize(constraints.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i] = first_row(i, h);
    if (constraints[i].has_gap()) row.bias = std::max(pushed_[i], 0.0) / h;
    if (constraints[i].law == Law::spring)
      row.bias = island_.joint(constraints[i].source).stiffness * pushed_[i] * row.softness * h / 2;
  }
  let_belts_slip(rows, h / 2);
  curvatures_.assign(rows.size(), 0);
  middle = island_.twists;
  is_stressed = false;
  sweeps = 0;
  contraction = 0;
  double last_error = 0;
  for (int round = 0; round < 8; ++round) {
    move_to_ends(h);
    const double error = correct_for_curvature(h);
    // The first error is that of a guess, so it says nothing about the contraction.
    if (round > 1 && !is_rough_) contraction = std::max(contraction, error / last_error);
    if (error <= 1 && round > 0) return true;
    if (contraction > 1) break;
    last_error = error;
    middle = island_.twists;
    add_half_of_the_forces(middle, h);
    const Outcome outcome = solver_.solve(island_, rows, middle, effort(h));
    is_stressed = is_stressed || outcome.has_stalled;
    sweeps += outcome.sweeps;
    if (!outcome.is_allowed) return false;
  }
  return false;
}

// The unknown is the impulse of the whole step, so that the second half can take back a push of the first.
bool Rattle::second_half(double h) {
  last = middle;
  add_half_of_the_forces(last, h);
  last_rows_.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Constraint& constraint = constraints[i];
    const double first = rows[i].impulse;
    Row& row = last_rows_[i] = velocity_row(island_, constraint, at_end[i], h);
    if (first != 0) row.apply(-first, island_.masses, last);
    // A rough first half includes corrections that need not be repeated, so the guess leans on the last step.
    row.impulse = first + (is_rough_ ? (h / 2 * forces[i] + first) / 2 : first);
    if (constraint.law == Law::spring) row.least = row.most = 2 * first;
    // A gap that is open at the end gets no second impulse.
    if (constraint.has_gap() && at_end[i].value > margin_share * room_of(island_, constraint))
      row.least = row.most = first;
    row.allowed = rows[i].allowed;
    if (constraint.is_of_joint() && rows[i].allowed < never && row.least < row.most) {
      row.most = 2 * rows[i].most;
      row.least = 2 * rows[i].least;
    }
  }
  let_belts_slip(last_rows_, h);
  Effort wanted = effort(h);
  wanted.may_fall_short = is_rough_;
  const Twists unforced = is_rough_ ? last : Twists();
  Outcome outcome = solver_.solve(island_, last_rows_, last, wanted);
  // Under a heavy load, sweeps that are cut short can leave a light body far too fast.
  if (is_rough_ && !outcome.is_allowed &&
      island_.fastest(last) > 1.5 * std::max(speed_, island_.fastest(middle)) + calm_speed(h)) {
    last = unforced;
    outcome = solver_.solve(island_, last_rows_, last, effort(h));
  }
  is_stressed = is_stressed || outcome.has_stalled;
  for (std::size_t i = 0; i < rows.size(); ++i) forces[i] = last_rows_[i].impulse / h;
  // A body that is being crushed has no such velocities. The next impact reports that.
  return outcome.is_allowed || is_rough_;
}

}  // namespace osculate::world::detail
