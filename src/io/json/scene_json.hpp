#pragma once

#include "io/text/records.hpp"

#include <osculate/world.hpp>

namespace osculate::io {

/// A scene as a file gives it. Its numbers are for the world to check.
struct Staged : Identity {
  world::Scene scene;
  double duration = 0;
  std::string name;
  std::vector<std::string> body_names;
};

[[nodiscard]] Staged read_scene(const Record& record);

}  // namespace osculate::io
