#pragma once

// Holds a run of the world to its promises. It reads only the bodies' states, and computes in plain doubles.

#include "benchmarks/world_geometry.hpp"
#include "world_trials.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace osculate::test::trials {

using BodyStates = std::vector<world::BodyState>;

struct Fault {
  double size = 0;  ///< As a multiple of what is allowed.
  double time = 0;
  std::string where{};
};

/// The worst fault of each kind: "depth", "inside", "escape", "crossing", "joint", "limit", "energy" or
/// "nan".
using Faults = std::map<std::string, Fault>;

/// How far the energy may rise above its lowest earlier value. The load is the bodies' weight plus the forces
/// of the springs, and the stored energy is that of motion and of the springs.
[[nodiscard]] double energy_allowance(double load, double bound, double largest_stored_energy);

/// How many steps a run may take, with those that are rejected. It may have as many impacts.
[[nodiscard]] std::size_t step_limit(const Trial& trial);

class Judge {
 public:
  /// Looks at the start of the trial, which must outlive the judge.
  explicit Judge(const Trial& trial);

  /// @pre Times do not decrease, and no impact lies between two looks.
  void look(double time, const BodyStates& states);
  [[nodiscard]] const Faults& faults() const { return faults_; }

 private:
  struct View {
    double time = 0;
    BodyStates states{};
    std::vector<std::vector<plain::Piece>> pieces{};
  };

  void check_pair(std::size_t a, std::size_t b);
  [[nodiscard]] bool must_stop(std::size_t platform, std::size_t body);
  void check_inside(std::size_t body, std::size_t owner, std::span<const Vec2> outline);
  void check_crossings(std::size_t body, std::size_t owner);
  void check_crossing(std::size_t body, Vec2 vertex, std::size_t owner, Vec2 from, Vec2 to);
  void check_ground(std::size_t body);
  /// Returns the energy in the joint's spring.
  double check_joint(const world::SceneJoint& joint);
  void check_energy(double in_springs);
  void note(const char* kind, double size, std::size_t a, std::size_t b);

  const Trial* trial_;
  double bound_;
  std::vector<world::Mass> masses_;
  View before_;
  View now_;
  std::set<std::pair<std::size_t, std::size_t>> over_platforms_;
  double lowest_energy_ = HUGE_VAL;
  double largest_stored_energy_ = 0;
  double largest_spring_forces_ = 0;
  Faults faults_;
};

struct Outcome {
  Faults faults{};
  std::string stop{};  ///< Why the run did not reach its end, if it did not.
  world::Statistics statistics{};

  /// One line that has every fault, or nothing if the run was right.
  [[nodiscard]] std::string complaint() const;
};

/// Runs the trial, and looks at each event and at 100 irregular times.
[[nodiscard]] Outcome run_trial(const Trial& trial);

}  // namespace osculate::test::trials
