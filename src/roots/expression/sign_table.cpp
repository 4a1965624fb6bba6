#include "roots/expression/sign_table.hpp"

namespace osculate::detail {

SignTable SignTable::of_stretch(Breakpoint from, Breakpoint to, SignState sign) {
  const bool is_zero = sign == SignState::zero || sign == SignState::near_zero;
  from.order[1] = to.order[0] = is_zero ? NAN : 0;
  SignTable table{std::vector<Breakpoint>(2), {sign}};
  table.points[0] = std::move(from);
  table.points[1] = std::move(to);
  return table;
}

void SignTable::append(SignTable above) {
  if (points.empty()) {
    *this = std::move(above);
    return;
  }
  Breakpoint& shared = points.back();
  const Breakpoint& from_above = above.points.front();
  shared.order[1] = from_above.order[1];
  shared.proved = shared.proved && from_above.proved;
  if (from_above.cluster) shared.widen_cluster(*from_above.cluster);
  if (!shared.own_sign || from_above.own_sign == SignState::undecided) shared.own_sign = from_above.own_sign;
  points.insert(points.end(), std::make_move_iterator(above.points.begin() + 1),
                std::make_move_iterator(above.points.end()));
  signs.insert(signs.end(), above.signs.begin(), above.signs.end());
  check_size();
}

SignState SignTable::sign_at(std::size_t i) const {
  const Breakpoint& point = points[i];
  if (point.undefined) return SignState::undefined;
  if (point.own_sign) return *point.own_sign;
  if (point.vanishes()) return SignState::zero;
  // The function is continuous here, so it has the sign of either side that was searched.
  if (i > 0 && is_searched(signs[i - 1])) return signs[i - 1];
  return i < signs.size() && is_searched(signs[i]) ? signs[i] : SignState::undecided;
}

Interval SignTable::stretch(std::size_t i, BudgetMeter& budget) const {
  for (const std::size_t end : {i, i + 1}) points[end].at->refine(53, budget);
  return {points[i].at->bounds().lo, points[i + 1].at->bounds().hi};
}

void SignTable::check_size() const {
  if (points.size() > limits::roots + 2)
    throw Error("there are more than " + std::to_string(limits::roots) + " roots");
}

}  // namespace osculate::detail
