// What the filter tries for one pair of parts, once conservative advancement has given up.

#include "ccd/rigid3d/advance/overlap.hpp"
#include "ccd/rigid3d/advance/slop.hpp"
#include "ccd/rigid3d/advance/upright.hpp"

namespace osculate::detail::rigid3d {

OSCULATE_SHARED_CALL std::optional<double> resume(Runner runner, const Task& task, double clear_until,
                                                  Verdict& verdict) {
  const Settings& settings = *task.settings;
  const bool starts_apart = clear_until > settings.window.lo;
  if (starts_apart && !has_slop(settings)) return clear_until;
  const std::optional<Approach> start = approach_at_start(task);
  if (!start) return clear_until;
  if (settle_upright(*start, settings, verdict)) return {};
  if (has_slop(settings)) return run_with_slop(runner, task, *start, clear_until, verdict);
  if (settle_overlap(task, *start, verdict)) return {};
  return clear_until;
}

}  // namespace osculate::detail::rigid3d
