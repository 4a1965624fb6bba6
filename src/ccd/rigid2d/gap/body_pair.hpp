#pragma once

// Two moving bodies as the exact stages see them. For any face and vertex, `BodyPair` gives both a cheap
// bound on their gap in doubles and the exact gap as a function of time.

#include "ccd/rigid2d/gap/feature_gap.hpp"
#include "ccd/rigid2d/motion/motion_bounds.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/search/signature_cache.hpp"
#include "core/budget.hpp"

#include <osculate/contact.hpp>
#include <osculate/query.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace osculate::detail {

/// A face of one body and a vertex of the other. With its `kind` it names a function of time, whose sign says
/// where the vertex is relative to the face.
struct FeaturePair {
  enum class Kind : std::uint8_t {
    height,      ///< The vertex's distance outside the face's line, less the clearance.
    past_start,  ///< How far along the face the vertex is past the face's start.
    before_end,  ///< How far along the face the vertex is short of the face's end.
    corners,     ///< The vertex's distance from the face's first vertex, less the clearance.
  };

  Kind kind = Kind::height;
  int owner = 0;  ///< The body that has the face.
  std::uint32_t face = 0;
  std::uint32_t vertex = 0;

  [[nodiscard]] FeaturePair as(Kind other) const { return {other, owner, face, vertex}; }
};

/// A convex piece of each body.
using PiecePair = std::array<std::uint32_t, 2>;

/// The distance at which two pieces count as touching. With a slop it can be negative.
struct Clearance {
  double value;  ///< Rounded to a double.
  int sign;      ///< The exact sign.
};

/// How far the pose of body 1 may be wrong at one local time, because it was computed to only `bits` bits.
struct PoseError {
  Dyadic time;
  Dyadic distance;
  int bits = 0;
};

/// @throws Error if the query is invalid or past a limit.
void check_query(const Body& a, const Body& b, const Settings& settings);

/// Two bodies over a window of time. The spectral and precise stages share it while they answer one query.
class BodyPair {
 public:
  /// @pre The bodies passed `check_query`. They and the budget outlive this object.
  BodyPair(const Body& a, const Body& b, const LocalTime& local_time, double separation, BudgetMeter& budget);

  /// Lets the bodies sink this far into each other before they count as touching. Segments are normally still
  /// kept from passing through each other, but not if they `started_crossed`.
  void allow_depth(const Dyadic& depth, bool started_crossed);
  [[nodiscard]] bool started_crossed() const { return started_crossed_; }

  /// The same bodies with a translation added to the motion of body 1, and no allowed depth. Only `motion()`
  /// and what is computed from it include the translation; `body()` does not.
  [[nodiscard]] BodyPair shifted(const Shift& shift) const { return {*this, shift}; }
  /// Treats every gap as zero unless it is proved to be further from zero than the error. This object is then
  /// valid only at the error's instant.
  void take_as_zero(const PoseError& error);

  [[nodiscard]] const Body& body(int i) const { return *pair_[i]; }
  [[nodiscard]] const ConvexPieces& shape(int i) const { return *shapes_[i]; }
  [[nodiscard]] const LocalTime& local_time() const { return local_time_; }
  [[nodiscard]] const RelativeMotion& motion() const { return motion_; }
  [[nodiscard]] BudgetMeter& budget() const { return budget_; }
  [[nodiscard]] double separation() const { return separation_; }
  [[nodiscard]] const Dyadic& allowed_depth() const { return depth_; }
  [[nodiscard]] MotionBounds motion_bounds(Interval span) const { return {motion_, span, extent_}; }

  [[nodiscard]] const Piece& piece(PiecePair pair, int i) const { return shape(i).pieces[pair[i]]; }
  [[nodiscard]] const Face& face(FeaturePair feature_pair) const {
    return shape(feature_pair.owner).faces[feature_pair.face];
  }
  [[nodiscard]] Vec2 vertex(FeaturePair feature_pair) const {
    return shape(1 - feature_pair.owner).faces[feature_pair.vertex].from;
  }
  [[nodiscard]] PiecePair pieces(FeaturePair feature_pair) const;

  [[nodiscard]] Clearance clearance(PiecePair pair) const;
  [[nodiscard]] Dyadic exact_clearance(PiecePair pair) const;
  /// An upper bound, to within rounding, on the clearance of every pair of pieces below these nodes.
  [[nodiscard]] double max_clearance(const Node& a, const Node& b) const;

  /// An interval that contains the function of a feature pair, throughout the span of `motion_bounds`.
  [[nodiscard]] Interval estimate(FeaturePair feature_pair, const MotionBounds& motion_bounds) const;
  /// The exact function of a feature pair. Recent ones are cached.
  [[nodiscard]] FeatureGap gap(FeaturePair feature_pair);
  /// A key such that feature pairs with equal keys have the same function. Not every feature pair has one.
  [[nodiscard]] std::optional<Signature> signature_of(FeaturePair feature_pair) const;

  /// The vertices of the other piece that may be lowest along a face's normal: its support points towards the
  /// face.
  [[nodiscard]] VertexRun lowest_under(int owner, std::uint32_t face, const Piece& other,
                                       const MotionBounds& motion_bounds) const;

  /// These name a feature as the input numbers it. `point` tells an edge from its collinear neighbours.
  [[nodiscard]] Feature vertex_feature(int body, std::uint32_t vertex) const;
  [[nodiscard]] Feature edge_feature(int body, std::uint32_t face, Vec2 point) const;
  /// The features of body 0 and of body 1, for a pair of the kind `height` or `corners`.
  [[nodiscard]] std::array<Feature, 2> features(FeaturePair feature_pair,
                                                const MotionBounds& motion_bounds) const;

 private:
  BodyPair(const BodyPair& other, const Shift& shift);

  [[nodiscard]] bool can_pass_through(PiecePair pair) const;
  [[nodiscard]] FeatureGap build(FeaturePair feature_pair) const;
  [[nodiscard]] FeatureGap new_gap(FeaturePair feature_pair);
  void forget_gaps();

  std::array<const Body*, 2> pair_;
  std::array<const ConvexPieces*, 2> shapes_;
  LocalTime local_time_;
  RelativeMotion motion_;
  double separation_;
  Dyadic depth_;
  double rounded_depth_ = 0;
  bool started_crossed_ = false;
  std::optional<PoseError> pose_error_;
  double extent_;
  BudgetMeter& budget_;
  std::unordered_map<std::uint64_t, FeatureGap> gaps_;
  SignatureCache<FeatureGap> equal_gaps_;
  std::size_t gaps_built_ = 0;
};

/// An upper bound on the size of the scene: the bodies' reach, their distance, and how far they move in the
/// span.
inline double scene_size(const MotionBounds& motion_bounds) { return 0x1p47 * motion_bounds.error(); }

/// The local time in which a query is solved.
[[nodiscard]] LocalTime local_time_for(const Body& a, const Body& b, Interval window);

/// A unique key for a feature pair. A shape within the limits has fewer than 2^30 faces.
inline std::uint64_t key_of(FeaturePair feature_pair) {
  return (std::uint64_t{feature_pair.face} << 33U) + (std::uint64_t{feature_pair.vertex} << 3U) +
         static_cast<std::uint64_t>(static_cast<int>(feature_pair.kind) * 2 + feature_pair.owner);
}

/// Calls `visit` with each vertex of the run.
template <class Visit>
void for_each_vertex(const Piece& piece, VertexRun run, Visit visit) {
  for (std::uint32_t i = 0, vertex = run.first; i < run.count; ++i, vertex = piece.next(vertex))
    visit(vertex);
}

}  // namespace osculate::detail
