#include "roots/expression/tape.hpp"

#include <map>
#include <memory_resource>
#include <tuple>
#include <unordered_map>

namespace osculate::detail {
namespace {

/// A bound on the degree of a step as a polynomial, from the degrees of its operands. It is above
/// `most_terms` for a step that is not a polynomial.
int degree_of(Tape::Op op, int a, int b) {
  using Op = Formula::Op;
  if (op == Op::add || op == Op::subtract || op == Op::select) return std::max(a, b);
  if (op == Op::floor) return 0;
  if (op == Op::multiply || op == Op::square) return std::min(a + b, most_terms + 1);
  if (op == Op::divide && b == 0) return a;
  return a + b == 0 ? 0 : most_terms + 1;
}

Break break_of(const Formula& formula) {
  using Op = Formula::Op;
  using Domain = SpecialFunction::Domain;
  switch (formula.op) {
    case Op::abs: return Break::kink;
    case Op::select: return formula.value == 1 ? Break::kink : Break::jump;
    case Op::floor: return Break::jump;
    case Op::sqrt:
    case Op::power: return Break::closed_edge;
    case Op::log: return Break::open_edge;
    case Op::divide: return Break::pole;
    case Op::special: {
      const Domain domain = formula.function->domain(formula.value);
      return domain == Domain::positive       ? Break::open_edge
             : domain == Domain::not_negative ? Break::closed_edge
                                              : Break::none;
    }
    default: return Break::none;
  }
}

}  // namespace

Expression Tape::Step::applied_to(const Expression& new_a, const Expression& new_b,
                                  const Expression& new_critical) const {
  if (!has_operands()) return Formula::leaf(op, value);
  return Formula::make({.op = op, .value = value, .function = function}, new_a, new_b, new_critical);
}

Tape::Tape(std::span<const Expression> expressions) {
  // For a short formula, allocations would cost as much as the search for its roots.
  std::array<std::byte, 4096> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size());
  std::pmr::unordered_map<const Formula*, std::uint32_t> placed(32, &memory);
  using Key = std::tuple<Op, std::uint32_t, std::uint32_t, std::uint32_t, double, const SpecialFunction*>;
  std::pmr::map<Key, std::uint32_t> known(&memory);
  std::pmr::vector<const Formula*> pending(&memory);
  steps.reserve(16);
  for (const Expression& expression : expressions) pending.push_back(Formula::of(expression).get());
  while (!pending.empty()) {
    const Formula& formula = *pending.back();
    Step step{.op = formula.op,
              .at_zero = break_of(formula),
              .degree = formula.op == Op::variable ? 1 : 0,
              .value = formula.value,
              .function = formula.function};
    if (step.has_operands()) {
      const std::array operands{formula.a.get(), formula.b.get(), formula.critical.get()};
      const auto* const missing = std::ranges::find_if(
          operands, [&placed](const Formula* operand) { return !placed.contains(operand); });
      if (missing != operands.end()) {
        pending.push_back(*missing);
        continue;
      }
      step.a = placed[formula.a.get()];
      step.b = placed[formula.b.get()];
      if ((step.op == Op::add || step.op == Op::multiply) && step.a > step.b) std::swap(step.a, step.b);
      if (step.op == Op::multiply && step.a == step.b) step.op = Op::square;
      step.critical = step.at_zero == Break::none ? step.a : placed[formula.critical.get()];
      step.degree = degree_of(step.op, steps[step.a].degree, steps[step.b].degree);
    }
    const auto [entry, is_new] =
        known.try_emplace({step.op, step.a, step.b, step.critical, step.value, step.function}, steps.size());
    if (is_new) steps.push_back(step);
    placed[&formula] = entry->second;
    pending.pop_back();
  }
  for (const Expression& expression : expressions) results.push_back(placed[Formula::of(expression).get()]);
}

Tape::Tape(const Tape& whole, std::uint32_t last, std::vector<std::uint32_t>& origins) {
  origins.clear();
  origins.reserve(16);
  // A heap gives the steps from the last to the first, so the copies of a step come together.
  thread_local std::vector<std::uint32_t> pending;
  for (pending.assign(1, last); !pending.empty();) {
    std::ranges::pop_heap(pending);
    const std::uint32_t next = pending.back();
    pending.pop_back();
    if (!origins.empty() && origins.back() == next) continue;
    const Step& step = whole.steps[origins.emplace_back(next)];
    if (!step.has_operands()) continue;
    for (const std::uint32_t operand : {step.a, step.b, step.critical}) {
      pending.push_back(operand);
      std::ranges::push_heap(pending);
    }
  }
  std::ranges::reverse(origins);
  const auto place = [&origins](std::uint32_t origin) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(origins, origin) - origins.begin());
  };
  steps.reserve(origins.size());
  for (const std::uint32_t origin : origins) {
    Step& step = steps.emplace_back(whole.steps[origin]);
    step.a = place(step.a);
    step.b = place(step.b);
    step.critical = place(step.critical);
  }
}

}  // namespace osculate::detail
