#include "roots/expression/stretch_walk.hpp"

namespace osculate::detail {
namespace {

bool limits_domain(Break at_zero) { return at_zero >= Break::closed_edge; }

Endpoint::Kind kind_at_zero(Break at_zero) {
  using enum Endpoint::Kind;
  return at_zero == Break::closed_edge ? continuous : limits_domain(at_zero) ? singular : smooth;
}

/// The sign that a function has on all of a point's cluster, or 0 if it has no one sign.
int sign_on_extent(const AnalyticBranch& f, const Breakpoint& point, RootContext& context) {
  const Precision precision = refine_fully(*point.at, context);
  return f.taylor(point.extent(), 0, context.budget)[0].sign();
}

}  // namespace

std::optional<SignState> obstacle_for(Break at_zero, SignState critical) {
  if (!is_searched(critical)) return critical;
  if (at_zero == Break::none) return std::nullopt;
  if (critical == SignState::near_zero) {
    throw Error(std::string(at_zero == Break::pole ? "a divisor"
                            : limits_domain(at_zero)
                                ? "the argument of a root, a power, a logarithm or the like"
                                : "the quantity that chooses a branch of abs, min, max, floor or the like") +
                " cannot be told from zero at the deepest precision");
  }
  const bool is_outside = critical == SignState::zero ? at_zero == Break::open_edge || at_zero == Break::pole
                                                      : critical == SignState::negative &&
                                                            limits_domain(at_zero) && at_zero != Break::pole;
  return is_outside ? std::optional(SignState::undefined) : std::nullopt;
}

std::optional<int> sign_at_point(const AnalyticBranch& f, ExpressionRoot& at, RootContext& context) {
  for (int bits = 53;; bits = context.next_bits(bits, context.deepest_bits)) {
    at.refine(bits, context.budget);
    const std::optional<int> sign = at_precision(bits, context.budget, [&]<class End>(End) {
      const Enclosure<End> value = f.taylor(bracket_of<End>(at), 0, context.budget)[0];
      return value.sign() != 0 || value.is_zero() ? std::optional(value.sign()) : std::nullopt;
    });
    if (sign || bits >= context.deepest_bits) return sign;
  }
}

StretchWalk::StretchWalk(const Tape& whole, std::uint32_t last, std::span<const SignTable> tables,
                         const SignTable& stops, RootContext& context)
    : tape_(std::make_shared<const Tape>(whole, last, origins_)),
      operands_(operands_of(*tape_)),
      cursor_(tables_of_operands(tables, stops), context),
      context_(context) {}

auto StretchWalk::operands_of(const Tape& tape) -> std::vector<Operand> {
  std::vector<Operand> operands;
  for (const Tape::Step& step : tape.steps) {
    if (step.at_zero != Break::none) operands.push_back({step.critical, step.at_zero});
  }
  const auto key = [](const Operand& operand) { return std::pair(operand.step, operand.at_zero); };
  std::ranges::sort(operands, {}, key);
  const auto is_same = [&key](const Operand& a, const Operand& b) { return key(a) == key(b); };
  operands.erase(std::unique(operands.begin(), operands.end(), is_same), operands.end());
  return operands;
}

SharedRoot StretchWalk::proved_root_of_operands() const {
  SharedRoot found;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Breakpoint& point = cursor_.point(i + 1);
    if (!point.at) continue;
    if (!point.proved || (found && try_compare(*found, *point.at, context_) != 0)) return nullptr;
    found = point.at;
  }
  return found;
}

std::vector<const SignTable*> StretchWalk::tables_of_operands(std::span<const SignTable> tables,
                                                              const SignTable& stops) const {
  std::vector<const SignTable*> all{&stops};
  for (const Operand& operand : operands_) all.push_back(&tables[origins_[operand.step]]);
  return all;
}

bool StretchWalk::advance() {
  std::optional<Breakpoint> next = cursor_.next();
  if (!next) return false;
  context_.budget.spend(tape_->steps.size());
  point_ = std::move(*next);
  below_ = std::exchange(above_, cursor_.at_end() ? Side() : side_above());
  if (!is_infinite(*point_.at)) examine_point();
  if (below_.stretch.branch) below_.stretch.ends[1] = endpoint(0, *below_.stretch.branch);
  if (above_.stretch.branch) above_.stretch.ends[0] = endpoint(1, *above_.stretch.branch);
  return true;
}

auto StretchWalk::side_above() const -> Side {
  Side side{.stretch = {}, .sign_of_stops = cursor_.sign_above(0)};
  const auto branch = std::make_shared<AnalyticBranch>(tape_);
  for (std::size_t i = 0; i < operands_.size() && side.obstacle != SignState::undefined; ++i) {
    const SignState sign = cursor_.sign_above(i + 1);
    branch->assume(operands_[i].step, sign_of(sign));
    const std::optional<SignState> obstacle = obstacle_for(operands_[i].at_zero, sign);
    if (!obstacle) continue;
    side.obstacle = obstacle;
    if (obstacle == SignState::undefined || limits_domain(operands_[i].at_zero)) side.has_values = false;
  }
  side.stretch.branch = branch;
  return side;
}

