#pragma once

#include <osculate/mesh.hpp>

#include <string>

namespace osculate::io {

/// The step of a deforming mesh as one line of JSON.
[[nodiscard]] std::string step_json(const linear::MeshStep& step);

/// The same as a table of names and values, for people to read.
[[nodiscard]] std::string step_text(const linear::MeshStep& step);

}  // namespace osculate::io
