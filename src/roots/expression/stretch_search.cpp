// Subdivision cannot reach an end where the function has no sign of its own: a pole of several terms, a root
// at a branch point, or infinity. Such an end is approached in shells. Each shell halves the distance to the
// end, or for an infinite end doubles |x|, and is subdivided as an ordinary stretch. What lies inside the
// last shell has the sign of the function's dominant term, or is left undecided.

#include "roots/expression/stretch_search.hpp"

#include "roots/expression/dominant_term.hpp"
#include "roots/expression/stretch_walk.hpp"
#include "roots/expression/subdivision.hpp"

namespace osculate::detail {
namespace {

/// The work for one shell beside an end that has no dominant term. It finds some thousands of roots. Later
/// ends get less, so that a function with hundreds of them still has an answer.
std::size_t work_for_a_shell(RootContext& context) {
  return std::max<std::size_t>(4'000, 200'000 / ++context.undecided_ends);
}

Endpoint cut_at(const Dyadic& x) { return {{std::make_shared<ExpressionRoot>(x)}}; }

/// A point about `distance` from `point` and its cluster, on the side of that sign. It has few bits, and is
/// not a round number, since roots often lie on those.
Dyadic point_beside(const Breakpoint& point, const Dyadic& distance, RootContext& context) {
  const int unit = distance.top_bit() - 20;
  for (int bits = 53; !point.at->is_narrower(-unit); bits = context.next_bits(bits, 0))
    point.at->refine(bits, context.budget);
  const Dyadic base = distance.sign() > 0 ? point.extent().hi : point.extent().lo;
  return to_multiple(base, unit, distance.sign()) + to_multiple(distance * 1.0234375, unit, distance.sign());
}

/// Appends a table at a cut, which stays a breakpoint only if something happens there.
void append_at_cut(SignTable& table, SignTable above) {
  if (table.points.empty()) return table.append(std::move(above));
  const std::size_t cut = table.points.size() - 1;
  table.append(std::move(above));
  if (table.points[cut].vanishes() || table.signs[cut - 1] != table.signs[cut]) return;
  table.points.erase(table.points.begin() + cut);
  table.signs.erase(table.signs.begin() + cut);
}

/// The search from a cut to one end of a stretch: the lower end for side 0, and the upper end for side 1.
class Approach {
 public:
  Approach(const Stretch& stretch, int side, const Endpoint& start, RootContext& context)
      : branch_(stretch.branch), end_(stretch.ends[side]), side_(side), start_(start), context_(context) {
    const Dyadic& from = start.point.at->lo();
    const Enclosure<Dyadic> end = end_.point.extent();
    distance_ = is_tail() ? from : from - (side == 0 ? end.hi : end.lo);
    find_dominant_term();
    if (!has_limit_sign_ && end_.kind == Endpoint::Kind::singular && !is_tail() &&
        !context.has_common_denominators)
      throw CancellingPoles();
  }

  /// `beside` is the sign next to the start, on its far side. `first_work` is what the search there took.
  SignTable run(SignState beside, std::size_t first_work) {
    const bool is_settled = dominant_.sign != 0;
    const std::size_t usual_work = is_settled ? SIZE_MAX : work_for_a_shell(context_);
    const std::size_t start = context_.budget.spent();
    std::vector<SignTable> parts;
    Endpoint outer = start_;
    // A shell may always cost as much as the one before it, and all of them four times the first.
    for (std::size_t last_work = first_work, shell = 0;;) {
      if (std::optional<SignTable> rest = rest_inside(outer, shell, beside))
        return joined(std::move(parts), *rest);
      const std::size_t before = context_.budget.spent();
      if ((before - start) / 4 > std::max(usual_work, first_work))
        return joined(std::move(parts), undecided_inside(outer));
      // With no allowance to keep to, many shells are searched as one.
      shell = is_settled ? std::min(shell + 12, settled_shells_) : shell + 1;
      const Endpoint inner = cut(shell);
      std::optional<SignTable> part =
          subdivide(between(inner, outer), context_, {std::max(usual_work, last_work)});
      if (!part || !is_nonzero(part->signs.front())) return joined(std::move(parts), undecided_inside(outer));
      last_work = context_.budget.spent() - before;
      beside = side_ == 0 ? part->signs.front() : part->signs.back();
      parts.push_back(std::move(*part));
      outer = inner;
    }
  }

