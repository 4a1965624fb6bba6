// What the filter tries for one pair of parts, once conservative advancement has given up.

#include "ccd/rigid3d/advance/overlap.hpp"
#include "ccd/rigid3d/advance/slop.hpp"
#include "ccd/rigid3d/advance/upright.hpp"

namespace osculate::detail::rigid3d {

std::optional<double> resume(RunTask run, const Task& task, double clear_until, space::Impact& impact) {
  const Settings& settings = *task.settings;
  const bool starts_apart = clear_until > settings.window.lo;
  if (starts_apart && !has_slop(settings)) return clear_until;
  const std::optional<Approach> start = approach_at_start(task);
  if (!start) return clear_until;
  if (settle_upright(*start, settings, impact)) return std::nullopt;
  if (has_slop(settings)) return run_with_slop(run, task, *start, clear_until, impact);
  return settle_overlap(task, *start, impact) ? std::nullopt : std::optional(clear_until);
}

}  // namespace osculate::detail::rigid3d
