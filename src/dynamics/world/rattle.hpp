#pragma once

// The time step is RATTLE (Andersen, 1983), extended to contacts and friction. It has three parts:
//
// 1. Apply half of the forces' impulse, with reactions that make the contacts and joints hold at the end.
// 2. Move the bodies.
// 3. Apply the other half, with reactions that make the velocities obey the contacts and joints.

#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

/// Integrates an island over a step of a given length. It can be run again for another length, and then
/// starts from the forces that it found.
class Rattle {
 public:
  /// With `is_rough`, it solves only as accurately as the bound needs.
  Rattle(const Island& island, const IslandSolver& solver, Constraints solved, bool is_rough);

  /// To be called after each try that is rejected, with the number of tries so far.
  void prepare_to_retry(int tries);
  /// Scales the moves of depenetration, which do not shrink with the step by themselves.
  void scale_moves(double factor);

  /// Finds `middle` and `ends`, such that no contact ends deeper than it starts and no joint further apart.
  /// Returns false if it cannot.
  [[nodiscard]] bool first_half(double h);
  /// Finds `last`, such that no contact closes and the joints hold. Returns false if it cannot.
  [[nodiscard]] bool second_half(double h);

  [[nodiscard]] Effort effort(double h) const;
  /// By how much a value violates a constraint.
  [[nodiscard]] double violation_of(std::size_t i, double value) const;

  const Constraints constraints;
  const double rounding;  ///< A bound on the rounding error of a gap.
  MeasuredRows starts;    ///< The constraints at the step's start.
  /// The displacements of depenetration. They are spread over the step, and change no velocity.
  Twists moves;
  std::vector<Row> rows;  ///< Those of the first half, with its impulses.
  std::vector<double>
      forces;              ///< The mean force of each constraint, over the whole step once that is solved.
  Twists middle;           ///< The velocities in the middle of the step.
  Frames ends;             ///< The poses at its end.
  MeasuredRows at_end;     ///< The constraints there.
  Twists last;             ///< The velocities there.
  std::size_t sweeps = 0;  ///< What the first half cost.
  /// The factor by which its last round of solving reduced the error, or 0. It grows as the square of the
  /// step, and with the tension in a chain.
  double contraction = 0;
  bool is_stressed = false;  ///< As in `IslandCache`.

 private:
  /// Whether the island is solved almost exactly.
  [[nodiscard]] bool is_tight() const { return island_.free_count <= few_bodies || has_drifted_; }
  void recall_forces();
  void find_moves();
  /// The largest violation after depenetration, as a share of its room.
  [[nodiscard]] double worst_after_moves() const;
  void move_to_ends(double h);
  /// Sets the bias of each row from the curvature of its value along the present move. Returns the error
  /// of the last solve, of which at most 1 is good enough.
  double correct_for_curvature(double h);
  [[nodiscard]] Row first_row(std::size_t i, double h) const;
  [[nodiscard]] double yield_force() const;
  /// An island that is slower than this has almost stopped.
  [[nodiscard]] double calm_speed(double h) const;
  void find_slipping_belts();
  void let_belts_slip(std::vector<Row>& all, double time) const;
  void add_half_of_the_forces(Twists& twists, double h) const;

  const Island& island_;
  const IslandSolver& solver_;
  bool is_rough_;
  /// A constraint has used much of its room, and depenetration may be unable to win that back, as in a taut
  /// chain. So the steps must add next to nothing to it.
  bool has_drifted_ = false;
  double yield_force_ = never;
  double speed_;                    ///< Of the fastest point, at the start.
  std::vector<double> pushed_;      ///< The value of each constraint after depenetration.
  std::vector<double> curvatures_;  ///< What the rate of each constraint fails to predict of its value.
  std::vector<Row> last_rows_;
  /// The rows of friction that have a fixed greatest force, with that force.
  std::vector<std::pair<std::size_t, double>> slipping_;
};

}  // namespace osculate::world::detail
