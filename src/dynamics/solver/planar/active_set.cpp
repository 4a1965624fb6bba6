#include "dynamics/solver/planar/active_set.hpp"

#include <utility>

namespace osculate::solver::detail::planar {
namespace {

/// The proximal weight of the first try, and the least one. Each round of the augmented Lagrangian divides
/// the error by about the weight, and each factorisation loses as many digits.
constexpr double first_weight = 1e-6;
constexpr double least_weight = 2e-12;
constexpr double soft_weight = 0.1;

Vector3 wrench_on_a(const Jacobian& row) { return {-row.direction.x, -row.direction.y, -row.arm_a}; }
Vector3 wrench_on_b(const Jacobian& row) { return {row.direction.x, row.direction.y, row.arm_b}; }

void add_outer_product(Matrix3& sum, double k, const Vector3& x, const Vector3& y) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) sum[i][j] += k * x[i] * y[j];
  }
}

/// The same for x = y, in the lower triangle only.
void add_square(Matrix3& sum, double k, const Vector3& x) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) sum[i][j] += k * x[i] * x[j];
  }
}

void add_multiple(Vector3& sum, double k, const Vector3& x) {
  for (int i = 0; i < 3; ++i) sum[i] += k * x[i];
}

Vector3 momentum_of(const Vector3& mass, Twist twist) {
  return {mass[0] * twist.velocity.x, mass[1] * twist.velocity.y, mass[2] * twist.spin};
}

double power_of(const Vector3& momentum, Twist twist) {
  return momentum[0] * twist.velocity.x + momentum[1] * twist.velocity.y + momentum[2] * twist.spin;
}

}  // namespace

void ActiveSetSolver::Iterate::save(const System& system) {
  twists.assign(system.twists.begin(), system.twists.end());
  rows.assign(system.rows.begin(), system.rows.end());
}

void ActiveSetSolver::Iterate::restore(const System& system) const {
  std::ranges::copy(twists, system.twists.begin());
  std::ranges::copy(rows, system.rows.begin());
}

bool ActiveSetSolver::prepare(const System& system) {
  system_ = system;
  penalties_.assign(system.rows.size(), {});
  pattern_.clear();
  for (std::size_t i = 0; i < system.rows.size(); ++i) {
    const Row& row = system.rows[i];
    if (std::max(row.a, row.b) >= system.free_count) continue;
    const BlockCholesky::BlockIndex place{row.a, row.b};
    if (pattern_.empty() || pattern_.back() != place) pattern_.push_back(place);
    penalties_[i].block = static_cast<std::uint32_t>(pattern_.size() - 1);
  }
  const std::span masses = system.masses.first(system.free_count);
  const auto is_same = [](const Jacobian& x, const Jacobian& y) { return x == y; };
  if (!std::ranges::equal(masses, factored_masses_) ||
      !std::ranges::equal(system.rows, factored_rows_, is_same)) {
    factored_masses_.assign(masses.begin(), masses.end());
    factored_rows_.assign(system.rows.begin(), system.rows.end());
    factored_stiffnesses_.assign(system.rows.size(), -1);
  }
  return cholesky_.set_pattern(system.free_count, pattern_);
}

double ActiveSetSolver::factorisation_cost() const {
  return 3 + 2 * cholesky_.products() / static_cast<double>(penalties_.size());
}

Outcome ActiveSetSolver::solve(std::span<const Twist> unforced, std::span<const double> responses,
                               Effort effort) {
  unforced_ = unforced;
  responses_ = responses;
  cost_ = 0;
  set_units(effort);
  // A rough solve has many rows to sort out, which is easier with softer penalties.
  set_weight(effort.rough_sweeps > 0 ? 1e3 * first_weight : first_weight);
  Outcome outcome;
  // Friction can lock a wedge that has to slip. The impulses then grow with every round, so the best is kept.
  const int most_rounds = effort.rough_sweeps > 0 ? 1 : effort.friction_rounds;
  double best = HUGE_VAL;
  for (int round = 1, last_round = most_rounds; round <= last_round; ++round) {
    if (round > 1) update_friction(round == 2);
    outcome.has_stalled = !solve_convex();
    const double error = friction_error();
    if (error < best || round == 1) {
      best = error;
      last_round = error <= 1 || outcome.has_stalled ? round : std::min(round + 4, most_rounds);
      if (last_round == round) break;
      best_round_.save(system_);
    } else if (round == last_round || outcome.has_stalled) {
      best_round_.restore(system_);
      break;
    }
  }
  outcome.is_allowed = true;
  // A round that has not stalled is within its targets.
  for (std::size_t i = 0; i < penalties_.size() && (outcome.has_stalled || effort.rough_sweeps > 0); ++i) {
    const Row& row = system_.rows[i];
    outcome.is_allowed = outcome.is_allowed && row.residual(system_.twists, responses_[i]) <= row.allowed;
  }
  outcome.sweeps = static_cast<std::size_t>(cost_);
  return outcome;
}

