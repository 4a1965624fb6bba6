#include "dynamics/solver/rows.hpp"

#include "dynamics/solver/problem.hpp"

#include <algorithm>
#include <numeric>

namespace osculate::solver::detail {
namespace {

/// Entries of J M⁻¹ Jᵀ. One free body with 10,000 rows on it has this many.
constexpr std::size_t most_entries = 100'000'000;

/// The unit vectors across a unit vector: one in the plane, and two in space.
std::vector<Vec3> across(Vec3 v, int dimension) {
  if (dimension == 2) return {{-v.y, v.x, 0}};
  const Vec3 first = unit(cross(std::abs(v.x) < 0.6 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, v));
  return {first, cross(v, first)};
}

constexpr std::array<Vec3, 3> world_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The axes about which a joint does not turn.
std::vector<Vec3> locked_turns(Joint::Kind kind, Vec3 axis, int dimension) {
  if (kind == Joint::Kind::prismatic || kind == Joint::Kind::weld)
    return {world_axes.begin() + (dimension == 2 ? 2 : 0), world_axes.end()};
  return kind == Joint::Kind::revolute && dimension == 3 ? across(axis, 3) : std::vector<Vec3>();
}

Axis blend(const Axis& axis, double k, const Axis& other) {
  return {axis.linear + k * other.linear, axis.turn_a + k * other.turn_a, axis.turn_b + k * other.turn_b};
}

/// A place on a body at which a row acts, and how fast that place moves in the world. It need not move with
/// the body.
struct Site {
  Vec3 point;
  Vec3 pace;
};

class Builder {
 public:
  Builder(const System& system, const Choice& choice) : system_(system), choice_(choice) {}

  Rows build() && {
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

  /// Along a direction that changes at `turning`.
  [[nodiscard]] Row along(Vec3 way, Vec3 turning, const Site& on_a, const Site& on_b, double error) const {
    Row row = base_;
    row.push = row.axis = {way, cross(on_a.point - a().position, way), cross(on_b.point - b().position, way)};
    row.product = dot(way, cross(b().angular_velocity, on_b.pace - b().velocity) -
                               cross(a().angular_velocity, on_a.pace - a().velocity)) +
                  dot(turning, velocity_at(b(), on_b.point) - velocity_at(a(), on_a.point));
    row.error = error;
    return row;
  }

  /// About a direction that turns with `a`.
  [[nodiscard]] Row about(Vec3 way, double error) const {
    Row row = base_;
    row.push = row.axis = {{}, way, way};
    row.product = dot(cross(a().angular_velocity, way), b().angular_velocity - a().angular_velocity);
    row.error = error;
    return row;
  }

  [[nodiscard]] bool is_wanted(const Row& row) const {
    return row.error <= choice_.widest_gap &&
           row.rate(velocities_of(a()), velocities_of(b())) <= choice_.rest_speed;
  }

  /// How the normal turns, and how the touching point moves. Each surface is a sphere about a centre that
  /// moves with its body. Two corners have no such normal, so `a` then counts as flat.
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
    const auto [turning, pace] = rolling_of(contact, n);
    const Site site{contact.point, pace};
    Row normal = along(n, turning, site, site, contact.gap);
    normal.compliance = contact.compliance;
    normal.restitution = contact.restitution;
    if (!is_wanted(normal) || (is_fixed(a()) && is_fixed(b()))) return;
    const Vec3 slip = cross(cross(n, velocity_at(b(), site.point) - velocity_at(a(), site.point)), n);
    const bool slides = length(slip) > choice_.rest_speed;
    if (slides)
      normal.push = blend(normal.axis, -contact.friction, along(unit(slip), {}, site, site, 0).axis);
    if (slides || contact.friction == 0) return unilateral_.push_back(normal);
    rows_.all.push_back(normal);
    for (const Vec3 tangent : across(n, system_.dimension))
      rows_.all.push_back(along(tangent, {}, site, site, 0));
    rows_.mu.push_back(contact.friction);
  }

  void add_joint(const Joint& joint, std::uint32_t index) {
    using Kind = Joint::Kind;
    base_ = {.a = joint.a, .b = joint.b, .compliance = joint.compliance, .of_joint = true, .source = index};
    if (is_fixed(a()) && is_fixed(b())) return;

    const Vec3 axis = unit(joint.axis);
    const Vec3 off = joint.anchor_b - joint.anchor_a;
    const Site on_a{joint.anchor_a, velocity_at(a(), joint.anchor_a)};
    const Site on_b{joint.anchor_b, velocity_at(b(), joint.anchor_b)};
    const auto sliding = [&](Vec3 way, double error) {
      return along(way, cross(a().angular_velocity, way), on_b, on_b, error);
    };

    if (joint.kind == Kind::prismatic) {
      for (const Vec3 way : across(axis, system_.dimension))
        bilateral_.push_back(sliding(way, dot(way, off)));
    } else {
      for (const Vec3 way : std::span(world_axes).first(system_.dimension))
        bilateral_.push_back(along(way, {}, on_a, on_b, dot(way, off)));
    }
    for (const Vec3 way : locked_turns(joint.kind, axis, system_.dimension))
      bilateral_.push_back(about(way, dot(way, joint.misalignment)));
    if (joint.kind == Kind::revolute)
      add_limits(joint, axis, [&](Vec3 way, double gap) { return about(way, gap); });
    if (joint.kind == Kind::prismatic) add_limits(joint, axis, sliding);
  }

