#pragma once

// Reads one query from a job's arrays, and writes its result to them.

#include "ccd/rigid2d/motion/members.hpp"
#include "gpu/rigid2d/job.hpp"
#include "gpu/rigid2d/lane.hpp"

namespace osculate::detail::device {

template <class Value>
OSCULATE_PORTABLE Value entry_or_zero(const Value* array, std::uint32_t i) {
  return array == nullptr ? Value{} : array[i];
}

struct LoadedBody {
  std::uint32_t shape;  ///< Past the last shape if the body does not exist.
  Motion motion;
};

OSCULATE_PORTABLE LoadedBody load_body(const gpu::Bodies& bodies, std::uint32_t query) {
  const std::uint32_t i = bodies.index == nullptr ? query : bodies.index[query];
  if (bodies.index != nullptr && i >= bodies.size) return {0xFFFFFFFFU, {}};
  LoadedBody body{entry_or_zero(bodies.shape, i), {}};
  for_each_motion_member(
      [i](const char* /*name*/, auto& value, const auto* array) { value = entry_or_zero(array, i); },
      body.motion, bodies);
  return body;
}

OSCULATE_PORTABLE Request load_request(const RigidJob& job, std::uint32_t i) {
  if (job.windows == nullptr) return job.request;
  return {job.windows[i], job.separations[i], job.slops[i], job.tolerances[i]};
}

/// Writes the members that every outcome has. `bits` are those of `note`.
OSCULATE_PORTABLE void write_progress(const RigidJob& job, std::uint32_t i, Progress progress, double t_safe,
                                      unsigned bits = 0) {
  job.results.outcome[i] = progress;
  job.results.t_safe[i] = t_safe;
  if (job.notes != nullptr) job.notes[i] = static_cast<std::uint8_t>(bits);
}

OSCULATE_PORTABLE void write_place(const gpu::Results& results, std::uint32_t i, Interval t,
                                   const Vec2& point, const Vec2& normal) {
  if (results.t != nullptr) results.t[i] = t;
  if (results.point != nullptr) results.point[i] = point;
  if (results.normal != nullptr) results.normal[i] = normal;
}

OSCULATE_PORTABLE void write_hit(const RigidJob& job, std::uint32_t i, const Verdict& hit,
                                 unsigned bits = 0) {
  const Site& a = hit.contacts[0].site[0];
  const Site& b = hit.contacts[0].site[1];
  write_progress(job, i, Progress::hit, hit.safe,
                 bits | (a.on_face ? note::on_face_of_a : 0) | (b.on_face ? note::on_face_of_b : 0));
  write_place(job.results, i, {hit.lo, hit.hi}, hit.contacts[0].point, hit.normal);
  if (job.features != nullptr) job.features[i] = {a.along, a.index, b.index};
}

OSCULATE_PORTABLE RigidKind::Question read_question(const RigidJob& job, std::uint32_t i) {
  const LoadedBody a = load_body(job.a, i);
  const LoadedBody b = load_body(job.b, i);
  return {i, a.shape, b.shape, a.motion, b.motion};
}

OSCULATE_PORTABLE void write_answer(const RigidJob& job, const RigidKind::Answer& answer) {
  write_progress(job, answer.index, answer.outcome, answer.t_safe);
  write_place(job.results, answer.index, answer.t, answer.point, answer.normal);
}

}  // namespace osculate::detail::device
