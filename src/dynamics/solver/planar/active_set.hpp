#pragma once

// A direct method for planar constraints, which joints and great ratios of mass do not slow down. It has
// three loops, one inside the other:
//
// 1. The bounds of friction are held at μ times the last normal impulses, until they stop changing. With
//    fixed bounds the problem is convex. So each round keeps the contacts and the joints, and its friction
//    only takes energy out, even where Coulomb's law has no solution.
// 2. The augmented Lagrangian method replaces each constraint by a stiff penalty around its last impulse. The
//    matrix is then positive definite, however redundant the constraints are.
// 3. An active-set method minimises that penalty over the bodies' velocities. A row is *active* if its
//    impulse is strictly between its bounds.

#include "dynamics/solver/planar/block_cholesky.hpp"
#include "dynamics/solver/planar/rows.hpp"

namespace osculate::solver::detail::planar {

/// It keeps its memory from one solve to the next.
class ActiveSetSolver {
 public:
  /// Analyses the system's pattern. Returns false if it is too large to factor.
  [[nodiscard]] bool prepare(const System& system);

  /// `unforced` has the velocities without impulses, and `responses` the `response` of each row.
  /// @pre `prepare` has accepted the system. Its velocities include its impulses, which are within bounds.
  Outcome solve(std::span<const Twist> unforced, std::span<const double> responses, Effort effort);

 private:
  enum class State : std::uint8_t { active, at_least, at_most };

  struct Penalty {
    double unit = 0;       ///< The row's proximal weight is this times `weight_`.
    double stiffness = 0;  ///< The impulse for each unit of slack.
    double centre = 0;     ///< The impulse at which the penalty is centred.
    double target = 0;     ///< The residual that is small enough.
    double trial = 0;      ///< The impulse at the present velocities, before it is held to its bounds.
    double slope = 0;      ///< The change of the row's rate along the Newton step.
    double friction_change = 0;
    std::uint32_t block = 0;  ///< Its block off the diagonal, if both of its bodies are free.
    State state = State::active;
  };

  struct Iterate {
    void save(const System& system);
    void restore(const System& system) const;

    std::vector<Twist> twists;
    std::vector<Row> rows;
  };

  /// About how many passes over the rows one factorisation costs.
  [[nodiscard]] double factorisation_cost() const;
  void set_units(Effort effort);
  void set_weight(double weight);
  /// Moves the bounds of friction towards Coulomb's law.
  void update_friction(bool is_first_round);
  /// The largest residual of that law, in units of its target.
  [[nodiscard]] double friction_error() const;
  /// Returns false if the residual stalls above its target.
  bool solve_convex();
  /// Returns the largest slack of an active row, in units of its target.
  double guess_states();
  /// With `may_give_up`, it returns false and changes nothing if a few steps do not find the states.
  bool minimise(bool may_give_up);
  void set_trials();
  /// Returns whether the last states were right, to within the targets.
  bool update_states(bool through_active);
  void factor_if_changed();
  void find_newton_step();
  [[nodiscard]] double line_search();
  /// The largest residual, in units of its target.
  [[nodiscard]] double residual() const;

  System system_;
  std::span<const Twist> unforced_;
  std::span<const double> responses_;
  std::vector<Penalty> penalties_;
  double weight_ = 0;
  double relaxation_ = 1;
  double cost_ = 0;

  BlockCholesky cholesky_;
  std::vector<BlockCholesky::BlockIndex> pattern_;
  std::vector<Vector3> masses_;
  /// The rows of the last factorisation, each with its stiffness or with 0 if it was not active, and its
  /// bodies.
  std::vector<Jacobian> factored_rows_;
  std::vector<double> factored_stiffnesses_;
  std::vector<InverseMass> factored_masses_;
  std::vector<Matrix3> diagonal_;
  std::vector<Matrix3> off_diagonal_;
  std::vector<Vector3> gradient_;
  std::vector<Twist> step_;
  std::vector<Twist> start_twists_;
  Iterate best_convex_;
  Iterate best_round_;
  std::vector<double> kinks_;
};

}  // namespace osculate::solver::detail::planar