  template <class MakeRow>
  void add_limits(const Joint& joint, Vec3 axis, MakeRow make_row) {
    for (const auto& [way, gap] : {std::pair(axis, joint.coordinate - joint.lower),
                                   std::pair(-axis, joint.upper - joint.coordinate)}) {
      const Row limit = make_row(way, gap);
      if (gap <= limits::magnitude && is_wanted(limit)) unilateral_.push_back(limit);
    }
  }

  const System& system_;
  const Choice& choice_;
  Row base_;  ///< What the rows of the contact or joint in hand share.
  Rows rows_;
  std::vector<Row> unilateral_;
  std::vector<Row> bilateral_;
};

/// What an axis of a row does to one of its bodies.
Screw share_of(const Row& row, const Axis& axis, std::uint32_t body) {
  return body == row.b ? Screw{axis.linear, axis.turn_b} : Screw{-axis.linear, -axis.turn_a};
}

}  // namespace

Rows rows_of(const System& system, const Choice& choice) { return Builder(system, choice).build(); }

Problem problem_of(const System& system, const Rows& rows) {
  // The rows on each free body, side by side.
  std::vector<std::size_t> starts(system.bodies.size() + 1);
  for (const Row& row : rows.all) {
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
      const Screw response = response_of(system.bodies[body], share_of(rows.all[j], rows.all[j].push, body));
      for (const std::uint32_t i : own) {
        const Screw share = share_of(rows.all[i], rows.all[i].axis, body);
        problem.W.push_back(
            {i, j, dot(share.linear, response.linear) + dot(share.angular, response.angular)});
      }
    }
  }
  return problem;
}

std::vector<double> guess_of(const System& system, const Rows& rows) {
  std::vector<double> guess(rows.all.size());
  std::ranges::transform(rows.all, guess.begin(), [&](const Row& row) {
    if (!row.of_joint) return dot(row.axis.linear, system.contacts[row.source].reaction);
    const Joint& joint = system.joints[row.source];
    return row.axis.linear == Vec3{} ? dot(row.axis.turn_b, joint.moment)
                                     : dot(row.axis.linear, joint.reaction);
  });
  for (double& value : std::span(guess).last(rows.unilateral + rows.bilateral).first(rows.unilateral))
    value = std::max(value, 0.0);
  return guess;
}

std::vector<Screw> write_reactions(const Rows& rows, std::span<const double> r, System& system) {
  for (ContactPoint& contact : system.contacts) contact.reaction = {};
  for (Joint& joint : system.joints) joint.reaction = joint.moment = {};
  std::vector<Screw> loads(system.bodies.size());
  for (std::size_t i = 0; i < r.size(); ++i) {
    const Row& row = rows.all[i];
    const bool turns = row.axis.linear == Vec3{};
    Vec3& reaction = !row.of_joint ? system.contacts[row.source].reaction
                     : turns       ? system.joints[row.source].moment
                                   : system.joints[row.source].reaction;
    reaction = reaction + r[i] * (turns ? row.push.turn_b : row.push.linear);
    for (const std::uint32_t body : {row.a, row.b}) {
      const Screw share = share_of(row, row.push, body);
      loads[body] = {loads[body].linear + r[i] * share.linear, loads[body].angular + r[i] * share.angular};
    }
  }
  return loads;
}

Solution solve_rows(Problem problem, const Options& options, std::span<const double> guess, bool shortest) {
  check(options);
  // A power of two, so that nothing is rounded.
  double largest = 0;
  for (const Entry& entry : problem.W) largest = std::max(largest, std::abs(entry.value));
  const double unit = largest > 0 && std::isfinite(largest) ? std::ldexp(1.0, -std::ilogb(largest)) : 1;
  for (Entry& entry : problem.W) entry.value *= unit;
  std::vector<double> start(guess.begin(), guess.end());
  for (double& r : start) r = std::abs(r / unit) <= limits::magnitude ? r / unit : 0;
  check(problem, start);

  const double stricter = driving_share(problem);
  Options aim = options;
  // The problem is then piecewise linear, and Newton's method ends on the right piece.
  if (problem.mu.empty() && options.method == Method::automatic)
    aim.tolerance = std::min(options.tolerance, 1e-14);
  aim.tolerance *= stricter;
  Solution solution = solve_valid(problem, aim, start);
  // Under a great weight, the rounding of the impulses is the least that the residual can be.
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
  if (shortest && problem.q.size() > 1) solution = least_norm(problem, solution, aim);
  for (double& r : solution.r) r *= unit;
  solution.residual /= stricter;
  return solution;
}

}  // namespace osculate::solver::detail
