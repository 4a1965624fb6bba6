#pragma once

#include "study/mass_ratio_scenes.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <ostream>

namespace osculate {

inline std::ostream& operator<<(std::ostream& out, Vec3 v) {
  return out << testing::PrintToString(std::tuple(v.x, v.y, v.z));
}

namespace solver::test {

inline testing::AssertionResult near(Vec3 got, Vec3 want, double within = 1e-9) {
  if (dot(got - want, got - want) <= within * within) return testing::AssertionSuccess();
  return testing::AssertionFailure() << got << " is not " << want;
}

inline RigidBody planar(double mass, double inertia, Vec3 position, Vec3 velocity = {}, double spin = 0) {
  return {1 / mass, {{{}, {}, {0, 0, 1 / inertia}}}, position, velocity, {0, 0, spin}};
}

template <class Work>
testing::AssertionResult refuses(Work work, std::string_view words) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "it was accepted";
}

}  // namespace solver::test
}  // namespace osculate
