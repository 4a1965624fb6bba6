#pragma once

// Two moving bodies in space as the exact stages see them.

#include "ccd/rigid3d/gap/measures.hpp"
#include "ccd/rigid3d/shape/shape_data.hpp"

#include <osculate/query.hpp>

#include <map>

namespace osculate::detail::rigid3d {

/// @throws Error if the query is invalid or past a limit.
void check_query(const space::Body& a, const space::Body& b, const Settings& settings);

/// The signed distance at which two cores count as touching: their radii and the separation, less any depth
/// that a slop allows.
struct Clearance {
  explicit Clearance(Dyadic value);

  Dyadic exact;
  ScalarModel rounded;
};

/// What the spectral and precise stages share while they answer one query.
class BodyPair {
 public:
  /// @pre The bodies passed `check_query`. They and the budget outlive the pair.
  BodyPair(const space::Body& a, const space::Body& b, const Settings& settings, BudgetMeter& budget);
  BodyPair(const BodyPair&) = delete;
  BodyPair(BodyPair&&) = delete;
  BodyPair& operator=(const BodyPair&) = delete;
  BodyPair& operator=(BodyPair&&) = delete;
  ~BodyPair() = default;

  /// Lets the bodies sink `slop` deeper than their `starting_depth` before they count as touching.
  void allow_depth(const Dyadic& starting_depth, double slop);
  [[nodiscard]] const Dyadic& allowed_depth() const { return allowed_depth_; }

  [[nodiscard]] const space::Body& body(int i) const { return *bodies_[i]; }
  [[nodiscard]] const ShapeData& shape(int i) const { return ShapeData::of(body(i).shape); }
  [[nodiscard]] bool is_one_pair_of_pieces() const {
    return shape(0).piece_count() + shape(1).piece_count() == 2;
  }
  [[nodiscard]] bool has_mesh() const { return !shape(0).meshes().empty() || !shape(1).meshes().empty(); }
  [[nodiscard]] bool has_solid_mesh() const { return shape(0).has_solid_mesh() || shape(1).has_solid_mesh(); }
  [[nodiscard]] Pieces pieces(PiecePair pair) const { return {&piece(0, pair[0]), &piece(1, pair[1])}; }
  /// A triangle is made a polytope when it is first asked for, and stays valid as long as the pair.
  [[nodiscard]] const Polytope& piece(int body, std::uint32_t number) const;
  [[nodiscard]] const RelativeMotion& motion() const { return motion_; }
  [[nodiscard]] const LocalTime& local_time() const { return motion_.local_time; }
  [[nodiscard]] MotionBounds motion_bounds(Interval span) const { return {motion_, span}; }
  [[nodiscard]] BudgetMeter& budget() const { return budget_; }
  [[nodiscard]] double separation() const { return separation_; }
  [[nodiscard]] Clearance clearance(PiecePair pair) const;

  /// At least how far rounding can move the bodies against each other, when their poses at `t` are computed
  /// in doubles.
  [[nodiscard]] double pose_margin(double t) const;
  /// Whether the bounding spheres of two pieces are proved to be further apart than `margin` throughout the
  /// span.
  [[nodiscard]] bool are_spheres_apart(PiecePair pair, const MotionBounds& motion_bounds,
                                       double margin = 0) const;

  /// The exact function of a measure. Recent ones are kept.
  [[nodiscard]] ScaledFunction function(const Measure& measure);

 private:
  std::array<const space::Body*, 2> bodies_;
  RelativeMotion motion_;
  double separation_;
  Dyadic starting_depth_;
  Dyadic allowed_depth_;
  BudgetMeter& budget_;
  mutable std::map<std::pair<int, std::uint32_t>, Polytope> triangles_;
  std::map<Measure, ScaledFunction> functions_;
};

/// Whether neither core has an interior.
inline bool are_thin(const Pieces& pieces) { return pieces[0]->dimension < 3 && pieces[1]->dimension < 3; }

}  // namespace osculate::detail::rigid3d
