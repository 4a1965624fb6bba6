#pragma once

// A scene of bodies that is indexed once and queried many times, in the plane or in space. docs/scenes.md is
// the guide.

#include <osculate/batch.hpp>
#include <osculate/scene_queries.hpp>

#include <memory>
#include <span>

namespace osculate {
namespace detail {

/// `CollisionScene` and `space::CollisionScene`.
///
/// Holds bodies under stable handles, with a broad phase over them.
///
/// Bodies that stand still count as their union, also where they abut only to within rounding: a seam between
/// them stops nothing that slides over it, and lets nothing through. Otherwise a cast gives what
/// `first_impact` gives for the list of all the bodies.
///
///     CollisionScene scene({0, 1.0 / 60});
///     scene.add({.shape = Shape::box(10, 0.5)});
///     const CastResult hit = scene.cast_ray({0, 5}, {0, -5});
///
/// Any number of threads may call the `const` functions at once, while none calls the others. A function that
/// takes a `BodyId` throws `Error` if that names no body of this scene. A function that throws `Error` leaves
/// the scene as it was.
template <class In>
class BasicCollisionScene {
 public:
  using Vector = typename In::Vector;
  using Motion = typename In::Motion;
  using Body = typename In::Body;
  using CollisionBody = BasicCollisionBody<In>;
  using Cast = BasicCast<In>;
  using CastResult = BasicCastResult<In>;
  using NearestBody = BasicNearestBody<In>;
  using PairImpact = BasicPairImpact<In>;
  using MoveSettings = BasicMoveSettings<In>;
  using MoveResult = BasicMoveResult<In>;

  /// `step` is the span of time for which the paths of moving bodies are indexed, such as one frame. A query
  /// about other times is still right, but has to look at every moving body.
  /// @throws Error if the span is reversed or not finite.
  explicit BasicCollisionScene(Interval step = {0, 1});
  /// A copy has the same bodies under the same handles.
  BasicCollisionScene(const BasicCollisionScene& other);
  BasicCollisionScene& operator=(const BasicCollisionScene& other);
  /// A scene that was moved from may only be assigned to or destroyed.
  BasicCollisionScene(BasicCollisionScene&& other) noexcept;
  BasicCollisionScene& operator=(BasicCollisionScene&& other) noexcept;
  ~BasicCollisionScene();

  /// @throws Error for a motion that a query would refuse, or a direction that is not finite.
  BodyId add(CollisionBody body);
  void remove(BodyId id);
  /// @throws Error for a motion that a query would refuse.
  void set_motion(BodyId id, const Motion& motion);
  void set_category(BodyId id, std::uint64_t category);
  /// Indexes the moving bodies for another span of time. @throws Error if a query would refuse that window.
  void set_step(Interval step);
  /// Packs the index. Queries are right without it, but in a large level they are quicker if this is called
  /// once it is loaded.
  void rebuild_index();

  [[nodiscard]] bool contains(BodyId id) const noexcept;
  [[nodiscard]] CollisionBody body(BodyId id) const;
  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] Interval step() const noexcept;

  /// The first impact of a moving, spinning body with the scene. Errors go in the result.
  [[nodiscard]] CastResult cast(const Body& body, const Settings& settings = {},
                                const BodyFilter& filter = {}) const;
  /// Some impact, which need not be the first. It is cheaper, for a line of sight. An earlier impact is not
  /// ruled out, so the `t_safe` of a hit is the window's start.
  [[nodiscard]] CastResult cast_any(const Body& body, const Settings& settings = {},
                                    const BodyFilter& filter = {}) const;
  /// The first impact with each body, as if the others were not in the way: errors, then overlaps, then hits
  /// in time order.
  [[nodiscard]] std::vector<CastResult> cast_all(const Body& body, const Settings& settings = {},
                                                 const BodyFilter& filter = {}) const;
  /// The first contact of a ray that takes no time, with every body where it is at `time`. The result's `t`
  /// is the fraction of the way from `from` to `to`. That way is `to - from`, rounded, so the ray may end an
  /// ulp short.
  [[nodiscard]] CastResult cast_ray(Vector from, Vector to, const BodyFilter& filter = {},
                                    double time = 0) const;

  /// Each answers `casts[i]` in `results[i]`, on at most so many threads, or with 0 on one for each core.
  /// @throws Error if the two sizes differ.
  BatchStats cast(std::span<const Cast> casts, std::span<CastResult> results, unsigned threads = 0) const;
  BatchStats cast_any(std::span<const Cast> casts, std::span<CastResult> results, unsigned threads = 0) const;
  BatchStats cast_all(std::span<const Cast> casts, std::span<std::vector<CastResult>> results,
                      unsigned threads = 0) const;

  /// The bodies that touch or penetrate `body` at one time, one-way or not, in the order of their indices.
  /// @throws Error if the query is invalid or over its budget.
  [[nodiscard]] std::vector<BodyId> overlapping(const Body& body, const BodyFilter& filter = {},
                                                double time = 0) const;
  /// The body that is nearest to `body` at one time, if any is within `max_distance`.
  /// @throws Error if the query is invalid or over its budget.
  [[nodiscard]] std::optional<NearestBody> nearest(const Body& body, double max_distance = limits::magnitude,
                                                   const BodyFilter& filter = {}, double time = 0) const;

  /// The result for each two bodies that do not miss each other in the window, of which at least one moves.
  /// Each body counts alone, whatever its seams and its one-way direction.
  /// If `accepts` is set, only the pairs for which it returns true are solved. The pairs are in the order of
  /// their indices. @throws Error if the settings are invalid.
  [[nodiscard]] std::vector<PairImpact> touching_pairs(
      const Settings& settings, const std::function<bool(BodyId, BodyId)>& accepts = {},
      unsigned threads = 0) const;

  /// Moves a body through the window. Where it meets the scene, it loses the part of its velocity that points
  /// into all the surfaces there, and goes on. A body that starts inside is first moved out.
  ///
  /// However often this is repeated from the last result, the body is never deeper than the slop and never
  /// passes through a wall, unless the result says that it is crushed. If the body is in the scene itself,
  /// leave it out with the filter.
  [[nodiscard]] MoveResult move_and_slide(const Body& body, const MoveSettings& settings = {}) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

extern template class BasicCollisionScene<Plane>;
extern template class BasicCollisionScene<Space>;

}  // namespace detail

using CollisionScene = detail::BasicCollisionScene<detail::Plane>;
using CollisionBody = CollisionScene::CollisionBody;
using Cast = CollisionScene::Cast;
using CastResult = CollisionScene::CastResult;
using NearestBody = CollisionScene::NearestBody;
using PairImpact = CollisionScene::PairImpact;
using MoveSettings = CollisionScene::MoveSettings;
using MoveHit = BasicMoveHit<detail::Plane>;
using MoveResult = CollisionScene::MoveResult;

namespace space {

using CollisionScene = detail::BasicCollisionScene<detail::Space>;
using CollisionBody = CollisionScene::CollisionBody;
using Cast = CollisionScene::Cast;
using CastResult = CollisionScene::CastResult;
using NearestBody = CollisionScene::NearestBody;
using PairImpact = CollisionScene::PairImpact;
using MoveSettings = CollisionScene::MoveSettings;
using MoveHit = BasicMoveHit<detail::Space>;
using MoveResult = CollisionScene::MoveResult;

}  // namespace space
}  // namespace osculate
