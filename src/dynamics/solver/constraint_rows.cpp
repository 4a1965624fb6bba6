#include "dynamics/solver/constraint_rows.hpp"

#include "dynamics/solver/problem.hpp"

#include <algorithm>
#include <numeric>

namespace osculate::solver::detail {
namespace {

/// The limit on the entries of the Delassus operator. One free body with 10,000 rows on it gives this many.
constexpr std::size_t most_entries = 100'000'000;

/// Unit vectors that are orthogonal to the unit vector v and to each other: one in the plane, and two in
/// space.
std::vector<Vec3> tangent_basis(Vec3 v, int dimension) {
  if (dimension == 2) return {{-v.y, v.x, 0}};
  const Vec3 first = unit(cross(std::abs(v.x) < 0.6 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, v));
  return {first, cross(v, first)};
}

constexpr std::array<Vec3, 3> world_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The axes about which a joint does not turn.
std::vector<Vec3> locked_rotation_axes(Joint::Kind kind, Vec3 axis, int dimension) {
  if (kind == Joint::Kind::prismatic || kind == Joint::Kind::weld)
    return {world_axes.begin() + (dimension == 2 ? 2 : 0), world_axes.end()};
  return kind == Joint::Kind::revolute && dimension == 3 ? tangent_basis(axis, 3) : std::vector<Vec3>();
}

JacobianRow add_scaled(const JacobianRow& axis, double k, const JacobianRow& other) {
  return {axis.linear + k * other.linear, axis.angular_a + k * other.angular_a,
          axis.angular_b + k * other.angular_b};
}

/// The point at which a row acts on a body, and its velocity in the world. The point need not move with the
/// body: a rolling contact's does not.
struct Anchor {
  Vec3 point;
  Vec3 velocity;
};

class RowBuilder {
 public:
  RowBuilder(const System& system, const RowFilter& filter) : system_(system), filter_(filter) {}

  ConstraintRows build() && {
    for (std::uint32_t i = 0; i < system_.contacts.size(); ++i) add_contact(system_.contacts[i], i);
    for (std::uint32_t i = 0; i < system_.joints.size(); ++i) add_joint(system_.joints[i], i);
    rows_.unilateral = unilateral_.size();
    rows_.bilateral = bilateral_.size();
    rows_.all.insert(rows_.all.end(), unilateral_.begin(), unilateral_.end());
    rows_.all.insert(rows_.all.end(), bilateral_.begin(), bilateral_.end());
    return std::move(rows_);
  }

 private:
  [[nodiscard]] const RigidBody& a() const { return system_.bodies[base_.a]; }
  [[nodiscard]] const RigidBody& b() const { return system_.bodies[base_.b]; }

  /// A row for the relative velocity along a direction, whose derivative in time is `turning`.
  [[nodiscard]] ConstraintRow linear_row(Vec3 direction, Vec3 turning, const Anchor& on_a, const Anchor& on_b,
                                         double error) const {
    ConstraintRow row = base_;
    row.force_direction = row.jacobian = {direction, cross(on_a.point - a().position, direction),
                                          cross(on_b.point - b().position, direction)};
    row.bias = dot(direction, cross(b().angular_velocity, on_b.velocity - b().velocity) -
                                  cross(a().angular_velocity, on_a.velocity - a().velocity)) +
               dot(turning, velocity_at(b(), on_b.point) - velocity_at(a(), on_a.point));
    row.error = error;
    return row;
  }

  /// A row for the relative angular velocity about a direction that turns with body `a`.
  [[nodiscard]] ConstraintRow angular_row(Vec3 direction, double error) const {
    ConstraintRow row = base_;
    row.force_direction = row.jacobian = {{}, direction, direction};
    row.bias = dot(cross(a().angular_velocity, direction), b().angular_velocity - a().angular_velocity);
    row.error = error;
    return row;
  }

  [[nodiscard]] bool is_wanted(const ConstraintRow& row) const {
    return row.error <= filter_.widest_gap &&
           row.rate(velocities_of(a()), velocities_of(b())) <= filter_.rest_speed;
  }

  /// The derivative of the normal in time, and the velocity of the contact point. Each surface is taken as a
  /// sphere whose centre moves with its body. Two sharp corners do not define a normal, so `a` then counts as
  /// flat.
  [[nodiscard]] std::pair<Vec3, Vec3> rolling_of(const ContactPoint& contact, Vec3 n) const {
    const bool flat_a = std::isinf(contact.radius_a) || contact.radius_a + contact.radius_b == 0;
    const double radius_b = flat_a && std::isinf(contact.radius_b) ? 0 : contact.radius_b;
    const Vec3 centre_a = flat_a ? Vec3{} : velocity_at(a(), contact.point - contact.radius_a * n);
    if (std::isinf(radius_b)) {
      const Vec3 turning = cross(b().angular_velocity, n);
      return {turning, centre_a + contact.radius_a * turning};
    }
    const Vec3 centre_b = velocity_at(b(), contact.point + radius_b * n);
    const Vec3 turning = flat_a
                             ? cross(a().angular_velocity, n)
                             : cross(cross(n, centre_b - centre_a), n) * (1 / (contact.radius_a + radius_b));
    return {turning, centre_b - radius_b * turning};
  }

