#include "scene/slide/slopes.hpp"

namespace osculate::detail::scene {
namespace {

/// A body that would be squeezed out faster than this times the speed of what squeezes it is crushed instead.
constexpr double most_leverage = 32;

Constraint constraint_of(const SurfaceContact& contact) {
  return {contact.normal, dot(contact.normal, contact.velocity)};
}

template <class Wanted>
Constraints constraints_of(const SurfaceContacts& contacts, Wanted is_wanted) {
  Constraints constraints;
  for (const SurfaceContact& contact : contacts) {
    if (is_wanted(contact)) constraints.push_back(constraint_of(contact));
  }
  return constraints;
}

bool every_contact(const SurfaceContact& /*contact*/) { return true; }

}  // namespace

// A slope that is built to the limit is a floor, although its normal is rounded.
Slopes::Slopes(const Vec3& up, double max_slope) {
  if (up == Vec3{}) return;
  up_ = unit(up);
  least_rise_ = std::cos(max_slope) - 0x1p-30;
}

SurfaceKind Slopes::kind_of(const Vec3& normal) const {
  const double rise = dot(normal, up_);
  return rise >= least_rise_    ? SurfaceKind::floor
         : -rise >= least_rise_ ? SurfaceKind::ceiling
                                : SurfaceKind::wall;
}

// On the floor's plane, the level part of a velocity fixes the rest. So each other plane becomes an upright
// wall along the line where it meets the floor.
std::optional<Vec3> Slopes::along_floor(const Vec3& velocity, const Constraint& floor,
                                        const Constraints& others, double tolerance) const {
  const double rise = dot(floor.normal, up_);
  Constraints walls;
  for (const Constraint& other : others) {
    const double share = dot(other.normal, up_) / rise;
    const Vec3 normal = across(other.normal - share * floor.normal, up_);
    const double least = other.least - share * floor.least;
    const double size = length(normal);
    if (size > 0x1p-40) {
      walls.push_back({(1 / size) * normal, least / size});
    } else if (least > tolerance) {
      return std::nullopt;
    }
  }
  const std::optional<Vec3> level = project(across(velocity, up_), walls, tolerance, most_leverage);
  if (!level) return std::nullopt;
  return *level + (floor.least - dot(floor.normal, *level)) / rise * up_;
}

// The slopes first act as upright walls. What is left then slides down them.
std::optional<Vec3> Slopes::without_climbing(const Vec3& velocity, const SurfaceContacts& contacts,
                                             double tolerance) const {
  Constraints constraints;
  for (const SurfaceContact& contact : contacts) {
    if (dot(contact.normal, up_) <= 0) continue;
    const Vec3 normal = unit(across(contact.normal, up_));
    constraints.push_back({normal, dot(normal, contact.velocity)});
  }
  const std::optional<Vec3> stopped = project(velocity, constraints, tolerance, most_leverage);
  for (const SurfaceContact& contact : contacts) constraints.push_back(constraint_of(contact));
  return stopped ? project(*stopped, constraints, tolerance, most_leverage) : std::nullopt;
}

std::optional<Vec3> Slopes::resolve(const Vec3& velocity, const SurfaceContacts& contacts,
                                    double tolerance) const {
  const auto is_floor = [](const SurfaceContact& contact) { return contact.kind == SurfaceKind::floor; };
  const Constraints all = constraints_of(contacts, every_contact);
  // The last floor was met although the body kept to the others, so it is the one that carries it.
  if (const auto floor = std::find_if(contacts.rbegin(), contacts.rend(), is_floor);
      floor != contacts.rend()) {
    std::optional<Vec3> walk = along_floor(velocity, constraint_of(*floor),
                                           constraints_of(contacts, std::not_fn(is_floor)), tolerance);
    const auto is_broken = [&](const Constraint& c) {
      return dot(c.normal, *walk) < c.least - 4 * tolerance;
    };
    if (walk && std::ranges::any_of(all, is_broken))
      walk = along_floor(velocity, constraint_of(*floor), all, tolerance);
    if (walk) return walk;
  }
  const std::optional<Vec3> slide = project(velocity, all, tolerance, most_leverage);
  if (slide && dot(*slide, up_) > std::max(0.0, dot(velocity, up_)) + tolerance)
    return without_climbing(velocity, contacts, tolerance).value_or(*slide);
  // Surfaces that stand still crush nothing.
  const auto moves = [](const SurfaceContact& contact) { return contact.velocity != Vec3{}; };
  return slide || std::ranges::any_of(contacts, moves) ? slide : Vec3{};
}

}  // namespace osculate::detail::scene
