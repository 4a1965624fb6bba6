#include "io/json/problem_json.hpp"

#include "io/json/json_fields.hpp"
#include "io/json/json_writer.hpp"

namespace osculate::io {
namespace {

constexpr int most_rows = static_cast<int>(limits::rows);

std::vector<double> read_numbers(Field& field) {
  std::vector<double> numbers;
  for_each_item(field, "a list of numbers", [&](Field& item) { numbers.push_back(read_number(item)); });
  return numbers;
}

std::vector<solver::Entry> read_triplets(Field& field) {
  std::vector<solver::Entry> entries;
  std::array<std::size_t, 3> counts{};
  Keys keys{"rows", "cols", "values"};
  keys.read_members(field, [&](Field& member) {
    const std::size_t which = member.key == "rows" ? 0 : member.key == "cols" ? 1 : 2;
    counts[which] = for_each_item(member, "a list of numbers", [&](Field& item) {
      solver::Entry& entry = *item.index < entries.size() ? entries[*item.index] : entries.emplace_back();
      if (which == 2) {
        entry.value = read_number(item);
      } else {
        (which == 0 ? entry.row : entry.column) = static_cast<std::uint32_t>(read_whole(item, 0, most_rows));
      }
    });
  });
  keys.require(field, {"rows", "cols", "values"});
  if (counts[0] != counts[1] || counts[0] != counts[2])
    field.refuse(fmt::format("rows, cols and values must be as long as each other, but have {} entries",
                             fmt::join(counts, ", ")));
  return entries;
}

void read_problem_member(Field& member, ProblemRecord& parsed) {
  solver::Problem& problem = parsed.problem;
  if (member.key == "id") parsed.id = compact_json(member);
  if (member.key == "dimension") problem.dimension = read_whole(member, 2, 3);
  if (member.key == "W") problem.W = read_triplets(member);
  if (member.key == "q") problem.q = read_numbers(member);
  if (member.key == "mu") problem.mu = read_numbers(member);
  if (member.key == "unilateral")
    problem.unilateral = static_cast<std::size_t>(read_whole(member, 0, most_rows));
  if (member.key == "bilateral")
    problem.bilateral = static_cast<std::size_t>(read_whole(member, 0, most_rows));
  if (member.key == "r") parsed.guess = read_numbers(member);
}

void tabulate_rows(std::string& out, const solver::Problem& problem, const solver::Solution& solution) {
  const auto dimension = static_cast<std::size_t>(problem.dimension);
  const std::size_t in_contacts = problem.mu.size() * dimension;
  out += fmt::format("{:<8} {:<20} {:<24} {}\n", "row", "of", "r", "u");
  for (std::size_t i = 0; i < solution.r.size(); ++i) {
    const std::string of = i < in_contacts ? fmt::format("contact {} {}", i / dimension,
                                                         i % dimension == 0 ? "normal" : "tangent")
                           : i < in_contacts + problem.unilateral ? "unilateral"
                                                                  : "bilateral";
    out += fmt::format("{:<8} {:<20} {:<24} {}\n", i, of, solution.r[i] + 0.0, solution.u[i] + 0.0);
  }
}

}  // namespace

ProblemRecord read_problem(const Record& record) {
  ProblemRecord parsed;
  read_record(record, parsed, [&parsed](Field& root) {
    Keys keys{"id", "dimension", "W", "q", "mu", "unilateral", "bilateral", "r"};
    keys.read_members(root, [&parsed](Field& member) { read_problem_member(member, parsed); });
    keys.require(root, {"dimension", "W", "q", "mu"});
  });
  return parsed;
}

void write_solution(std::string& out, const ProblemRecord& parsed, const solver::Solution& solution,
                    solver::Method method, double seconds, bool as_json) {
  if (!as_json) {
    out += fmt::format(
        "problem {}: {} {}: residual {:.3g} after {} iterations, in {:.3g} s\n", plain_id(parsed.id),
        name(method),
        solution.converged() ? "converged" : fmt::format("did NOT converge ({})", name(solution.stop)),
        solution.residual, solution.iterations, seconds);
    return tabulate_rows(out, parsed.problem, solution);
  }
  write_line(out, [&](JsonWriter& line) {
    line.members("id", RawJson{parsed.id}, "solver", name(method), "converged", solution.converged());
    line.members("stop", name(solution.stop), "residual", solution.residual, "iterations",
                 solution.iterations);
    line.members("solve_seconds", seconds, "r", solution.r, "u", solution.u);
  });
}

}  // namespace osculate::io
