#include "dynamics/solver/rebound.hpp"

#include "core/environment.hpp"
#include "dynamics/solver/problem.hpp"
#include "dynamics/solver/system.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace osculate::solver {
namespace detail {
namespace {

SpatialVector spatial_vector(Vec3 linear, Vec3 angular) {
  return {{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

/// The contacts with the lesser body first, sorted so that the result does not depend on the order of the
/// input.
std::vector<ContactPoint> in_canonical_order(std::span<const ContactPoint> given) {
  std::vector<ContactPoint> contacts(given.begin(), given.end());
  for (ContactPoint& contact : contacts) {
    contact.normal = (contact.a < contact.b ? 1 : -1) * unit(contact.normal);
    if (contact.b < contact.a) std::swap(contact.a, contact.b);
  }
  std::ranges::sort(contacts, {}, [](const ContactPoint& c) {
    return std::tie(c.a, c.b, c.point.x, c.point.y, c.point.z, c.normal.x, c.normal.y, c.normal.z,
                    c.restitution);
  });
  return contacts;
}

/// The separating speed that Newton's law of restitution asks for.
double target_of(const ContactPoint& contact, std::span<const RigidBody> before, double threshold) {
  const double closing = dot(contact.normal, velocity_at(before[contact.a], contact.point) -
                                                 velocity_at(before[contact.b], contact.point));
  return closing > threshold ? contact.restitution * closing : 0;
}

Bounce bounce_of(const ContactPoint& contact, std::span<const RigidBody> bodies, double target_speed) {
  Bounce bounce{};
  double stiffness = 0;
  for (const int side : {0, 1}) {
    const RigidBody& body = bodies[side == 0 ? contact.a : contact.b];
    const Vec3 push = side == 0 ? -contact.normal : contact.normal;
    const Vec3 turn = cross(contact.point - body.position, push);
    bounce.jacobian[side] = spatial_vector(push, turn);
    bounce.response[side] = spatial_vector(body.inverse_mass * push, times(body.inverse_inertia, turn));
    stiffness += body.inverse_mass + dot(turn, times(body.inverse_inertia, turn));
  }
  bounce.effective_mass = stiffness > 0 ? 1 / stiffness : 0;
  bounce.target_speed = target_speed;
  return bounce;
}

}  // namespace

ReboundPlan::ReboundPlan(std::span<const RigidBody> bodies, std::span<const RigidBody> before,
                         std::span<const ContactPoint> contacts, const ReboundOptions& options) {
  if (options.outer_iterations < 0) throw Error("the number of outer iterations is negative");
  if (options.outer_iterations == 0 ||
      std::ranges::all_of(contacts, [](const ContactPoint& c) { return c.restitution == 0; }))
    return;
  check_non_negative(options.threshold, "the threshold");
  if (before.size() != bodies.size()) throw Error("there must be as many bodies before as after");
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    check(contacts[i], i, bodies.size());
    touched.insert(touched.end(), {contacts[i].a, contacts[i].b});
  }
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  for (const std::uint32_t i : touched) {
    check(bodies[i], i);
    check(before[i], i);
    velocities.push_back(spatial_vector(bodies[i].velocity, bodies[i].angular_velocity));
  }

  const auto number = [&](std::uint32_t body) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(touched, body) - touched.begin());
  };
  for (const ContactPoint& contact : in_canonical_order(contacts)) {
    const Manifold next{{number(contact.a), number(contact.b)},
                        {!is_fixed(bodies[contact.a]), !is_fixed(bodies[contact.b])},
                        static_cast<std::uint32_t>(bounces.size()),
                        0};
    // A pair with more contacts than a manifold holds gets several.
    if (manifolds.empty() || !std::ranges::equal(manifolds.back().body, next.body) ||
        manifolds.back().count == Manifold::most_contacts)
      manifolds.push_back(next);
    ++manifolds.back().count;
    bounces.push_back(bounce_of(contact, bodies, target_of(contact, before, options.threshold)));
  }
  if (std::ranges::none_of(bounces, [](const Bounce& bounce) { return bounce.target_speed > 0; }))
    manifolds.clear();
  colour();
}

// Graph colouring. Each manifold takes the first colour after those of all earlier manifolds that move one of
// its bodies. So solving colour by colour gives the same result as solving the manifolds in order.
void ReboundPlan::colour() {
  std::vector<std::uint32_t> next(touched.size());
  std::vector<std::uint32_t> colours;
  for (const Manifold& manifold : manifolds) {
    const std::uint32_t own = colours.emplace_back(std::max(next[manifold.body[0]], next[manifold.body[1]]));
    for (const int side : {0, 1}) next[manifold.body[side]] = manifold.moves[side] ? own + 1 : 0;
    if (own == colour_ends.size()) colour_ends.push_back(0);
    ++colour_ends[own];
  }
  std::exclusive_scan(colour_ends.begin(), colour_ends.end(), colour_ends.begin(), 0U);
  std::vector<Manifold> sorted(manifolds.size());
  for (std::size_t i = 0; i < manifolds.size(); ++i) sorted[colour_ends[colours[i]]++] = manifolds[i];
  manifolds = std::move(sorted);
}

void ReboundPlan::write_to(std::span<RigidBody> bodies) const {
  for (std::size_t i = 0; i < touched.size(); ++i) {
    const SpatialVector& v = velocities[i];
    bodies[touched[i]].velocity = {v.at[0], v.at[1], v.at[2]};
    bodies[touched[i]].angular_velocity = {v.at[3], v.at[4], v.at[5]};
  }
}

}  // namespace detail

void rebound(std::span<RigidBody> bodies, std::span<const RigidBody> before,
             std::span<const ContactPoint> contacts, const ReboundOptions& options) {
  const osculate::detail::DefaultEnvironment environment;
  detail::ReboundPlan plan(bodies, before, contacts, options);
  if (plan.manifolds.empty()) return;
  for (int pass = 0; pass < options.outer_iterations; ++pass) {
    for (const detail::Manifold& manifold : plan.manifolds)
      solve_manifold(manifold, plan.bounces.data(), plan.velocities.data());
  }
  plan.write_to(bodies);
}

}  // namespace osculate::solver
