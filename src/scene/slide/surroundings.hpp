#pragma once

// The pieces of a scene that are near a sliding body, during one step of its move.
//
// Within a step nothing turns, and each obstacle moves with one velocity: that of its point at which the
// mover starts. For bodies that spin or accelerate this is a model, and `longest_step` says how long it may
// be used.
//
// All gaps here are compared with multiples of the *skin*, which is eight times their rounding error. The
// mover rests one skin above a surface, where it is proved to be outside. It is stopped only by a piece that
// it would enter by two skins, so nothing that is level with the floor to within rounding can catch it.

#include "core/budget.hpp"
#include "scene/index/scene_index.hpp"
#include "scene/slide/convex_pair.hpp"

#include <boost/container/small_vector.hpp>

namespace osculate::detail::scene {

/// Where the mover's centre is, and how much of the step has passed.
struct Moment {
  Vec3 position;
  double elapsed = 0;
};

/// A piece that is in the mover's way, with the plane that it is met on.
struct Obstacle {
  std::uint32_t body = 0;
  std::uint32_t piece = 0;
  Vec3 normal;     ///< Out of the obstacle.
  double gap = 0;  ///< Along the normal, at the moment that was asked about.
  Vec3 velocity;
  /// For a sweep, the fraction of the move at which the mover comes to rest on it. It is 0 if it rests there
  /// already.
  double fraction = 0;
  double time_to_enter = 0;  ///< How long the mover would take from there to its stopping gap.
  std::uint32_t pair = 0;    ///< It is valid until the next search.
};

class Surroundings {
 public:
  /// What stays the same for a whole move. The objects must outlive this one.
  struct Setup {
    const SceneIndex& scene;
    const BodyFilter& filter;
    Among among;
    const PieceSet& shape;  ///< Of the mover. It has no half-space.
    const Path& path;       ///< The mover's path if nothing were in its way.
    double slop;
    /// How far a path may be from the straight line that stands for it.
    double tolerance;
    BudgetMeter& budget;
    double separation = 0;  ///< It rounds the mover.
  };

  explicit Surroundings(const Setup& setup) : setup_(setup) {}

  /// Starts a step with the mover at `position`. It is quickest if the mover stays within `expected`.
  void begin(const Vec3& position, Interval step, const Box& expected);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Interval step() const { return step_; }
  [[nodiscard]] double skin() const { return skin_; }
  /// The gap at which a piece stops the mover.
  [[nodiscard]] double stopping_gap() const { return std::min(-2 * skin_, lowered_gap_); }
  /// Lets a mover that cannot get out of an overlap move without going deeper.
  void lower_stopping_gap(double gap) { lowered_gap_ = gap; }
  /// That of the mover's thinnest piece, with what is added so that it cannot pass through anything.
  [[nodiscard]] double thickness() const {
    return std::max(setup_.shape.thickness + setup_.separation, least_thickness_);
  }
  /// Whether anything that was met in this step spins or accelerates, or the mover spins.
  [[nodiscard]] bool is_curved() const { return longest_step_ < infinity; }
  [[nodiscard]] double longest_step() const { return longest_step_; }

  [[nodiscard]] bool is_near_a_moving_body() const {
    return std::ranges::any_of(
        bodies_, [this](const NearBody& body) { return !setup_.scene[body.index].stands_still; });
  }
  /// Whether it is known that nothing comes within the slop of the mover on this move.
  [[nodiscard]] bool is_alone_on(const Vec3& from, const Vec3& move) const {
    return bodies_.empty() && covered_.contains(Box{from, from}.swept(move).grown(setup_.slop));
  }

  /// The first piece that stops a move, which takes the time `duration`.
  [[nodiscard]] std::optional<Obstacle> sweep(const Moment& from, const Vec3& move, double duration = 0) {
    return sweep(from, move, duration, stopping_gap() - 2 * skin_);
  }
  /// The same for a move out of an overlap, which takes no time. A piece that it leaves does not stop it.
  [[nodiscard]] std::optional<Obstacle> sweep_out(const Moment& from, const Vec3& move) {
    return sweep(from, move, 0, -infinity);
  }
  /// Whether the middle of the mover would pass into a piece that it starts outside of.
  [[nodiscard]] bool crosses_a_wall(const Moment& from, const Vec3& move);
  /// The piece with the least gap, if that is below `gap`, which is at most a skin.
  [[nodiscard]] std::optional<Obstacle> deepest(const Moment& at, double gap, Among among = Among::all);
  /// Whether a piece of the mover is wholly inside a solid mesh.
  [[nodiscard]] bool is_in_a_solid_mesh(const Moment& at, Among among = Among::all);