// A penalty is measured against the heaviest body, which the row may have to carry. But it is kept within
// reach of the row's own bodies, whose masses would otherwise be lost in its rounding.
void ActiveSetSolver::set_units(Effort effort) {
  InverseMass heaviest{HUGE_VAL, HUGE_VAL};
  masses_.clear();
  for (const InverseMass& mass : system_.masses.first(system_.free_count)) {
    heaviest = {std::min(heaviest.linear, mass.linear), std::min(heaviest.angular, mass.angular)};
    masses_.push_back({1 / mass.linear, 1 / mass.linear, 1 / mass.angular});
  }
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    penalties_[i].unit =
        row.direction == Vec2{}
            ? std::max(heaviest.angular * row.arm_b * row.arm_b, 1e-3 * responses_[i])
            : std::max(heaviest.linear, 1e-3 * (system_.masses[row.a].linear + system_.masses[row.b].linear));
    penalties_[i].target = effort.rough_sweeps > 0 ? std::max(effort.tolerance, row.allowed / 2)
                                                   : std::min(effort.tolerance, row.allowed);
  }
}

void ActiveSetSolver::set_weight(double weight) {
  weight_ = weight;
  for (std::size_t i = 0; i < penalties_.size(); ++i)
    penalties_[i].stiffness = 1 / (weight * penalties_[i].unit + system_.rows[i].softness);
}

// The bounds of the sliding contacts are a fixed point, and Aitken's relaxation speeds its iteration up
// (Irons and Tuck, 1969). For a single sliding contact that is the secant method.
void ActiveSetSolver::update_friction(bool is_first_round) {
  double along = 0;
  double square = 0;
  for (std::size_t i = 1; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    if (row.friction == 0) continue;
    const double bound = row.friction * system_.rows[i - 1].impulse;
    const double change = penalties_[i].state == State::active ? 0 : (bound - row.most) * responses_[i];
    const double last = std::exchange(penalties_[i].friction_change, change);
    along += last * (last - change);
    square += (last - change) * (last - change);
  }
  relaxation_ = is_first_round || !(along > 0) ? 1 : std::clamp(relaxation_ * along / square, 0.1, 4.0);
  for (std::size_t i = 1; i < penalties_.size(); ++i) {
    Row& row = system_.rows[i];
    if (row.friction == 0) continue;
    const double share = penalties_[i].state == State::active ? 1 : relaxation_;
    row.most = std::max(row.most + share * (row.friction * system_.rows[i - 1].impulse - row.most), 0.0);
    row.least = -row.most;
  }
}

double ActiveSetSolver::friction_error() const {
  double worst = 0;
  for (std::size_t i = 1; i < penalties_.size(); ++i) {
    if (system_.rows[i].friction == 0) continue;
    Row exact = system_.rows[i];
    exact.most = exact.friction * system_.rows[i - 1].impulse;
    exact.least = -exact.most;
    const double excess = (std::abs(exact.impulse) - exact.most) * responses_[i];
    worst = std::max(worst,
                     std::max(excess, exact.residual(system_.twists, responses_[i])) / penalties_[i].target);
  }
  return worst;
}