  void add_contact(const ContactPoint& contact, std::uint32_t index) {
    base_ = {.a = contact.a, .b = contact.b, .source = index};
    const Vec3 n = unit(contact.normal);
    const auto [turning, velocity] = rolling_of(contact, n);
    const Anchor anchor{contact.point, velocity};
    ConstraintRow normal = linear_row(n, turning, anchor, anchor, contact.gap);
    normal.compliance = contact.compliance;
    normal.restitution = contact.restitution;
    if (!is_wanted(normal) || (is_fixed(a()) && is_fixed(b()))) return;
    const Vec3 slip = cross(cross(n, velocity_at(b(), anchor.point) - velocity_at(a(), anchor.point)), n);
    const bool slides = length(slip) > filter_.rest_speed;
    if (slides)
      normal.force_direction = add_scaled(normal.jacobian, -contact.friction,
                                          linear_row(unit(slip), {}, anchor, anchor, 0).jacobian);
    if (slides || contact.friction == 0) return unilateral_.push_back(normal);
    rows_.all.push_back(normal);
    for (const Vec3 tangent : tangent_basis(n, system_.dimension))
      rows_.all.push_back(linear_row(tangent, {}, anchor, anchor, 0));
    rows_.mu.push_back(contact.friction);
  }

  void add_joint(const Joint& joint, std::uint32_t index) {
    using Kind = Joint::Kind;
    base_ = {.a = joint.a, .b = joint.b, .compliance = joint.compliance, .of_joint = true, .source = index};
    if (is_fixed(a()) && is_fixed(b())) return;

    const Vec3 axis = unit(joint.axis);
    const Vec3 off = joint.anchor_b - joint.anchor_a;
    const Anchor on_a{joint.anchor_a, velocity_at(a(), joint.anchor_a)};
    const Anchor on_b{joint.anchor_b, velocity_at(b(), joint.anchor_b)};
    const auto sliding = [&](Vec3 direction, double error) {
      return linear_row(direction, cross(a().angular_velocity, direction), on_b, on_b, error);
    };

    if (joint.kind == Kind::prismatic) {
      for (const Vec3 direction : tangent_basis(axis, system_.dimension))
        bilateral_.push_back(sliding(direction, dot(direction, off)));
    } else {
      for (const Vec3 direction : std::span(world_axes).first(system_.dimension))
        bilateral_.push_back(linear_row(direction, {}, on_a, on_b, dot(direction, off)));
    }
    for (const Vec3 direction : locked_rotation_axes(joint.kind, axis, system_.dimension))
      bilateral_.push_back(angular_row(direction, dot(direction, joint.misalignment)));
    if (joint.kind == Kind::revolute)
      add_limits(joint, axis, [&](Vec3 direction, double gap) { return angular_row(direction, gap); });
    if (joint.kind == Kind::prismatic) add_limits(joint, axis, sliding);
  }

  template <class MakeRow>
  void add_limits(const Joint& joint, Vec3 axis, MakeRow make_row) {
    for (const auto& [direction, gap] : {std::pair(axis, joint.coordinate - joint.lower),
                                         std::pair(-axis, joint.upper - joint.coordinate)}) {
      const ConstraintRow limit = make_row(direction, gap);
      if (gap <= limits::magnitude && is_wanted(limit)) unilateral_.push_back(limit);
    }
  }