 private:
  [[nodiscard]] bool is_tail() const { return is_infinite(*end_.point.at); }

  /// The cut inside that many shells.
  Endpoint cut(std::size_t shells) {
    if (shells == 0) return start_;
    const auto n = static_cast<int>(shells);
    return cut_at(is_tail() ? distance_.scaled(n) : point_beside(end_.point, distance_.scaled(-n), context_));
  }

  /// The shells stay within the range of doubles, and near it.
  [[nodiscard]] std::size_t most_shells() const {
    return std::max(1, is_tail() ? 1020 - distance_.top_bit() : 1100 + distance_.top_bit());
  }

  [[nodiscard]] Stretch between(const Endpoint& inner, const Endpoint& outer) const {
    return {branch_, side_ == 0 ? std::array{inner, outer} : std::array{outer, inner}};
  }

  /// Looks for a number of shells inside which the dominant term has a sign.
  void find_dominant_term() {
    if (!end_.point.proved) return;
    for (std::size_t shells = 0;; shells = std::min(most_shells(), shells + 1 + shells / 2)) {
      dominant_ = dominant_term_beside(between(end_, cut(shells)), side_, context_);
      settled_shells_ = shells;
      has_limit_sign_ = has_limit_sign_ || dominant_.sign != 0;
      if (dominant_.sign != 0 || shells == most_shells()) return;
      if (shells != 1) continue;
      has_limit_sign_ = dominant_term_in_limit(between(end_, start_), side_, context_).sign != 0;
      if (!has_limit_sign_) return;
    }
  }

  /// The table from the end to `outer`, if no further shell is needed.
  std::optional<SignTable> rest_inside(const Endpoint& outer, std::size_t shells, SignState beside) {
    if (dominant_.sign != 0) {
      if (shells < settled_shells_) return std::nullopt;
      return table_inside(end_with_limit(), outer, sign_state(dominant_.sign));
    }
    if (is_tail()) return shells < most_shells() ? std::nullopt : std::optional(undecided_inside(outer));
    // A function with a limit is often monotone beside it.
    if (end_.kind == Endpoint::Kind::continuous && shells % 8 == 0) {
      if (auto rest = subdivide(between(end_, outer), context_, {.may_split = false})) return rest;
    }
    if (!is_few_ulp(outer)) return std::nullopt;
    Breakpoint point = end_.point;
    point.widen_cluster(hull(point.extent(), outer.point.extent()));
    point.order[1 - side_] = NAN;
    point.proved = false;
    return table_inside(std::move(point), outer, beside);
  }

  /// Whether what is left is so thin that it can join the end's own bracket.
  [[nodiscard]] bool is_few_ulp(const Endpoint& outer) const {
    const Interval x = hull(end_.point.extent(), outer.point.extent()).in_doubles();
    const Dyadic left = outer.point.at->lo() - (side_ == 0 ? end_.point.extent().hi : end_.point.extent().lo);
    return abs(left) <= std::max(0x1p-50 * magnitude(x), 0x1p-64 * std::min(1.0, abs(distance_).nearest())) ||
           left.top_bit() < -1100;
  }

  /// The end's breakpoint, with the order to which the function vanishes there.
  Breakpoint end_with_limit() {
    Breakpoint point = end_.point;
    if (end_.kind != Endpoint::Kind::continuous) return point;
    if (dominant_.order >= 0) {
      point.order[1 - side_] = dominant_.order;
      return point;
    }
    const std::optional<int> limit = sign_at_point(end_.limit_of(*branch_), *point.at, context_);
    if (limit.value_or(0) == 0) point.order[1 - side_] = NAN;
    point.proved = point.proved && limit;
    return point;
  }

  SignTable undecided_inside(const Endpoint& outer) {
    return table_inside(end_with_limit(), outer, SignState::undecided);
  }

  [[nodiscard]] SignTable table_inside(Breakpoint end, const Endpoint& outer, SignState sign) const {
    SignTable table{{std::move(end), outer.point}, {sign}};
    if (side_ == 1) std::ranges::reverse(table.points);
    return table;
  }