bool ActiveSetSolver::solve_convex() {
  // A long step is itself inaccurate, since the factorisation loses digits.
  bool is_far = guess_states() * 1e-15 > weight_;
  double best = HUGE_VAL;
  double divisor = 100;
  for (int round = 0; round < 24; ++round) {
    if (!minimise(divisor == 100 && weight_ < soft_weight)) {
      // Many states must change. That goes faster with soft penalties, which are then stiffened slowly.
      set_weight(soft_weight);
      divisor = 10;
      guess_states();
      continue;
    }
    const double now = residual();
    if (!std::exchange(is_far, false) && now <= 1) return true;
    if (now <= 1) continue;
    const bool is_slow = !(now < best / 30);
    // Where the constraints disagree, the impulses grow without bound for no gain, so only a real gain
    // counts.
    if (best == HUGE_VAL || now < best / 2) {
      best = now;
      best_convex_.save(system_);
    } else if (weight_ <= least_weight) {
      break;
    }
    if (is_slow && weight_ > least_weight) set_weight(weight_ / divisor);
  }
  best_convex_.restore(system_);
  return false;
}

// Each row gets the state that a Gauss-Seidel step would give it. One that is in doubt becomes active.
double ActiveSetSolver::guess_states() {
  double furthest = 0;
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    const double slack = row.slack(system_.twists);
    const double doubt = row.least < row.most ? std::min(penalties_[i].target, std::abs(slack)) : -HUGE_VAL;
    penalties_[i].state = slack - (row.impulse - row.least) * responses_[i] > doubt   ? State::at_least
                          : -slack - (row.most - row.impulse) * responses_[i] > doubt ? State::at_most
                                                                                      : State::active;
    if (penalties_[i].state == State::active && std::abs(slack) > furthest * penalties_[i].target)
      furthest = std::abs(slack) / penalties_[i].target;
  }
  return furthest;
}

// The first steps are taken whole, and change many states at once. That usually ends at once, but it can
// cycle. The later ones are Newton steps with an exact line search, which always converge.
bool ActiveSetSolver::minimise(bool may_give_up) {
  const int whole_steps = may_give_up ? 6 : 3;
  start_twists_.assign(system_.twists.begin(), system_.twists.end());
  for (std::size_t i = 0; i < penalties_.size(); ++i) penalties_[i].centre = system_.rows[i].impulse;
  set_trials();
  for (int count = 1; count <= 100; ++count) {
    if (may_give_up && count > whole_steps) {
      std::ranges::copy(start_twists_, system_.twists.begin());
      return false;
    }
    factor_if_changed();
    find_newton_step();
    const double length = count <= whole_steps ? 1 : line_search();
    for (std::size_t i = 0; i < system_.free_count; ++i)
      system_.twists[i] = system_.twists[i] + length * step_[i];
    set_trials();
    cost_ += 2 + factorisation_cost();
    if ((update_states(count < whole_steps) && length == 1) || !(length > 0)) break;
  }
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    Row& row = system_.rows[i];
    const State state = penalties_[i].state;
    row.impulse = state == State::active     ? std::clamp(penalties_[i].trial, row.least, row.most)
                  : state == State::at_least ? row.least
                                             : row.most;
  }
  return true;
}

void ActiveSetSolver::set_trials() {
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    Penalty& penalty = penalties_[i];
    penalty.trial = penalty.centre -
                    penalty.stiffness * (row.rate(system_.twists) + row.bias + row.softness * penalty.centre);
  }
}

// With `through_active`, a row does not jump from one bound to the other. Friction that seems to reverse has
// usually stuck.
bool ActiveSetSolver::update_states(bool through_active) {
  bool were_right = true;
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    Penalty& penalty = penalties_[i];
    const State found = penalty.trial <= row.least  ? State::at_least
                        : penalty.trial >= row.most ? State::at_most
                                                    : State::active;
    if (found == penalty.state || row.least == row.most) continue;
    const double held = std::clamp(penalty.trial, row.least, row.most);
    const double speed =
        penalty.state == State::active
            ? std::abs(penalty.trial - held) * responses_[i]
            : std::abs(penalty.trial - (penalty.state == State::at_least ? row.least : row.most)) /
                  penalty.stiffness;
    const bool matters = speed > penalty.target / 8;
    were_right = were_right && !matters;
    if (through_active && !matters) continue;
    penalty.state = through_active && penalty.state != State::active ? State::active : found;
  }
  return were_right;
}

