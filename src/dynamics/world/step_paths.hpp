#pragma once

#include "dynamics/world/rattle.hpp"

namespace osculate::world::detail {

/// The paths of an island's bodies through a step that has been integrated, and the two tests of them: an
/// estimate of their error, and the proof of their depth.
class StepPaths {
 public:
  StepPaths(const Island& island, const Rattle& rattle) : island_(island), rattle_(rattle) {}

  /// Each centre follows a parabola to the step's end. In a large island, whose velocities may jump within
  /// the step, it follows a straight line.
  void build(double h);
  /// An estimate of the step's error, which grows as the square of its length. At most 1 means that the step
  /// is short enough. It sets the members below.
  [[nodiscard]] double error();
  [[nodiscard]] bool is_depth_proved(Tally& tally) const;
  /// The paths of the free bodies, with their velocities. They are moved out.
  [[nodiscard]] std::vector<Path> take();

  MeasuredRows at_halfway;  ///< The constraints in the middle of the step.
  double deepest = 0;
  double joint_error = 0;

 private:
  /// How far from a body's centre its vertices are. For a disc, whose angle matters only to its joints, it is
  /// how far one of their anchors is.
  [[nodiscard]] double lever_of(std::size_t i) const;
  [[nodiscard]] Frame frame_after(std::size_t i, double time) const;
  [[nodiscard]] double error_of_constraint(std::size_t i);
  [[nodiscard]] double error_of_spring(std::size_t i) const;

  const Island& island_;
  const Rattle& rattle_;
  double h_ = 0;
  std::vector<Path> paths_;
  Frames halfway_;
  Frames ends_;  ///< Taken from the paths, since the bound on rounding in the proof is about those.
};

}  // namespace osculate::world::detail
