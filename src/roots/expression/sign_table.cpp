// The sign table of a product, a quotient or a power follows from the tables of its operands, with no
// arithmetic. Any other step is searched for roots, on each stretch between the breakpoints of its critical
// operands (see `Tape::Step::critical_operand`).

#include "roots/expression/sign_table.hpp"

#include "roots/expression/subdivision.hpp"

#include <map>

namespace osculate::detail {
namespace {

using Op = Tape::Op;

/// Moves along several sign tables at once, and stops at each breakpoint of any of them.
class TableCursor {
 public:
  TableCursor(std::vector<const SignTable*> tables, RootContext& context)
      : tables_(std::move(tables)), passed_(tables_.size()), here_(tables_.size()), context_(context) {}

  /// Moves to the next point, and merges the breakpoints that the tables have there. Returns nothing after
  /// the end of the interval.
  std::optional<Breakpoint> next() {
    if (passed_[0] == tables_[0]->points.size()) return std::nullopt;
    context_.budget.spend(2 * tables_.size());
    Breakpoint least;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const Breakpoint& point = tables_[i]->points[passed_[i]];
      const std::optional<int> order = i == 0 ? -1 : order_of(point, i, least);
      here_[i] = order.value_or(0) <= 0 ? &point : nullptr;
      if (order == -1) {
        std::fill_n(here_.begin(), i, nullptr);
        least = {point.at};
        at_end_ = is_last(i);
      }
      if (here_[i] != nullptr) join(least, point, order.has_value());
    }
    for (std::size_t i = 0; i < tables_.size(); ++i) passed_[i] += here_[i] != nullptr ? 1 : 0;
    return least;
  }

  [[nodiscard]] bool at_end() const { return at_end_; }
  /// The breakpoint that table i has here, or a default one if it has none.
  [[nodiscard]] const Breakpoint& point(std::size_t i) const {
    static const Breakpoint none;
    return here_[i] != nullptr ? *here_[i] : none;
  }
  /// The sign that table i has just above this point. @pre This is not the end of the interval.
  [[nodiscard]] Sign sign(std::size_t i) const { return tables_[i]->signs[passed_[i] - 1]; }

 private:
  [[nodiscard]] bool is_last(std::size_t i) const { return passed_[i] + 1 == tables_[i]->points.size(); }

  /// Compares the next point of table i with `least`. The end of the interval is above every other point,
  /// however near.
  std::optional<int> order_of(const Breakpoint& point, std::size_t i, const Breakpoint& least) {
    if (is_last(i) || at_end_) return (is_last(i) ? 1 : 0) - (at_end_ ? 1 : 0);
    return try_compare(*point.at, *least.at, context_);
  }

  static void join(Breakpoint& shared, const Breakpoint& point, bool surely_equal) {
    shared.undefined = shared.undefined || point.undefined;
    shared.proved = shared.proved && point.proved && surely_equal;
    shared.surely_undefined = shared.surely_undefined || point.surely_undefined;
    if (point.cluster || !surely_equal) shared.widen_cluster(point.extent());
  }

