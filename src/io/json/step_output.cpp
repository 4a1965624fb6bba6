#include "io/json/step_output.hpp"

#include "io/json/json_writer.hpp"

#include <fmt/format.h>

namespace osculate::io {
namespace {

std::string_view features_of_step(const linear::MeshStep& step) {
  return step.kind == linear::Kind::vertex_face ? "vertex-face" : "edge-edge";
}

}  // namespace

std::string step_json(const linear::MeshStep& step) {
  std::string out;
  write_line(out, [&](JsonWriter& json) {
    json.members("status", name(step.status), "t_safe", step.t_safe);
    if (step.status != Status::hit) return;
    json.members("t", step.t, "features", features_of_step(step), "vertices", step.vertices);
    json.members("weights", step.weights, "point", step.point, "normal", step.normal);
  });
  return out;
}

std::string step_text(const linear::MeshStep& step) {
  std::string out = fmt::format("status    {}\nt_safe    {}\n", name(step.status), step.t_safe);
  if (step.status != Status::hit) return out;
  const auto [a, b, c, d] = step.vertices;
  out += fmt::format("t         {} to {}\n", step.t.lo, step.t.hi);
  out += step.kind == linear::Kind::vertex_face
             ? fmt::format("features  vertex {} and face ({}, {}, {})\n", a, b, c, d)
             : fmt::format("features  edges ({}, {}) and ({}, {})\n", a, b, c, d);
  const auto row = [&out](std::string_view label, Vec3 v) {
    out += fmt::format("{:<9} ({:.6g}, {:.6g}, {:.6g})\n", label, v.x + 0.0, v.y + 0.0, v.z + 0.0);
  };
  row("point ~", step.point);
  row("normal ~", step.normal);
  return out;
}

}  // namespace osculate::io
