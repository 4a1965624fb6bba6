// The chart of a product, a quotient or a power follows from those of its operands, with no arithmetic. Any
// other step is searched, on each stretch between the marks of its guards.

#include "roots/expression/chart.hpp"

#include "roots/expression/search.hpp"

#include <map>

namespace osculate::detail {
namespace {

using Op = Tape::Op;

/// Walks along several charts at once, stopping at each point that any has a mark on.
class Walk {
 public:
  Walk(std::vector<const Chart*> charts, Effort& effort)
      : charts_(std::move(charts)), passed_(charts_.size()), here_(charts_.size()), effort_(effort) {}

  /// Moves to the next point, and gives what its marks share. Nothing after the last.
  std::optional<Mark> next() {
    if (passed_[0] == charts_[0]->marks.size()) return std::nullopt;
    effort_.budget.spend(2 * charts_.size());
    Mark least;
    for (std::size_t i = 0; i < charts_.size(); ++i) {
      const Mark& mark = charts_[i]->marks[passed_[i]];
      const std::optional<int> order = i == 0 ? -1 : order_of(mark, i, least);
      here_[i] = order.value_or(0) <= 0 ? &mark : nullptr;
      if (order == -1) {
        std::fill_n(here_.begin(), i, nullptr);
        least = {mark.at};
        at_end_ = is_last(i);
      }
      if (here_[i] != nullptr) join(least, mark, order.has_value());
    }
    for (std::size_t i = 0; i < charts_.size(); ++i) passed_[i] += here_[i] != nullptr ? 1 : 0;
    return least;
  }

  [[nodiscard]] bool at_end() const { return at_end_; }
  /// That chart's mark at this point, or one that says nothing.
  [[nodiscard]] const Mark& mark(std::size_t i) const {
    static const Mark none;
    return here_[i] != nullptr ? *here_[i] : none;
  }
  /// That chart's sign just above this point. @pre It is not the end.
  [[nodiscard]] Sign sign(std::size_t i) const { return charts_[i]->signs[passed_[i] - 1]; }

 private:
  [[nodiscard]] bool is_last(std::size_t i) const { return passed_[i] + 1 == charts_[i]->marks.size(); }

  /// The end of the interval is above every other mark, however near.
  std::optional<int> order_of(const Mark& mark, std::size_t i, const Mark& least) {
    if (is_last(i) || at_end_) return (is_last(i) ? 1 : 0) - (at_end_ ? 1 : 0);
    return compare(*mark.at, *least.at, effort_);
  }

  static void join(Mark& shared, const Mark& mark, bool surely_equal) {
    shared.undefined = shared.undefined || mark.undefined;
    shared.proved = shared.proved && mark.proved && surely_equal;
    shared.surely_undefined = shared.surely_undefined || mark.surely_undefined;
    if (mark.halo || !surely_equal) shared.widen(mark.extent());
  }

