#pragma once

// The filter on shapes of a few convex parts, which it takes a pair of parts at a time.

#include "ccd/rigid3d/advance/task.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"

namespace osculate::detail::rigid3d {

/// Up to this many pairs of parts, trying them all is as fast as a search of the hierarchies, and needs no
/// memory.
inline constexpr std::size_t most_pairs = 16;

/// A body whose parts are all convex. A `Table` is a `SupportTable`, or is derived from one.
template <class Table>
struct BodyOfParts {
  std::span<const Table> parts;
  double reach;  ///< At least the distance of every vertex from the origin.
  const space::Motion* motion;
};

template <class Table>
class PartPairs {
 public:
  OSCULATE_SHARED PartPairs(const BodyOfParts<Table>& a, const BodyOfParts<Table>& b, Runner runner)
      : a_(a), b_(b), runner_(runner) {}

  /// Every pair costs a query of its own, and about a step for each radian.
  [[nodiscard]] OSCULATE_SHARED double likely_steps(Interval window) const {
    const double angle =
        (fastest_turning(*a_.motion) + fastest_turning(*b_.motion)) * std::abs(window.hi - window.lo);
    return static_cast<double>(count()) * (1 + angle);
  }

  /// Returns what `run_filter` does. A hit of one pair is that of the bodies if all other pairs are apart
  /// until its bracket ends.
  [[nodiscard]] OSCULATE_SHARED std::optional<double> answer(const Settings& settings,
                                                             Verdict& verdict) const {
    if (count() == 0 || has_slop(settings)) return settings.window.lo;
    Verdict first{.t = {infinity, infinity}};
    std::size_t first_pair = 0;
    std::size_t last_hit = 0;
    double others_clear_until = infinity;
    for (std::size_t pair = 0; pair < count(); ++pair) {
      if (const std::optional<double> clear_until = run(runner_, task_of(pair, settings), verdict)) {
        if (!(*clear_until > settings.window.lo)) return settings.window.lo;
        others_clear_until = std::min(others_clear_until, *clear_until);
      } else if (verdict.status == Status::hit) {
        last_hit = pair;
        others_clear_until = std::min(others_clear_until, std::max(first.t.lo, verdict.t.lo));
        if (!(verdict.t.lo < first.t.lo)) continue;
        first = verdict;
        first_pair = pair;
      }
    }
    if (first.status == Status::hit && first.t.hi <= others_clear_until && is_safe(first.t_safe, settings)) {
      verdict = first;
      // A later hit has overwritten the contacts.
      if (last_hit != first_pair && !verdict.room.empty())
        return run(runner_, task_of(first_pair, settings), verdict);
      return {};
    }
    const double clear_until = std::min(first.t.lo, others_clear_until);
    if (clear_until < infinity) return clear_until;
    write_miss(settings.window.hi, verdict);
    return {};
  }

 private:
  [[nodiscard]] OSCULATE_SHARED std::size_t count() const { return a_.parts.size() * b_.parts.size(); }

  [[nodiscard]] OSCULATE_SHARED Task task_of(std::size_t pair, const Settings& settings) const {
    return {{&a_.parts[pair / b_.parts.size()], &b_.parts[pair % b_.parts.size()]},
            {a_.motion, b_.motion},
            &settings};
  }

  /// Whether every pair's gap at the time `t` exceeds the errors of the whole bodies' poses.
  [[nodiscard]] OSCULATE_SHARED bool is_safe(double t, Settings settings) const {
    const double lever = taxicab(centre_at(*b_.motion, t) - centre_at(*a_.motion, t)) +
                         (a_.reach + taxicab(a_.motion->centre)) + (b_.reach + taxicab(b_.motion->centre));
    const double errors =
        pose_error(*a_.motion, a_.reach, t, lever) + pose_error(*b_.motion, b_.reach, t, lever);
    settings.window = {t, t};
    settings.separation = above(settings.separation + inflated(errors));
    Verdict miss;
    for (std::size_t pair = 0; pair < count(); ++pair) {
      if (run(runner_, task_of(pair, settings), miss)) return false;
    }
    return true;
  }

  BodyOfParts<Table> a_;
  BodyOfParts<Table> b_;
  Runner runner_;
};

}  // namespace osculate::detail::rigid3d
