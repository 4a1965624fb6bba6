#pragma once

// One cast body against one body of a scene. The exact query answers the pair, and two rules then apply: a
// one-way body may let it pass, and a hit within a seam may be a ghost collision.

#include "scene/cast/body_store.hpp"
#include "scene/cast/local_surface.hpp"

namespace osculate::detail::scene {

/// The body, moved in the world.
template <class Body>
Body shifted(Body body, Vec3 shift) {
  body.motion.position = body.motion.position + as<decltype(body.motion.position)>(shift);
  return body;
}

/// Changes the point and the normal of an impact and of its contacts.
template <class Impact, class Change>
void change_contacts(Impact& impact, Change change) {
  change(impact.point, impact.normal);
  std::vector contacts(impact.contacts.begin(), impact.contacts.end());
  for (auto& contact : contacts) change(contact.point, contact.normal);
  impact.contacts = decltype(impact.contacts)(std::move(contacts));
}

template <class Impact>
void shift_contacts(Impact& impact, Vec3 shift) {
  change_contacts(impact, [shift]<class Vector>(Vector& point, Vector& /*normal*/) {
    point = point + as<Vector>(shift);
  });
}

/// It is the `Pairs` of an `EarliestImpact`.
template <class In>
class PairRules {
 public:
  using Body = typename In::Body;
  using Impact = typename In::Impact;
  using FirstImpact = typename In::FirstImpact;
  using Geometry = typename BodyStore<In>::Geometry;

  static constexpr double depth_error = Geometry::depth_error;

  /// The objects must outlive this one. Without `mends_seams`, each body counts alone.
  PairRules(const CastScope<In>& scope, const Body& mover, const Path& path, bool mends_seams)
      : scope_(scope), mover_(mover), path_(path), mends_seams_(mends_seams) {}

  [[nodiscard]] bool filter_proves_miss(std::size_t i, const Settings& settings) {
    return Geometry::filter_proves_miss(mover_, other(i), settings);
  }
  [[nodiscard]] Impact solve(std::size_t i, const Settings& settings);
  [[nodiscard]] double safe_time(std::size_t i, const Settings& settings, double t);

  /// The surface at a hit on body i, by a mover that had sunk in by `depth` before.
  [[nodiscard]] LocalSurface surface_of(std::uint32_t i, const Impact& hit, const Settings& settings,
                                        double depth = 0);

 private:
  /// A body that did not count as it is.
  struct Exception {
    std::size_t body;
    /// How the mover was lifted over a seam. It is unset for a one-way body that let it pass.
    std::optional<Vec3> lift;
  };

  /// It is valid until the next call.
  [[nodiscard]] const Body& other(std::size_t i);
  [[nodiscard]] Impact solve_alone(const Body& mover, std::size_t i, const Settings& settings) {
    return geometry_.solve(mover, other(i), settings, Method::automatic);
  }
  [[nodiscard]] double rounding_with(std::uint32_t i, const Settings& settings) const;
  /// Whether the mover is wholly above the plane through a hit's point, to within `radius`.
  [[nodiscard]] bool is_above(const Impact& hit, Vec3 normal, double radius) const;
  /// Whether a hit on a one-way body counts. If so, it may get a better normal.
  [[nodiscard]] bool is_stopped(std::uint32_t i, Impact& hit, const Settings& settings);
  [[nodiscard]] Impact solve_one_way(std::uint32_t i, const Settings& settings, Impact first);
  [[nodiscard]] Impact later_landing(std::uint32_t i, const Settings& settings);
  [[nodiscard]] HitPlace place_of(std::uint32_t i, const Impact& hit, const Settings& settings,
                                  double depth) const;
  void mend_seam(std::uint32_t i, const Settings& settings, Impact& hit);
  void mend_normal(const LocalSurface& surface, Impact& hit) const;

  const CastScope<In>& scope_;
  const Body& mover_;
  const Path& path_;
  bool mends_seams_;
  Geometry geometry_;
  std::optional<Body> frozen_;
  boost::container::small_vector<Exception, 2> exceptions_;
  /// The surface that was last looked at, and where.
  std::optional<std::pair<std::tuple<std::uint32_t, Vec3, Vec3, double>, LocalSurface>> last_surface_;
};

extern template class PairRules<Plane>;
extern template class PairRules<Space>;

}  // namespace osculate::detail::scene