bool StretchWalk::may_jump(std::size_t operand) const {
  const Breakpoint& point = cursor_.point(operand + 1);
  return operands_[operand].at_zero == Break::jump && (point.vanishes() || point.own_sign);
}

bool StretchWalk::may_jump() const {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (may_jump(i)) return true;
  }
  return false;
}

AnalyticBranch StretchWalk::branch_with_signs_here(bool is_assumed) const {
  AnalyticBranch branch(tape_);
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Sign sign = sign_of(cursor_.sign_here(i + 1));
    if (!is_assumed && cursor_.point(i + 1).at) continue;
    branch.assume(operands_[i].step, sign);
    if (sign == Sign::zero) branch.assume_vanishing(operands_[i].step);
  }
  return branch;
}

/// Finds whether the function has a value at the point, and its sign if the two sides will not show it.
void StretchWalk::examine_point() {
  // Only the critical operands decide this. The table of further stops may be that of another function.
  point_.undefined = point_.surely_undefined = false;
  bool is_undecided = false;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const SignState sign = cursor_.sign_here(i + 1);
    const std::optional<SignState> obstacle =
        obstacle_for(operands_[i].at_zero, sign == SignState::near_zero ? SignState::zero : sign);
    is_undecided = is_undecided || (obstacle == SignState::undecided && limits_domain(operands_[i].at_zero));
    const Breakpoint& cause = cursor_.point(i + 1);
    if (cause.vanishes() && kind_at_zero(operands_[i].at_zero) == Endpoint::Kind::singular)
      point_.is_singular = true;
    if (obstacle != SignState::undefined) continue;
    // Where there is no value all around, nothing is left to prove.
    point_.proved = point_.proved || cursor_.is_inside_stretch(i + 1);
    point_.undefined = true;
    point_.surely_undefined =
        point_.surely_undefined || (cause.undefined ? cause.surely_undefined : cause.proved);
  }
  const auto is_open = [](const Side& side) { return side.stretch.branch && !side.obstacle; };
  if (point_.undefined) return;
  if (is_undecided) {
    point_.own_sign = SignState::undecided;
  } else if (may_jump() || (!is_open(below_) && !is_open(above_))) {
    point_.own_sign = own_sign();
  }
}

SignState StretchWalk::own_sign() {
  if (tape_->steps.back().op == Tape::Op::exp) return SignState::positive;
  // A cluster is taken as one point at which all of its critical operands vanish.
  const std::optional<int> sign = sign_at_point(branch_with_signs_here(true), *point_.at, context_);
  if (!sign) {
    point_.proved = false;
    point_.widen_cluster(bracket_of(*point_.at));
  }
  const bool may_hide_root = sign.value_or(0) != 0 && !point_.proved && !has_no_root_in_cluster();
  return may_hide_root ? SignState::undecided : sign_state(sign.value_or(0));
}

/// In a cluster, each operand that makes the function jump can have any of three signs. There is no root if
/// the function has a sign under every combination of them.
bool StretchWalk::has_no_root_in_cluster() const {
  constexpr std::size_t most_operands = 4;
  std::vector<AnalyticBranch> cases{branch_with_signs_here(false)};
  for (std::size_t i = 0, count = 0; i < operands_.size(); ++i) {
    if (!may_jump(i) || ++count > most_operands) continue;
    for (AnalyticBranch branch : std::exchange(cases, {})) {
      for (const Sign sign : {Sign::negative, Sign::zero, Sign::positive}) {
        branch.assume(operands_[i].step, sign);
        cases.push_back(branch);
      }
    }
  }
  return std::ranges::all_of(
      cases, [&](const AnalyticBranch& f) { return sign_on_extent(f, point_, context_) != 0; });
}

/// The point as the end of the stretch below it, for side 0, or above it, for side 1.
Endpoint StretchWalk::endpoint(int side, const AnalyticBranch& branch) const {
  Endpoint end{point_};
  if (is_infinite(*point_.at)) return {point_, Endpoint::Kind::singular};
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    end.may_jump = end.may_jump || may_jump(i);
    const double order = cursor_.point(i + 1).order[side];
    if (order == 0) continue;
    end.kind = std::max(end.kind, kind_at_zero(operands_[i].at_zero));
    end.vanishing.push_back({operands_[i].step, order});
  }
  if (point_.proved || end.kind == Endpoint::Kind::singular) return end;
  // In a cluster the critical operands can have any sign, so nothing may be assumed of them. At a jump,
  // `own_sign` answers for the cluster, and only this side's limit is wanted.
  end.sign_in_cluster = sign_on_extent(end.may_jump ? branch : AnalyticBranch(tape_), point_, context_);
  if (end.sign_in_cluster == 0) end.point.order[side] = NAN;
  return end;
}

}  // namespace osculate::detail
