#include "dynamics/solver/system.hpp"

#include "dynamics/solver/problem.hpp"

#include <string>

namespace osculate::solver::detail {
namespace {

void check_vectors(std::initializer_list<Vec3> vectors, std::string_view what, std::size_t index) {
  for (const Vec3 v : vectors) {
    for (const double x : {v.x, v.y, v.z}) check_number(x, what, index);
  }
}

void require(bool condition, std::string_view what, std::size_t index, std::string_view cause) {
  if (!condition)
    throw Error(std::string(what).append("[").append(std::to_string(index)).append("] ").append(cause));
}

void check_pair(std::uint32_t a, std::uint32_t b, std::size_t bodies, std::string_view what,
                std::size_t index) {
  require(a < bodies && b < bodies, what, index, "names a body that does not exist");
  require(a != b, what, index, "needs two different bodies");
}

void check(const Joint& joint, std::size_t index, std::size_t bodies) {
  check_pair(joint.a, joint.b, bodies, "joints", index);
  check_vectors({joint.anchor_a,
                 joint.anchor_b,
                 joint.axis,
                 joint.misalignment,
                 joint.reaction,
                 joint.moment,
                 {joint.coordinate}},
                "a number of joints", index);
  check_non_negative(joint.compliance, "the compliance of joints", index);
  require(joint.kind <= Joint::Kind::weld, "joints", index, "is of no known kind");
  require(joint.axis != Vec3{}, "joints", index, "has an axis of no length");
  require(joint.lower <= joint.upper && joint.lower <= limits::magnitude && joint.upper >= -limits::magnitude,
          "joints", index, "has limits that allow nothing");
}

template <class... Vectors>
void flatten(Vectors&... vectors) {
  ((vectors.z = 0), ...);
}
template <class... Vectors>
void keep_z(Vectors&... vectors) {
  ((vectors = {0, 0, vectors.z}), ...);
}

void flatten_system(System& system) {
  for (RigidBody& body : system.bodies) {
    flatten(body.position, body.velocity, body.force);
    keep_z(body.angular_velocity, body.torque, body.inverse_inertia[2]);
    body.inverse_inertia[0] = body.inverse_inertia[1] = {};
  }
  for (ContactPoint& contact : system.contacts) flatten(contact.point, contact.normal, contact.reaction);
  for (Joint& joint : system.joints) {
    flatten(joint.anchor_a, joint.anchor_b, joint.axis, joint.reaction);
    keep_z(joint.misalignment, joint.moment);
    if (joint.kind != Joint::Kind::prismatic) joint.axis = {0, 0, 1};
  }
}

}  // namespace

void check(const RigidBody& body, std::size_t index) {
  const auto& [x, y, z] = body.inverse_inertia;
  check_vectors({x, y, z, body.position, body.velocity, body.angular_velocity, body.force, body.torque},
                "a number of bodies", index);
  check_non_negative(body.inverse_mass, "the inverse mass of bodies", index);
  require(x.x >= 0 && y.y >= 0 && z.z >= 0, "bodies", index, "has a negative inertia");
  require(std::abs(x.y - y.x) + std::abs(x.z - z.x) + std::abs(y.z - z.y) <= 1e-5 * (x.x + y.y + z.z),
          "bodies", index, "has an inertia that is not symmetric");
}

void check(const ContactPoint& contact, std::size_t index, std::size_t bodies) {
  check_pair(contact.a, contact.b, bodies, "contacts", index);
  check_vectors({contact.point, contact.normal, contact.reaction, {contact.gap}}, "a number of contacts",
                index);
  check_non_negative(contact.friction, "the friction of contacts", index);
  check_non_negative(contact.compliance, "the compliance of contacts", index);
  require(contact.restitution >= 0 && contact.restitution <= 1, "contacts", index,
          "needs a restitution from 0 to 1");
  require(contact.normal != Vec3{}, "contacts", index, "has a normal of no length");
  require(contact.radius_a >= 0 && contact.radius_b >= 0, "contacts", index,
          "needs radii that are not negative");
}

System checked(const System& system) {
  check_dimension(system.dimension);
  System copy = system;
  if (copy.dimension == 2) flatten_system(copy);
  for (std::size_t i = 0; i < copy.bodies.size(); ++i) check(copy.bodies[i], i);
  for (std::size_t i = 0; i < copy.contacts.size(); ++i) check(copy.contacts[i], i, copy.bodies.size());
  for (std::size_t i = 0; i < copy.joints.size(); ++i) check(copy.joints[i], i, copy.bodies.size());
  return copy;
}

}  // namespace osculate::solver::detail
