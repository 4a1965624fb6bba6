// Prints tables that compare the world with Box2D. Arguments select rows by the start of their names.

#include "scenes.hpp"
#include "world_runs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace osculate::benchmark::worlds {
namespace {

constexpr std::uint64_t scene_seed = 1;

struct Row {
  std::string name;
  /// Prints the row's other cells, and says whether osculate kept its promises.
  std::function<bool()> print;
};

struct Table {
  std::string_view heading;
  std::vector<Row> rows{};
};

TimedScene with_bound(TimedScene timed, double bound) {
  timed.scene.max_penetration = bound;
  return timed;
}

/// The judge sees each of Box2D's steps.
int frames_of(const TimedScene& timed) { return static_cast<int>(std::lround(60 * timed.duration)); }

bool print_speed(const TimedScene& timed) {
  const JudgedRun ours = run_in_osculate(timed, frames_of(timed));
  const JudgedRun theirs = run_in_box2d(timed, frames_of(timed));
  fmt::print("{} / {} | {:.3g} s / {:.3g} s | **{:.2g}** | {:.1e} / {:.1e}", ours.statistics.impacts,
             ours.statistics.steps, ours.seconds, theirs.seconds, theirs.seconds / ours.seconds, ours.deepest,
             theirs.deepest);
  return ours.deepest <= timed.scene.max_penetration;
}

bool print_growth(const TimedScene& few, const TimedScene& many) {
  const int looks = frames_of(many);
  const JudgedRun our_few = run_in_osculate(few, looks);
  const JudgedRun ours = run_in_osculate(many, looks);
  const JudgedRun their_few = run_in_box2d(few, looks);
  const JudgedRun theirs = run_in_box2d(many, looks);
  fmt::print("{} / {} | {:.3g} s / {:.3g} s, **{:.1f}×** | {:.3g} s / {:.3g} s, {:.1f}× | {:.1e} / {:.1e}",
             many.scene.bodies.size() - 3, few.scene.bodies.size() - 3, ours.seconds, our_few.seconds,
             ours.seconds / our_few.seconds, theirs.seconds, their_few.seconds,
             theirs.seconds / their_few.seconds, ours.deepest, theirs.deepest);
  return std::max(ours.deepest, our_few.deepest) <= many.scene.max_penetration;
}

/// False also if osculate gained energy, lost some that it should have kept, or let a pyramid move.
bool print_drift(const TimedScene& timed) {
  const JudgedRun ours = run_in_osculate(timed, 20);
  const JudgedRun theirs = run_in_box2d(timed, 20);
  const double restitution = timed.scene.bodies.back().restitution;
  fmt::print("{} | {} | {} / {} | {:.3g} s, **{:.2g}** | {:.0e} / {:.0e} | {:+.0e} / {:+.0e}", timed.duration,
             restitution, ours.statistics.impacts, ours.statistics.steps, ours.seconds,
             theirs.seconds / ours.seconds, ours.deepest, theirs.deepest, ours.drift, theirs.drift);
  const bool stands = timed.scene.gravity == Vec2{} || ours.moved <= 1e-6;
  return stands && ours.deepest <= timed.scene.max_penetration && ours.drift <= 1e-9 &&
         (restitution < 1 || ours.drift >= -1e-9);
}

int boxes_in(int rows) { return rows * (rows + 1) / 2; }

Table speed_table(bool small) {
  Table table{
      "| scene@bound | impacts / steps | time: ours / Box2D's | Box2D's time over ours | deepest: ours / "
      "Box2D's |"};
  const auto add = [&](std::string name, TimedScene timed, double bound) {
    if (small) timed.duration = 1;
    table.rows.push_back({std::move(name), [timed, bound] { return print_speed(with_bound(timed, bound)); }});
  };
  const TimedScene pile = small ? heap(scene_seed, 9, 3) : heap(scene_seed);
  add("heap@5e-3", pile, 5e-3);
  add("balls@5e-3", balls(scene_seed), 5e-3);
  add("dominoes@5e-3", dominoes(scene_seed), 5e-3);
  add("bridge@5e-3", bridge(scene_seed), 5e-3);
  add("ragdoll@5e-3", ragdoll(scene_seed), 5e-3);
  add("heap@1e-6", pile, 1e-6);
  add("balls@1e-6", balls(scene_seed), 1e-6);
  const int rows = small ? 6 : 91;
  add(fmt::format("wrecked-pyramid-{}@5e-3", boxes_in(rows)), wrecked_pyramid(rows), 5e-3);
  return table;
}

/// Ten times the bodies, in a pit that is ten times as wide, and in one that is wider and higher alike.
Table growth_table(bool small) {
  Table table{"| heap@bound | bodies | our times | Box2D's times | deepest in the larger: ours / Box2D's |"};
  const int count = small ? 4 : 200;
  const int columns = small ? 2 : 10;
  const auto add = [&](std::string name, double widening) {
    TimedScene few = with_bound(heap(scene_seed, count, columns), 5e-3);
    TimedScene many =
        with_bound(heap(scene_seed, 10 * count, static_cast<int>(std::lround(widening * columns))), 5e-3);
    if (small) few.duration = many.duration = 1;
    table.rows.push_back({std::move(name), [few, many] { return print_growth(few, many); }});
  };
  add("wide-heap@5e-3", 10);
  add("scaled-heap@5e-3", std::sqrt(10));
  return table;
}

Table drift_table(bool small) {
  Table table{
      "| scene@bound | duration | restitution | impacts / steps | time, and Box2D's over ours | "
      "deepest: ours / Box2D's | energy drift: ours / Box2D's |"};
  const auto add = [&](std::string name, const TimedScene& timed) {
    table.rows.push_back({std::move(name), [timed] { return print_drift(timed); }});
  };
  const std::vector<int> gases = small ? std::vector{36} : std::vector{100, 1000};
  const std::vector<int> pyramids = small ? std::vector{12} : std::vector{29, 91};
  for (const auto [restitution, time] : {Vec2{1, small ? 5.0 : 150.0}, Vec2{0, 5}}) {
    for (const int count : gases) add(fmt::format("gas-{}@1e-6", count), {gas(count, restitution), time});
    for (const int rows : pyramids)
      add(fmt::format("pyramid-{}@1e-6", boxes_in(rows)), {pyramid(rows, restitution / 2), 10});
  }
  add(fmt::format("gas-{}@1e-3", gases.back()), with_bound({gas(gases.back(), 0), 5}, 1e-3));
  return table;
}

bool print_row(const Row& row) {
  fmt::print("| {} | ", row.name);
  std::fflush(stdout);
  bool right = false;
  try {
    right = row.print();
  } catch (const Error& error) {
    fmt::print("{}", error.what());
  }
  fmt::print("{} |\n", right ? "" : " **FAILED**");
  return right;
}

bool print_table(const Table& table) {
  fmt::print("{}\n|", table.heading);
  for (auto column = std::ranges::count(table.heading, '|'); column > 1; --column) fmt::print("---|");
  fmt::print("\n");
  bool right = true;
  for (const Row& row : table.rows) right = print_row(row) && right;
  fmt::print("\n");
  return right;
}

int print_tables(std::vector<std::string_view> names) {
  const bool small = std::erase(names, "--small") > 0;
  std::vector<Table> tables{speed_table(small), growth_table(small), drift_table(small)};
  std::vector<std::string> known;
  for (const Table& table : tables) {
    for (const Row& row : table.rows) known.push_back(row.name);
  }
  for (const std::string_view name : names) {
    if (std::ranges::any_of(known, [&](const std::string& row) { return row.starts_with(name); })) continue;
    fmt::print(stderr, "usage: osculate_world_benchmark [--small] [START OF A ROW'S NAME]...\nrows: {}\n",
               fmt::join(known, " "));
    return 2;
  }
  const auto is_left_out = [&](const Row& row) {
    return !names.empty() &&
           std::ranges::none_of(names, [&](std::string_view name) { return row.name.starts_with(name); });
  };
  bool right = true;
  for (Table& table : tables) {
    std::erase_if(table.rows, is_left_out);
    if (!table.rows.empty()) right = print_table(table) && right;
  }
  return right ? 0 : 1;
}

}  // namespace
}  // namespace osculate::benchmark::worlds

int main(int argc, char** argv) { return osculate::benchmark::worlds::print_tables({argv + 1, argv + argc}); }