  /// Whether a point is known to be in a solid. It looks only at the pieces that the last search looked at.
  [[nodiscard]] bool is_solid_at(const Vec3& point, double elapsed) const;

  /// Each of these takes the result of the last search.
  [[nodiscard]] Vec3 contact_point(const Obstacle& obstacle, const Moment& at) const;
  [[nodiscard]] std::span<const Facet> facets_of(const Obstacle& obstacle) const {
    return pairs_[obstacle.pair].convex.obstacle().facets;
  }
  /// The other sides of the obstacle that the mover reaches past by no more than the slop.
  [[nodiscard]] std::vector<Obstacle> lips(const Obstacle& obstacle, const Moment& at);
  /// How far the mover must go along a unit vector to leave the piece. It may be infinite.
  [[nodiscard]] double exit_distance(const Obstacle& obstacle, const Moment& at, const Vec3& direction);

  /// How far the mover reaches from its centre along a unit vector.
  [[nodiscard]] double extent(const Vec3& direction) const;
  /// At least the diameter of every solid mesh that the mover is near.
  [[nodiscard]] double span_of_solid_meshes() const;

 private:
  struct NearBody {
    std::uint32_t index;
    Frame frame;  ///< At the step's start.
    Vec3 velocity;
  };

  struct NearPiece {
    std::uint32_t body;  ///< Its place in `bodies_`.
    std::uint32_t piece;
  };

  struct Pair {
    /// The last arguments are those of a `ConvexPair`.
    template <class... Arguments>
    Pair(const NearBody& of, std::uint32_t number, bool one_way, const Vec3& at, Arguments&&... arguments)
        : convex(arguments...),
          origin(at),
          velocity(of.velocity),
          body(of.index),
          piece(number),
          is_one_way(one_way) {}

    [[nodiscard]] Vec3 offset(const Moment& at) const { return at.position - origin - at.elapsed * velocity; }

    ConvexPair convex;
    Vec3 origin;  ///< The position of the mover at which the offset is 0 at the step's start.
    Vec3 velocity;
    std::uint32_t body;
    std::uint32_t piece;
    bool is_one_way;
  };

  [[nodiscard]] std::optional<Obstacle> sweep(const Moment& from, const Vec3& move, double duration,
                                              double excused);
  /// Makes the pairs hold all that the mover can meet on this move.
  void cover(const Vec3& from, const Vec3& move);
  /// Makes the pairs anew, for the mover's centre anywhere on this path.
  void gather(const SweptBox& centres);
  void add_body(std::uint32_t index, const SweptBox& path);
  /// Whether a body that is in `frame` at the step's start may come to the path during the step.
  [[nodiscard]] bool can_reach(const Slot& slot, const Frame& frame, const SweptBox& path) const;
  void limit_step_for(const Slot& slot, const SweptBox& path);
  void make_pairs(const SweptBox& centres);

  [[nodiscard]] Obstacle obstacle_of(const Pair& pair, const GapPlane& plane, const Moment& at) const;
  [[nodiscard]] bool is_in_a_solid_mesh_of(const NearBody& body, const Moment& at) const;
  [[nodiscard]] bool is_passing_through(Pair& pair, const Moment& at);
  /// Whether a one-way piece lets the mover pass, which started at `from` and meets its plane at `at`.
  [[nodiscard]] bool lets_pass(Pair& pair, const Moment& from, const Moment& at);

  Setup setup_;
  Interval step_;
  Vec3 start_;
  Frame mover_frame_;  ///< Its origin is relative to the mover's centre.
  Box mover_box_;      ///< Likewise.
  Box covered_;        ///< The pairs are complete for the centre anywhere in here.
  double skin_ = 0;
  double least_thickness_ = 0;
  double lowered_gap_ = 0;
  double longest_step_ = infinity;

  alignas(std::max_align_t) std::array<std::byte, 8192> first_block_;  // NOLINT: `memory_` fills it
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
  boost::container::small_vector<NearBody, 16> bodies_;
  boost::container::small_vector<NearPiece, 32> pieces_;
  boost::container::small_vector<Convex, 1> mover_;
  boost::container::small_vector<Pair, 24> pairs_;
};

}  // namespace osculate::detail::scene