  std::vector<const SignTable*> tables_;
  std::vector<std::size_t> passed_;  ///< How many points of each table are behind the cursor.
  std::vector<const Breakpoint*> here_;
  bool at_end_ = false;
  RootContext& context_;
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

/// The order of a zero raised to the power `factor`. It is NaN, for unknown, if the product would be rounded.
double scaled_order(double order, double factor) {
  const double result = order * factor;
  return order == 0 ? 0 : result != 0 && std::fma(order, factor, -result) == 0 ? result : NAN;
}

/// The order of a step's zero, from the orders `a` and `b` of its operands. For a power, `exponent` is its
/// exponent, or NaN if that is not a double.
double order_of_step(Op op, double exponent, double a, double b) {
  switch (op) {
    case Op::multiply:
    case Op::square: return a + b;
    case Op::sqrt: return scaled_order(a, 0.5);
    case Op::power: return scaled_order(a, exponent);
    default: return a;
  }
}

void set_undefined(Breakpoint& point, const Breakpoint& operand) {
  point.undefined = true;
  point.surely_undefined = point.surely_undefined || operand.proved;
}

/// The table of a step that `follows_from_operands`.
SignTable combine(const Tape::Step& step, double exponent, const SignTable& a, const SignTable& b,
                  RootContext& context) {
  SignTable table;
  for (TableCursor cursor({&a, &b}, context); std::optional<Breakpoint> point = cursor.next();) {
    for (const int side : {0, 1})
      point->order[side] =
          order_of_step(step.op, exponent, cursor.point(0).order[side], cursor.point(1).order[side]);
    if (step.op == Op::divide && cursor.point(1).is_root()) set_undefined(*point, cursor.point(1));
    if (!point->is_root() && !point->undefined && !table.points.empty() && !cursor.at_end()) continue;
    table.points.push_back(std::move(*point));
    if (!cursor.at_end())
      table.signs.push_back(step.op == Op::atan ? cursor.sign(0)
                                                : sign_of_product(cursor.sign(0), cursor.sign(1)));
  }
  return table;
}

/// Refuses an operation whose critical operand is outside its domain on a whole stretch, or may be.
void check_domain_of(Op op, const SignTable& operand, BudgetMeter& budget) {
  for (std::size_t i = 0; i < operand.signs.size(); ++i) {
    const Sign sign = operand.signs[i];
    const char* what = op == Op::divide ? "a divisor"
                       : op == Op::log  ? "the argument of a logarithm, or the base of a power,"
                       : op == Op::abs  ? "the argument of abs"
                       : op == Op::sqrt ? "the argument of a square root"
                                        : "the base of a power that is not whole";
    if (sign == Sign::unknown)
      throw Error(std::string(what) + " cannot be told from zero at the deepest precision");
    if (sign == Sign::zero && (op == Op::divide || op == Op::log))
      throw DomainError(std::string(what) + " is zero", operand.stretch(i, budget));
    if (sign == Sign::negative && op != Op::divide && op != Op::abs)
      throw DomainError(std::string(what) + " is negative", operand.stretch(i, budget));
  }
}

/// For each critical operand of a tape, by its index: how the function behaves at a root of that operand.
using CriticalOperands = std::map<std::uint32_t, Endpoint::Kind>;

CriticalOperands critical_operands(const Tape& tape) {
  CriticalOperands operands;
  for (const Tape::Step& step : tape.steps) {
    if (const std::optional<std::uint32_t> operand = step.critical_operand()) {
      using enum Endpoint::Kind;
      operands[*operand] =
          std::max(operands[*operand], step.op == Op::abs                            ? smooth
                                       : step.op == Op::divide || step.op == Op::log ? undefined
                                                                                     : continuous);
    }
  }
  return operands;
}

/// The endpoint at the cursor. The cursor's first table is that of the constant 1, which has only the ends of
/// the interval. The tables of the critical operands follow.
Endpoint endpoint_at(Breakpoint point, const TableCursor& cursor, const CriticalOperands& operands,
                     const std::shared_ptr<const Tape>& tape, RootContext& context) {
  Endpoint endpoint{std::move(point)};
  for (std::size_t i = 0; const auto& [operand, kind] : operands) {
    if (!cursor.point(++i).is_root()) continue;
    endpoint.kind = std::max(endpoint.kind, kind);
    endpoint.vanishing.push_back(operand);
    if (kind == Endpoint::Kind::undefined) set_undefined(endpoint.point, cursor.point(i));
  }
  if (endpoint.point.undefined) endpoint.kind = Endpoint::Kind::undefined;
  if (endpoint.point.proved || endpoint.point.undefined) return endpoint;

  // In a cluster the critical operands can have any sign, so nothing may be assumed of them.
  const Precision precision = refine_fully(*endpoint.point.at, context);
  endpoint.sign_in_cluster =
      AnalyticBranch(tape).taylor(endpoint.point.extent(), 0, context.budget)[0].sign();
  if (endpoint.sign_in_cluster == 0) endpoint.point.order = {NAN, NAN};
  return endpoint;
}

/// The table of step `last`, by a search of each stretch on which that step is analytic.
SignTable search_step(const Tape& whole, std::uint32_t last, const SignTable& constant_one,
                      const std::vector<SignTable>& tables, RootContext& context) {
  std::vector<std::uint32_t> origins;
  const auto tape = std::make_shared<const Tape>(whole, last, origins);
  const CriticalOperands operands = critical_operands(*tape);
  std::vector<const SignTable*> merged{&constant_one};
  for (const auto& operand : operands) merged.push_back(&tables[origins[operand.first]]);

  SignTable table;
  std::optional<Endpoint> from;
  std::shared_ptr<AnalyticBranch> branch;
  for (TableCursor cursor(merged, context); std::optional<Breakpoint> point = cursor.next();) {
    context.budget.spend(tape->steps.size());
    Endpoint endpoint = endpoint_at(std::move(*point), cursor, operands, tape, context);
    if (tape->steps.back().op == Op::exp) {
      // An exponential is positive, even where it is far below any precision.
      table.points.emplace_back(endpoint.point).order = {};
      if (from) table.signs.push_back(Sign::positive);
    } else if (from) {
      append_stretch(branch, {*from, endpoint}, context, table);
    }
    if (cursor.at_end()) break;
    from = std::move(endpoint);
    branch = std::make_shared<AnalyticBranch>(tape);
    for (std::size_t i = 0; const auto& operand : operands) branch->assume(operand.first, cursor.sign(++i));
  }
  return table;
}

/// For each step, the index of the last step that needs its table, or 0 if none does.
std::vector<std::size_t> last_uses(const Tape& tape) {
  std::vector<std::size_t> uses(tape.steps.size());
  uses.back() = SIZE_MAX;
  for (std::size_t i = uses.size(); i-- > 0;) {
    const Tape::Step& step = tape.steps[i];
    if (const std::optional<std::uint32_t> operand = step.critical_operand()) uses[*operand] = SIZE_MAX;
    if (uses[i] == 0 || !follows_from_operands(step.op)) continue;
    for (const std::uint32_t used : {step.a, step.b}) uses[used] = std::max(uses[used], i);
  }
  return uses;
}

}  // namespace

SignTable sign_table_of(const Tape& tape, Interval interval, RootContext& context) {
  const SignTable constant_one{
      {{std::make_shared<ExpressionRoot>(interval.lo)}, {std::make_shared<ExpressionRoot>(interval.hi)}},
      {Sign::positive}};
  const std::vector<std::size_t> uses = last_uses(tape);
  std::vector<SignTable> tables(uses.size());
  for (std::uint32_t i = 0; i < uses.size(); ++i) {
    const Tape::Step& step = tape.steps[i];
    if (const std::optional<std::uint32_t> operand = step.critical_operand())
      check_domain_of(step.op, tables[*operand], context.budget);
    if (uses[i] == 0) continue;
    if (!follows_from_operands(step.op)) {
      tables[i] = search_step(tape, i, constant_one, tables, context);
      continue;
    }
    const Tape::Step& second = tape.steps[step.b];
    tables[i] = combine(step, second.op == Op::constant ? second.value : NAN, tables[step.a], tables[step.b],
                        context);
    for (const std::uint32_t operand : {step.a, step.b}) {
      if (uses[operand] == i) tables[operand] = {};
    }
  }
  return std::move(tables.back());
}

}  // namespace osculate::detail