void ActiveSetSolver::factor_if_changed() {
  bool has_changed = false;
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const double stiffness = penalties_[i].state == State::active ? penalties_[i].stiffness : 0;
    has_changed = std::exchange(factored_stiffnesses_[i], stiffness) != stiffness || has_changed;
  }
  if (!has_changed) return;
  diagonal_.assign(system_.free_count, {});
  off_diagonal_.assign(pattern_.size(), {});
  for (std::size_t i = 0; i < system_.free_count; ++i) {
    for (int k = 0; k < 3; ++k) diagonal_[i][k][k] = masses_[i][k];
  }
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Penalty& penalty = penalties_[i];
    if (penalty.state != State::active) continue;
    const Row& row = system_.rows[i];
    const Vector3 on_a = wrench_on_a(row);
    const Vector3 on_b = wrench_on_b(row);
    if (row.a < system_.free_count) add_square(diagonal_[row.a], penalty.stiffness, on_a);
    if (row.b < system_.free_count) add_square(diagonal_[row.b], penalty.stiffness, on_b);
    if (std::max(row.a, row.b) < system_.free_count)
      add_outer_product(off_diagonal_[penalty.block], penalty.stiffness, on_a, on_b);
  }
  cholesky_.factor(diagonal_, off_diagonal_);
}

// The step to the velocities at which momentum balances, if every row stays in its state.
void ActiveSetSolver::find_newton_step() {
  gradient_.resize(system_.twists.size());
  for (std::size_t i = 0; i < gradient_.size(); ++i)
    gradient_[i] =
        i < system_.free_count ? momentum_of(masses_[i], unforced_[i] - system_.twists[i]) : Vector3{};
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    const State state = penalties_[i].state;
    const double impulse = state == State::active     ? penalties_[i].trial
                           : state == State::at_least ? row.least
                                                      : row.most;
    if (impulse == 0) continue;
    add_multiple(gradient_[row.a], impulse, wrench_on_a(row));
    add_multiple(gradient_[row.b], impulse, wrench_on_b(row));
  }
  cholesky_.solve(std::span(gradient_).first(system_.free_count));
  step_.assign(gradient_.size(), {});
  for (std::size_t i = 0; i < system_.free_count; ++i)
    step_[i] = {{gradient_[i][0], gradient_[i][1]}, gradient_[i][2]};
}

// Along the step, the derivative of the penalty is increasing and piecewise linear, with a kink wherever an
// impulse reaches a bound. A binary search over the kinks finds the piece that holds its zero.
double ActiveSetSolver::line_search() {
  double start = 0;
  double growth = 0;
  for (std::size_t i = 0; i < system_.free_count; ++i) {
    const Vector3 momentum = momentum_of(masses_[i], step_[i]);
    start += power_of(momentum, system_.twists[i] - unforced_[i]);
    growth += power_of(momentum, step_[i]);
  }
  kinks_.assign(1, 0);
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const Row& row = system_.rows[i];
    Penalty& penalty = penalties_[i];
    penalty.slope = row.rate(step_);
    for (const double bound : {row.least, row.most}) {
      const double length = (penalty.trial - bound) / (penalty.stiffness * penalty.slope);
      if (length > 0 && length < 1 && row.least < row.most) kinks_.push_back(length);
    }
  }
  if (kinks_.size() == 1) return 1;
  const auto derivative = [&](double length) {
    double sum = start + length * growth;
    for (std::size_t i = 0; i < penalties_.size(); ++i) {
      const Penalty& penalty = penalties_[i];
      sum -= penalty.slope * std::clamp(penalty.trial - length * penalty.stiffness * penalty.slope,
                                        system_.rows[i].least, system_.rows[i].most);
    }
    cost_ += 0.25;
    return sum;
  };
  kinks_.push_back(1);
  std::ranges::sort(kinks_);
  const auto after =
      std::ranges::partition_point(kinks_, [&](double length) { return derivative(length) < 0; });
  if (after == kinks_.end() || after == kinks_.begin()) return after == kinks_.end() ? 1 : 0;
  const double low = derivative(after[-1]);
  return after[-1] + (*after - after[-1]) * low / (low - derivative(*after));
}

double ActiveSetSolver::residual() const {
  double worst = 0;
  for (std::size_t i = 0; i < penalties_.size(); ++i) {
    const double speed = system_.rows[i].residual(system_.twists, responses_[i]);
    if (!(speed <= worst * penalties_[i].target)) worst = speed / penalties_[i].target;
  }
  return worst;
}

}  // namespace osculate::solver::detail::planar
