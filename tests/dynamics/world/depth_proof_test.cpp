#include "dynamics/world/depth_proof.hpp"

#include "dynamics/world/support.hpp"

#include <osculate/distance.hpp>

#include <random>

namespace osculate::world::test {
namespace {

using detail::AxisSearch, detail::Frame, detail::never, detail::SteppedBody, detail::Tally, detail::WorldBody;

/// Two convex bodies on random paths through a step of length 1, which turn by up to `most_turn`. Their poses
/// are near `around`.
class RandomStep {
 public:
  RandomStep(unsigned seed, double most_turn, Pose around = {}) : bits_(seed) {
    const std::array shapes{Shape::circle({0.2, 0}, 0.4), Shape::segment({-0.5, 0}, {0.5, 0}, 0.2),
                            Shape::box(0.6, 0.3), osculate::test::regular(5, 0.6)};
    for (const double x : {0.0, 1.1}) {
      WorldBody& body =
          bodies_.emplace_back(SceneBody{.shape = shapes[bits_() % 4], .mass = Mass{}}, Scene(), 0);
      const Vec2 velocity{0.2 * draw(), most_turn * draw()};
      body.path = {0,
                   {around.position + Vec2{x, 0.3 * draw()},
                    velocity,
                    {0.3 * draw(), draw()},
                    around.angle + 3 * draw(),
                    most_turn * draw()},
                   1};
    }
  }

  /// An upper bound on the least gap, from a library call that shares no code with the proof.
  [[nodiscard]] double least_gap() const {
    double least = never;
    for (int k = 0; k <= 32; ++k) {
      const auto gap = gap_at({bodies_[0].shape, bodies_[0].path.motion},
                              {bodies_[1].shape, bodies_[1].path.motion}, k / 32.0);
      least = std::min(least, gap.value.hi);
    }
    return least;
  }

  [[nodiscard]] bool proves(double floor) const {
    std::array<std::array<Frame, 3>, 2> frames;
    for (int k = 0; k < 6; ++k) frames[k / 3][k % 3] = Frame(bodies_[k / 3].path.pose(k % 3 / 2.0));
    const auto stepped = [&](int i) {
      return SteppedBody{bodies_[i], bodies_[i].path, {frames[i].data(), &frames[i][1], &frames[i][2]}};
    };
    const AxisSearch at_start({bodies_[0], 0, frames[0][0]}, {bodies_[1], 1, frames[1][0]}, {0, 0});
    Tally tally;
    return prove_depth(stepped(0), stepped(1), floor, at_start.widest(), tally);
  }

 private:
  double draw() { return static_cast<double>(bits_()) / 0x1p31 - 1; }

  std::mt19937 bits_;
  std::vector<WorldBody> bodies_;
};

TEST(DepthProof, NeverProvesAGapThatIsNotKeptAndProvesMostThatAre) {
  int near_misses = 0;
  int proved = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const RandomStep step(seed, seed % 2 == 0 ? 0.3 : 2);
    const double least = step.least_gap();
    if (least > 0 || least < -0.15) continue;
    ++near_misses;
    EXPECT_FALSE(step.proves(least + 1e-9)) << seed;
    proved += step.proves(least - 0.04) ? 1 : 0;
  }
  EXPECT_GT(near_misses, 200);
  EXPECT_GT(proved, 0.97 * near_misses);
}

// The bodies hardly turn, so the parabola is almost exact and rounding is the larger error.
TEST(DepthProof, AllowsForTheRoundingOfLargePositionsAndAngles) {
  for (const Pose around : {Pose{{1e11, -1e11}, 0}, Pose{{}, 1e11}}) {
    int proved = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
      const RandomStep step(seed, 1e-6, around);
      const double least = step.least_gap();
      if (least > 0 || least < -0.15) continue;
      EXPECT_FALSE(step.proves(least + 1e-7)) << seed;
      proved += step.proves(least - 0.04) ? 1 : 0;
    }
    EXPECT_GT(proved, 15);
  }
}

TEST(DepthProof, ASmallTurnOfAFrameIsAsAccurateAsTheLibrarysCosine) {
  for (int k = -100; k <= 100; ++k) {
    Frame frame({{}, 0.75});
    frame.turn(k / 2048.0);
    EXPECT_TRUE(near(frame.rotation, Frame({{}, 0.75 + k / 2048.0}).rotation, 5e-16)) << k;
  }
}

}  // namespace
}  // namespace osculate::world::test
