#pragma once

#include "io/text/records.hpp"

#include <osculate/world.hpp>

namespace osculate::io {

/// The record of `osculate simulate`. The world checks its numbers.
struct SceneRecord : RecordInfo {
  world::Scene scene;
  double duration = 0;
  std::string name;
  std::vector<std::string> body_names;
};

[[nodiscard]] SceneRecord read_scene(const Record& record);

/// The word for a kind of joint in a scene file.
[[nodiscard]] std::string_view joint_type_name(world::SceneJoint::Kind kind);

}  // namespace osculate::io