  /// One table of the shells, which run towards the end, and of the rest inside them.
  [[nodiscard]] SignTable joined(std::vector<SignTable> parts, SignTable rest) const {
    parts.push_back(std::move(rest));
    if (side_ == 0) std::ranges::reverse(parts);
    SignTable table;
    for (SignTable& part : parts) append_at_cut(table, std::move(part));
    return table;
  }

  const std::shared_ptr<const AnalyticBranch>& branch_;
  const Endpoint& end_;
  int side_;
  Endpoint start_;
  RootContext& context_;
  Dyadic distance_;  ///< From the end to the start, or for an infinite end, from 0.
  DominantTerm dominant_;
  std::size_t settled_shells_ = 0;  ///< If the dominant term has a sign, it holds inside this many shells.
  bool has_limit_sign_ = false;     ///< It has a sign somewhere near the end, though maybe past all shells.
};

bool needs_approach(const Stretch& stretch, int side, RootContext& context) {
  const Endpoint& end = stretch.ends[side];
  return end.kind != Endpoint::Kind::smooth &&
         (is_infinite(*end.point.at) || !has_sign_near(*stretch.branch, *end.point.at, context));
}

/// The part of a stretch that is left for plain subdivision, between the starts of its approaches.
Stretch middle_of(Stretch stretch, std::array<bool, 2> is_approached, RootContext& context) {
  for (const Endpoint& end : stretch.ends) end.point.at->refine(53, context.budget);
  for (const int side : {0, 1}) {
    if (!is_infinite(*stretch.ends[side].point.at)) continue;
    const double outwards = side == 0 ? -1 : 1;
    const Breakpoint& other = stretch.ends[1 - side].point;
    const Dyadic furthest = is_infinite(*other.at) ? Dyadic()
                            : side == 0            ? -other.extent().lo
                                                   : other.extent().hi;
    stretch.ends[side] = cut_at(std::max<Dyadic>(furthest, 1).ceiling() * (2.046875 * outwards));
    is_approached[side] = false;
  }
  const auto room = [&stretch] {
    return stretch.ends[1].point.extent().lo - stretch.ends[0].point.extent().hi;
  };
  for (int bits = 53; room().sign() <= 0; bits = context.next_bits(bits, 0)) {
    for (const Endpoint& end : stretch.ends) end.point.at->refine(bits, context.budget);
  }
  const Dyadic quarter = room().scaled(-2);
  for (const int side : {0, 1}) {
    if (!is_approached[side]) continue;
    stretch.ends[side] =
        cut_at(point_beside(stretch.ends[side].point, side == 0 ? quarter : -quarter, context));
  }
  return stretch;
}

SignTable search_with_approaches(const Stretch& stretch, std::array<bool, 2> is_approached,
                                 RootContext& context) {
  const Stretch middle = middle_of(stretch, is_approached, context);
  std::array<std::optional<Approach>, 2> approaches;
  for (const int side : {0, 1}) {
    if (is_approached[side]) approaches[side].emplace(stretch, side, middle.ends[side], context);
  }
  const std::size_t before = context.budget.spent();
  SignTable centre = *subdivide(middle, context);
  const std::size_t work = context.budget.spent() - before;
  // An analytic function that is zero on a part of the stretch is zero on all of it.
  if (!is_nonzero(centre.signs.front()))
    return SignTable::of_stretch(stretch.ends[0].point, stretch.ends[1].point, centre.signs.front());
  const SignState last = centre.signs.back();
  SignTable table = approaches[0] ? approaches[0]->run(centre.signs.front(), work) : SignTable();
  append_at_cut(table, std::move(centre));
  if (approaches[1]) append_at_cut(table, approaches[1]->run(last, work));
  return table;
}

}  // namespace

SignTable search_stretch(const Stretch& stretch, RootContext& context) {
  const std::array is_approached{needs_approach(stretch, 0, context), needs_approach(stretch, 1, context)};
  SignTable table = is_approached[0] || is_approached[1]
                        ? search_with_approaches(stretch, is_approached, context)
                        : *subdivide(stretch, context);
  // A cluster on one side of a jump may hide a root, though the value at the jump itself is not zero.
  for (const int side : {0, 1}) {
    Breakpoint& point = side == 0 ? table.points.front() : table.points.back();
    if (point.own_sign && is_nonzero(*point.own_sign) && !point.proved && point.order[1 - side] != 0)
      point.own_sign = SignState::undecided;
  }
  return table;
}

}  // namespace osculate::detail
