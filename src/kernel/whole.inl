// The filter on one task, to its verdict. Included after kernel/step.inl, where a column is one query.

/// It allocates nothing. `stepped` is told the time that each step reaches.
template <int capacity, class Observer>
OSCULATE_PORTABLE Verdict run_with_room(const Task& task, int count, Observer stepped) {
  double rows[row::total<capacity>];  // NOLINT(modernize-avoid-c-arrays)
  const Column column{rows, 1, capacity};
  fill(task, column, count <= 8 ? 8 : (count + 7) / 8 * 8);
  column[row::time] = column[row::steps_left] = 0;
  if (any(prepare(column))) {
    stepped(task.end);
    return verdict_at(task.start, Outcome::miss);
  }
  // A vector takes all of a few corners at once, so knowing their number would only cost branches.
  const bool all = capacity <= 2 * width && task.clearance <= 0;
  for (;;) {
    step(column, all ? capacity : task.hull[0]->count, all ? capacity : task.hull[1]->count);
    stepped(column[row::flag] == flag::missed ? task.end : column[row::time]);
    if (column[row::flag] == 0) continue;
    if (const Verdict verdict = read_verdict(task, column); verdict.outcome != Outcome::running)
      return verdict;
  }
}

template <class Observer>
OSCULATE_PORTABLE Verdict run_whole(const Task& task, Observer stepped) {
  const int count = task.hull[0]->count < task.hull[1]->count ? task.hull[1]->count : task.hull[0]->count;
  if (width > 1 && count <= Hull::few_corners)
    return run_with_room<Hull::few_corners>(task, Hull::few_corners, stepped);
  return run_with_room<Hull::most_corners>(task, count, stepped);
}
