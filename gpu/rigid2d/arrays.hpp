#pragma once

// Reads one query from a job's arrays, and writes its result to them.

#include "gpu/rigid2d/job.hpp"
#include "gpu/rigid2d/lane.hpp"

namespace osculate::detail::device {

template <class Value>
OSCULATE_PORTABLE Value entry_or_zero(const Value* array, std::uint32_t i) {
  return array == nullptr ? Value{} : array[i];
}

struct LoadedBody {
  std::uint32_t shape;  ///< Past the last one if the body does not exist.
  Motion motion;
};

OSCULATE_PORTABLE LoadedBody load_body(const gpu::Bodies& bodies, std::uint32_t query) {
  const std::uint32_t i = bodies.index == nullptr ? query : bodies.index[query];
  if (bodies.index != nullptr && i >= bodies.size) return {0xFFFFFFFFU, {}};
  return {entry_or_zero(bodies.shape, i),
          {entry_or_zero(bodies.position, i), entry_or_zero(bodies.velocity, i),
           entry_or_zero(bodies.acceleration, i), entry_or_zero(bodies.angle, i),
           entry_or_zero(bodies.angular_velocity, i), entry_or_zero(bodies.centre, i)}};
}

OSCULATE_PORTABLE Request load_request(const Job& job, std::uint32_t i) {
  if (job.windows == nullptr) return job.request;
  return {job.windows[i], job.separations[i], job.slops[i], job.tolerances[i]};
}

/// For anything but a hit.
OSCULATE_PORTABLE void write_progress(const Job& job, std::uint32_t i, Progress progress, double t_safe,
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

OSCULATE_PORTABLE void write_hit(const Job& job, std::uint32_t i, const Verdict& hit, unsigned bits = 0) {
  const Site& a = hit.contacts[0].site[0];
  const Site& b = hit.contacts[0].site[1];
  write_progress(job, i, Progress::hit, hit.safe,
                 bits | (a.on_face ? note::on_face_of_a : 0) | (b.on_face ? note::on_face_of_b : 0));
  write_place(job.results, i, {hit.lo, hit.hi}, hit.contacts[0].point, hit.normal);
  if (job.namings != nullptr) job.namings[i] = {a.along, a.index, b.index};
}

/// The k-th listed query.
OSCULATE_PORTABLE void gather(const Job& job, std::uint32_t k) {
  const std::uint32_t i = job.list[k];
  const LoadedBody a = load_body(job.a, i);
  const LoadedBody b = load_body(job.b, i);
  job.questions[k] = {i, a.shape, b.shape, a.motion, b.motion};
}

OSCULATE_PORTABLE void scatter(const Job& job, std::uint32_t k) {
  const Answer& answer = job.answers[k];
  write_progress(job, answer.index, answer.outcome, answer.t_safe);
  write_place(job.results, answer.index, answer.t, answer.point, answer.normal);
}

}  // namespace osculate::detail::device
