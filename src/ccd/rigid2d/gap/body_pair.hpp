#pragma once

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

/// One function of time whose sign says something about a face and a vertex of the other body.
struct FeaturePair {
  enum class Kind : std::uint8_t {
    height,      ///< The vertex's distance outside the face's line, less the clearance.
    past_start,  ///< How far along the face the vertex is from the face's start,
    before_end,  ///< and how far short of its end.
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
  double value;  ///< Rounded.
  int sign;      ///< Exact.
};

/// How far the pose of body 1 may be off at one local time, because it was computed to `bits` bits.
struct PoseError {
  Dyadic time;
  Dyadic distance;
  int bits = 0;
};

/// @throws Error if the query is invalid or past a limit.
void check_query(const Body& a, const Body& b, const Settings& settings);

/// What one query may spend.
inline BudgetMeter budget_for(const Settings& settings) {
  return BudgetMeter(current_budget.work, settings.max_precision);
}

/// Two bodies over a window: what the spectral and precise stages share while they answer one query.
class BodyPair {
 public:
  /// @pre The bodies passed `check_query`. They and the budget outlive the scene.
  BodyPair(const Body& a, const Body& b, const LocalTime& local_time, double separation, BudgetMeter& budget);

  /// Lets the bodies sink this far into each other before they count as touching. Segments that
  /// `started_crossed` are not kept from crossing.
  void allow_depth(const Dyadic& depth, bool started_crossed);
  [[nodiscard]] bool started_crossed() const { return started_crossed_; }

  /// The same bodies with a translation added to the motion of body 1, and no allowed depth. Only `motion`
  /// and what is computed from it have the translation; `body` does not.
  [[nodiscard]] BodyPair shifted(const Shift& shift) const { return {*this, shift}; }
  /// Makes every gap that is not proved to be beyond the error count as zero. The scene is then good for that
  /// one instant only.
  void take_as_zero(const PoseError& error);

  [[nodiscard]] const Body& body(int i) const { return *pair_[i]; }
  [[nodiscard]] const ConvexPieces& model(int i) const { return *models_[i]; }
  [[nodiscard]] const LocalTime& local_time() const { return local_time_; }
  [[nodiscard]] const RelativeMotion& motion() const { return motion_; }
  [[nodiscard]] BudgetMeter& budget() const { return budget_; }
  [[nodiscard]] double separation() const { return separation_; }
  [[nodiscard]] const Dyadic& allowed_depth() const { return depth_; }
  [[nodiscard]] MotionBounds motion_bounds(Interval span) const { return {motion_, span, extent_}; }

  [[nodiscard]] const Piece& piece(PiecePair pair, int i) const { return model(i).pieces[pair[i]]; }
  [[nodiscard]] const Face& face(FeaturePair feature_pair) const {
    return model(feature_pair.owner).faces[feature_pair.face];
  }
  [[nodiscard]] Vec2 vertex(FeaturePair feature_pair) const {
    return model(1 - feature_pair.owner).faces[feature_pair.vertex].from;
  }
  [[nodiscard]] PiecePair pieces(FeaturePair feature_pair) const;

  [[nodiscard]] Clearance clearance(PiecePair pair) const;
  [[nodiscard]] Dyadic exact_clearance(PiecePair pair) const;
  /// No pair of pieces below these nodes has a larger clearance, but for rounding.
  [[nodiscard]] double most_clearance(const Node& a, const Node& b) const;

  /// Contains the probe's value throughout the passage.
  [[nodiscard]] Interval estimate(FeaturePair feature_pair, const MotionBounds& motion_bounds) const;
  /// The probe's exact function. Recent ones are kept.
  [[nodiscard]] FeatureGap gap(FeaturePair feature_pair);
  /// Probes with equal signatures have the same function. Only some have one.
  [[nodiscard]] std::optional<Signature> signature_of(FeaturePair feature_pair) const;

  /// The vertices of the other piece that can be lowest under a face.
  [[nodiscard]] VertexRun lowest_under(int owner, std::uint32_t face, const Piece& other,
                                       const MotionBounds& motion_bounds) const;

  /// In the input's numbering. An edge is told from its collinear neighbours by a point on it.
  [[nodiscard]] Feature vertex_feature(int body, std::uint32_t vertex) const;
  [[nodiscard]] Feature edge_feature(int body, std::uint32_t face, Vec2 point) const;
  /// The features of a height or of two corners, for body 0 and for body 1.
  [[nodiscard]] std::array<Feature, 2> features(FeaturePair feature_pair,
                                                const MotionBounds& motion_bounds) const;

 private:
  BodyPair(const BodyPair& other, const Shift& shift);

  [[nodiscard]] bool is_sheer(PiecePair pair) const;
  [[nodiscard]] FeatureGap build(FeaturePair feature_pair) const;
  [[nodiscard]] FeatureGap new_gap(FeaturePair feature_pair);
  void forget_gaps();

  std::array<const Body*, 2> pair_;
  std::array<const ConvexPieces*, 2> models_;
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

/// At least the size of the scene: the bodies' reach, their distance, and how far they move in the passage.
inline double scene_size(const MotionBounds& motion_bounds) { return 0x1p47 * motion_bounds.error(); }

/// The clock for a query.
[[nodiscard]] LocalTime local_time_for(const Body& a, const Body& b, Interval window);

/// A number that tells probes apart. A shape within the limits has fewer than 2^30 faces.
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
