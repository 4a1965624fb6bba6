// The filter on one task, for vectors of one lane.

[[gnu::noinline]] inline void run_one_round(std::array<Round, 1>& one) {
  run_round(one, [] {});
}

/// What `run_filter` returns, for a query that has left its lane.
OSCULATE_HOST std::optional<double> outcome_of(const Round& q, space::Impact& impact) {
  if (q.missed != 0) {
    write_miss(read_lane(q.end, 0), impact);
    return std::nullopt;
  }
  if (q.near != 0 && prove_hit_in(q, 0, impact)) return std::nullopt;
  return read_lane(q.t, 0);
}

inline std::optional<double> run_to_end(const Task& task, space::Impact& impact) {
  std::array<Round, 1> one{};
  Round& q = one[0];
  if (!load_query(task, 0, q)) return task.settings->window.lo;
  while (q.busy != 0) run_one_round(one);
  return outcome_of(q, impact);
}