  const System& system_;
  const RowFilter& filter_;
  ConstraintRow base_;  ///< The fields that all rows of the current contact or joint share.
  ConstraintRows rows_;
  std::vector<ConstraintRow> unilateral_;
  std::vector<ConstraintRow> bilateral_;
};

/// The force and torque that a unit value along `axis` puts on one of the row's two bodies.
Screw wrench_on(const ConstraintRow& row, const JacobianRow& axis, std::uint32_t body) {
  return body == row.b ? Screw{axis.linear, axis.angular_b} : Screw{-axis.linear, -axis.angular_a};
}

}  // namespace

ConstraintRows build_rows(const System& system, const RowFilter& filter) {
  return RowBuilder(system, filter).build();
}

Problem assemble_problem(const System& system, const ConstraintRows& rows) {
  // A counting sort lists the rows that act on each free body. Two rows are coupled only through such a body.
  std::vector<std::size_t> starts(system.bodies.size() + 1);
  for (const ConstraintRow& row : rows.all) {
    for (const std::uint32_t body : {row.a, row.b}) starts[body] += is_fixed(system.bodies[body]) ? 0 : 1;
  }
  const std::size_t entries =
      std::inner_product(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
  if (entries > most_entries)
    throw Error("too many contacts act on one free body: the matrix would have over 100,000,000 entries");
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> on_body(starts.back());
  for (auto i = static_cast<std::uint32_t>(rows.all.size()); i-- > 0;) {
    for (const std::uint32_t body : {rows.all[i].a, rows.all[i].b}) {
      if (!is_fixed(system.bodies[body])) on_body[--starts[body]] = i;
    }
  }

  Problem problem{system.dimension, {}, std::vector<double>(rows.all.size()), rows.mu, rows.unilateral,
                  rows.bilateral};
  problem.W.reserve(entries);
  for (std::uint32_t body = 0; body < system.bodies.size(); ++body) {
    const std::span own(on_body.data() + starts[body], starts[body + 1] - starts[body]);
    for (const std::uint32_t j : own) {
      const Screw response =
          response_of(system.bodies[body], wrench_on(rows.all[j], rows.all[j].force_direction, body));
      for (const std::uint32_t i : own) {
        const Screw wrench = wrench_on(rows.all[i], rows.all[i].jacobian, body);
        problem.W.push_back(
            {i, j, dot(wrench.linear, response.linear) + dot(wrench.angular, response.angular)});
      }
    }
  }
  return problem;
}

std::vector<double> warm_start_of(const System& system, const ConstraintRows& rows) {
  std::vector<double> guess(rows.all.size());
  std::ranges::transform(rows.all, guess.begin(), [&](const ConstraintRow& row) {
    if (!row.of_joint) return dot(row.jacobian.linear, system.contacts[row.source].reaction);
    const Joint& joint = system.joints[row.source];
    return row.jacobian.linear == Vec3{} ? dot(row.jacobian.angular_b, joint.moment)
                                         : dot(row.jacobian.linear, joint.reaction);
  });
  for (double& value : std::span(guess).last(rows.unilateral + rows.bilateral).first(rows.unilateral))
    value = std::max(value, 0.0);
  return guess;
}

std::vector<Screw> write_reactions(const ConstraintRows& rows, std::span<const double> r, System& system) {
  for (ContactPoint& contact : system.contacts) contact.reaction = {};
  for (Joint& joint : system.joints) joint.reaction = joint.moment = {};
  std::vector<Screw> loads(system.bodies.size());
  for (std::size_t i = 0; i < r.size(); ++i) {
    const ConstraintRow& row = rows.all[i];
    const bool turns = row.jacobian.linear == Vec3{};
    Vec3& reaction = !row.of_joint ? system.contacts[row.source].reaction
                     : turns       ? system.joints[row.source].moment
                                   : system.joints[row.source].reaction;
    reaction = reaction + r[i] * (turns ? row.force_direction.angular_b : row.force_direction.linear);
    for (const std::uint32_t body : {row.a, row.b}) {
      const Screw wrench = wrench_on(row, row.force_direction, body);
      loads[body] = {loads[body].linear + r[i] * wrench.linear, loads[body].angular + r[i] * wrench.angular};
    }
  }
  return loads;
}

Solution solve_rows(Problem problem, const Options& options, std::span<const double> guess,
                    bool wants_least_norm) {
  check(options);
  // Scale W so that its largest entry is about 1. The factor is a power of two, so nothing is rounded.
  double largest = 0;
  for (const Entry& entry : problem.W) largest = std::max(largest, std::abs(entry.value));
  const double unit = largest > 0 && std::isfinite(largest) ? std::ldexp(1.0, -std::ilogb(largest)) : 1;
  for (Entry& entry : problem.W) entry.value *= unit;
  std::vector<double> start(guess.begin(), guess.end());
  for (double& r : start) r = std::abs(r / unit) <= limits::magnitude ? r / unit : 0;
  check(problem, start);

  const double stricter = active_fraction(problem);
  Options aim = options;
  // Without friction the problem is piecewise linear. Newton's method is exact once it finds the right piece,
  // so a tight tolerance costs little.
  if (problem.mu.empty() && options.method == Method::automatic)
    aim.tolerance = std::min(options.tolerance, 1e-14);
  aim.tolerance *= stricter;
  Solution solution = solve_unchecked(problem, aim, start);
  // Under a great weight, the residual cannot fall below the rounding error of the impulses.
  const double rounding =
      solution.stop == Stop::stalled
          ? std::min(1e-14 *
                         std::sqrt(std::inner_product(solution.r.begin(), solution.r.end(),
                                                      solution.r.begin(), 0.0)) /
                         residual_unit(problem),
                     1e4 * options.tolerance * stricter)
          : 0;
  if (solution.residual <= std::max(options.tolerance * stricter, rounding)) solution.stop = Stop::converged;
  aim.tolerance = std::max(aim.tolerance, solution.residual);
  if (wants_least_norm && problem.q.size() > 1) solution = least_norm(problem, solution, aim);
  for (double& r : solution.r) r *= unit;
  solution.residual /= stricter;
  return solution;
}

}  // namespace osculate::solver::detail