  std::vector<const Chart*> charts_;
  std::vector<std::size_t> passed_;
  std::vector<const Mark*> here_;
  bool at_end_ = false;
  Effort& effort_;
};

bool follows_from_operands(Op op) {
  return op == Op::multiply || op == Op::divide || op == Op::power || op == Op::square || op == Op::sqrt ||
         op == Op::abs || op == Op::atan;
}

Sign sign_of_product(Sign a, Sign b) {
  if (a == Sign::zero || b == Sign::zero) return Sign::zero;
  if (a == Sign::unknown || b == Sign::unknown) return Sign::unknown;
  return a == b ? Sign::positive : Sign::negative;
}

/// Unknown if it rounds.
double scaled_order(double order, double factor) {
  const double result = order * factor;
  return order == 0 ? 0 : result != 0 && std::fma(order, factor, -result) == 0 ? result : NAN;
}

/// `exponent` is that of a power, or NaN if it is no double.
double order_of_step(Op op, double exponent, double a, double b) {
  switch (op) {
    case Op::multiply:
    case Op::square: return a + b;
    case Op::sqrt: return scaled_order(a, 0.5);
    case Op::power: return scaled_order(a, exponent);
    default: return a;
  }
}

void set_undefined(Mark& mark, const Mark& guard) {
  mark.undefined = true;
  mark.surely_undefined = mark.surely_undefined || guard.proved;
}

Chart combine(const Tape::Step& step, double exponent, const Chart& a, const Chart& b, Effort& effort) {
  Chart chart;
  for (Walk walk({&a, &b}, effort); std::optional<Mark> mark = walk.next();) {
    for (const int side : {0, 1})
      mark->order[side] =
          order_of_step(step.op, exponent, walk.mark(0).order[side], walk.mark(1).order[side]);
    if (step.op == Op::divide && walk.mark(1).is_root()) set_undefined(*mark, walk.mark(1));
    if (!mark->is_root() && !mark->undefined && !chart.marks.empty() && !walk.at_end()) continue;
    chart.marks.push_back(std::move(*mark));
    if (!walk.at_end())
      chart.signs.push_back(step.op == Op::atan ? walk.sign(0) : sign_of_product(walk.sign(0), walk.sign(1)));
  }
  return chart;
}

void check_guard(Op op, const Chart& guard, BudgetMeter& budget) {
  for (std::size_t i = 0; i < guard.signs.size(); ++i) {
    const Sign sign = guard.signs[i];
    const char* what = op == Op::divide ? "a divisor"
                       : op == Op::log  ? "the argument of a logarithm, or the base of a power,"
                       : op == Op::abs  ? "the argument of abs"
                       : op == Op::sqrt ? "the argument of a square root"
                                        : "the base of a power that is not whole";
    if (sign == Sign::unknown)
      throw Error(std::string(what) + " cannot be told from zero at the deepest precision");
    if (sign == Sign::zero && (op == Op::divide || op == Op::log))
      throw DomainError(std::string(what) + " is zero", guard.stretch(i, budget));
    if (sign == Sign::negative && op != Op::divide && op != Op::abs)
      throw DomainError(std::string(what) + " is negative", guard.stretch(i, budget));
  }
}

/// What happens at a root of each guard.
using Guards = std::map<std::uint32_t, Edge::Kind>;

Guards guards_of(const Tape& tape) {
  Guards guards;
  for (const Tape::Step& step : tape.steps) {
    if (const std::optional<std::uint32_t> guard = step.guard()) {
      using enum Edge::Kind;
      guards[*guard] = std::max(guards[*guard], step.op == Op::abs                            ? smooth
                                                : step.op == Op::divide || step.op == Op::log ? undefined
                                                                                              : steep);
    }
  }
  return guards;
}

/// The walk's first chart is the bare one, and the others are the guards'.
Edge edge_at(Mark mark, const Walk& walk, const Guards& guards, const std::shared_ptr<const Tape>& tape,
             Effort& effort) {
  Edge edge{std::move(mark)};
  for (std::size_t i = 0; const auto& [guard, kind] : guards) {
    if (!walk.mark(++i).is_root()) continue;
    edge.kind = std::max(edge.kind, kind);
    edge.vanishing.push_back(guard);
    if (kind == Edge::Kind::undefined) set_undefined(edge.mark, walk.mark(i));
  }
  if (edge.mark.undefined) edge.kind = Edge::Kind::undefined;
  if (edge.mark.proved || edge.mark.undefined) return edge;

  // In a cluster the guards can have any sign, so nothing may be assumed of them.
  const Precision precision = refine_fully(*edge.mark.at, effort);
  edge.sign_in_cluster = Branch(tape).taylor(edge.mark.extent(), 0, effort.budget)[0].sign();
  if (edge.sign_in_cluster == 0) edge.mark.order = {NAN, NAN};
  return edge;
}

Chart search_step(const Tape& whole, std::uint32_t last, const Chart& bare, const std::vector<Chart>& charts,
                  Effort& effort) {
  std::vector<std::uint32_t> origins;
  const auto tape = std::make_shared<const Tape>(whole, last, origins);
  const Guards guards = guards_of(*tape);
  std::vector<const Chart*> walked{&bare};
  for (const auto& guard : guards) walked.push_back(&charts[origins[guard.first]]);

  Chart chart;
  std::optional<Edge> from;
  std::shared_ptr<Branch> branch;
  for (Walk walk(walked, effort); std::optional<Mark> mark = walk.next();) {
    effort.budget.spend(tape->steps.size());
    Edge edge = edge_at(std::move(*mark), walk, guards, tape, effort);
    if (tape->steps.back().op == Op::exp) {
      // It is positive, however far below any precision.
      chart.marks.emplace_back(edge.mark).order = {};
      if (from) chart.signs.push_back(Sign::positive);
    } else if (from) {
      search(branch, {*from, edge}, effort, chart);
    }
    if (walk.at_end()) break;
    from = std::move(edge);
    branch = std::make_shared<Branch>(tape);
    for (std::size_t i = 0; const auto& guard : guards) branch->assume(guard.first, walk.sign(++i));
  }
  return chart;
}

/// For each step, the last that needs its chart; 0 if none does.
std::vector<std::size_t> last_uses(const Tape& tape) {
  std::vector<std::size_t> uses(tape.steps.size());
  uses.back() = SIZE_MAX;
  for (std::size_t i = uses.size(); i-- > 0;) {
    const Tape::Step& step = tape.steps[i];
    if (const std::optional<std::uint32_t> guard = step.guard()) uses[*guard] = SIZE_MAX;
    if (uses[i] == 0 || !follows_from_operands(step.op)) continue;
    for (const std::uint32_t operand : {step.a, step.b}) uses[operand] = std::max(uses[operand], i);
  }
  return uses;
}

}  // namespace

Chart chart_of(const Tape& tape, Interval interval, Effort& effort) {
  const Chart bare{{{std::make_shared<Locus>(interval.lo)}, {std::make_shared<Locus>(interval.hi)}},
                   {Sign::positive}};
  const std::vector<std::size_t> uses = last_uses(tape);
  std::vector<Chart> charts(uses.size());
  for (std::uint32_t i = 0; i < uses.size(); ++i) {
    const Tape::Step& step = tape.steps[i];
    if (const std::optional<std::uint32_t> guard = step.guard())
      check_guard(step.op, charts[*guard], effort.budget);
    if (uses[i] == 0) continue;
    if (!follows_from_operands(step.op)) {
      charts[i] = search_step(tape, i, bare, charts, effort);
      continue;
    }
    const Tape::Step& second = tape.steps[step.b];
    charts[i] =
        combine(step, second.op == Op::constant ? second.value : NAN, charts[step.a], charts[step.b], effort);
    for (const std::uint32_t operand : {step.a, step.b}) {
      if (uses[operand] == i) charts[operand] = {};
    }
  }
  return std::move(charts.back());
}

}  // namespace osculate::detail
