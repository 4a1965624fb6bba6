// The loop of conservative advancement for one task. This file is included after step.inl and depth.inl,
// where a `Real` holds a number of one query.

/// Runs a task to its verdict, without allocating. `Features` has the members of `scalar::FeaturesBy`.
/// `stepped` is called with the time that each step reaches. It gives up after `step_limit`, if not before.
template <class Features, class Observer>
OSCULATE_PORTABLE void run_to_verdict(const Task& task, Verdict& verdict, Observer stepped,
                                      double step_limit = out_of_reach) {
  double rows[row::total];  // NOLINT(modernize-avoid-c-arrays): not cleared
  const Column column{rows, 1};
  HullPair pair;
  fill_uncleared(task, column, pair);
  prepare(column);
  column[row::level_error] = task.margin;
  column[row::steps_left] = scalar::minimum(column[row::steps_left], step_limit);
  for (skip_by_circles(column); column[row::flag] < flag::missed; skip_by_circles(column)) {
    compute_poses(column);
    if (pair.features.owner < 0 || column[row::flag] == flag::needs_features) {
      const scalar::Next next = Features::choose(pair, column);
      if (next == scalar::Next::give_up) break;
      if (next == scalar::Next::measure_depth) {
        measure_depth(column);
        return scalar::read_overlap(pair, column, verdict);
      }
    }
    step(column);
    if (column[row::flag] == flag::missed) break;
    stepped(column[row::time]);
    if (column[row::flag] > flag::missed && !Features::conclude(pair, column, verdict)) return;
  }
  const bool missed = column[row::flag] == flag::missed;
  if (missed) stepped(task.end);
  scalar::read_progress(column, missed ? Outcome::miss : Outcome::undecided, verdict);
}
