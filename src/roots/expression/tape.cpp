#include "roots/expression/tape.hpp"

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

namespace osculate::detail {
namespace {

/// A bound on the degree of a step as a polynomial, from the degrees of its operands. It is above
/// `most_terms` for a step that is not a polynomial.
int degree_of(Tape::Op op, int a, int b) {
  using Op = Formula::Op;
  if (op == Op::add || op == Op::subtract) return std::max(a, b);
  if (op == Op::multiply || op == Op::square) return std::min(a + b, most_terms + 1);
  if (op == Op::divide && b == 0) return a;
  return a + b == 0 ? 0 : most_terms + 1;
}

}  // namespace

Tape::Tape(const Expression& expression) {
  std::unordered_map<const Formula*, std::uint32_t> placed;
  std::map<std::tuple<Op, std::uint32_t, std::uint32_t, double>, std::uint32_t> known;
  for (std::vector<const Formula*> pending{Formula::of(expression).get()}; !pending.empty();) {
    const Formula& formula = *pending.back();
    Step step{formula.op, 0, 0, formula.value, formula.op == Op::variable ? 1 : 0};
    if (step.has_operands()) {
      if (!placed.contains(formula.a.get()) || !placed.contains(formula.b.get())) {
        pending.push_back(placed.contains(formula.a.get()) ? formula.b.get() : formula.a.get());
        continue;
      }
      step.a = placed[formula.a.get()];
      step.b = placed[formula.b.get()];
      if ((step.op == Op::add || step.op == Op::multiply) && step.a > step.b) std::swap(step.a, step.b);
      if (step.op == Op::multiply && step.a == step.b) step.op = Op::square;
      step.degree = degree_of(step.op, steps[step.a].degree, steps[step.b].degree);
    }
    const auto [entry, is_new] = known.try_emplace({step.op, step.a, step.b, step.value}, steps.size());
    if (is_new) steps.push_back(step);
    placed[&formula] = entry->second;
    pending.pop_back();
  }
}

Tape::Tape(const Tape& whole, std::uint32_t last, std::vector<std::uint32_t>& origins) {
  origins.clear();
  for (std::set<std::uint32_t, std::greater<>> pending{last}; !pending.empty();
       pending.erase(pending.begin())) {
    const Step& step = whole.steps[origins.emplace_back(*pending.begin())];
    if (step.has_operands()) pending.insert({step.a, step.b});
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
  }
}

}  // namespace osculate::detail
