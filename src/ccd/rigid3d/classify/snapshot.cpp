#include "ccd/rigid3d/classify/snapshot.hpp"

#include "roots/exact/enclose.hpp"

namespace osculate::detail::rigid3d {

TaylorTerm Snapshot::leading_term(const Measure& measure) {
  if (const auto kept = terms_.find(measure); kept != terms_.end()) return kept->second;
  bodies_.budget().spend(4);
  const PiecePair pair = measure.axis.pair;
  const ScalarModel clearance =
      measure.kind == Measure::Kind::gap ? bodies_.clearance(pair).rounded : ScalarModel();
  const Interval range = estimate(measure, bodies_.pieces(pair), motion_bounds_, clearance);
  if (strict_sign(range) != 0) return {0, strict_sign(range), std::log2(magnitude(range)), {}};
  return terms_[measure] = leading_term(bodies_.function(measure));
}

TaylorTerm Snapshot::leading_term(const ScaledFunction& function) {
  TaylorTerm term = leading_term_at(*function.f, instant_, bodies_.budget());
  term.log_size += function.log_unit;
  if (term.doubt) *term.doubt += static_cast<int>(std::ceil(function.log_unit)) + 1;
  note_doubt(term, 0);
  return term;
}

int Snapshot::side_of(const FixedPlane& plane, const Location& location, Side side) {
  bodies_.budget().spend(4);
  const auto side_of_point = [&plane](const ExactVector& x) {
    return dot(plane.normal, x - exact(plane.through)).sign();
  };
  if (location.kind == Location::Kind::crossing) {
    // Two edges cross away from their ends.
    const int from = side_of_point(exact(location.edges[plane.body][0]));
    const int to = side_of_point(exact(location.edges[plane.body][1]));
    if (from * to >= 0) return from != 0 ? from : to;
  } else if (location.body == plane.body) {
    return location.kind == Location::Kind::point ? side_of_point(location.vector)
                                                  : dot(plane.normal, location.vector).sign();
  }
  if (const int sign = strict_sign(estimate_height(plane, location, motion_bounds_)); sign != 0) return sign;
  return sign_on(leading_term(exact_height(plane, location, bodies_.motion(), bodies_.budget())), side);
}

// The measure may be a length or a difference of squares, and |x - y|² <= |x² - y²| for positive x and y.
void Snapshot::note_doubt(const TaylorTerm& term, double log_divisor) {
  if (!term.doubt) return;
  const int bits = *term.doubt - static_cast<int>(std::floor(std::min(log_divisor, 0.0))) + 1;
  depth_bound_ = std::max(depth_bound_, {power_of_two(std::max(bits, bits / 2 + 1)).enclosure().hi});
}

bool Snapshot::has_direction(const Axis& axis, Side side) {
  if (axis.kind == Axis::Kind::face_vertex) return true;
  // Without a clearance, the gap of a vertex is its squared distance, which is the simpler function.
  const bool by_gap = !axis.is_planar() && bodies_.clearance(axis.pair).exact.is_zero();
  return sign({axis, by_gap ? Measure::Kind::gap : Measure::Kind::norm}, side) > 0;
}

Vec3 Snapshot::normal(const Axis& axis, Side side) {
  const VectorModel n = direction_model(axis, bodies_.pieces(axis.pair), motion_bounds_);
  return taxicab(n.slope) + n.error < normal_error / 4 * length(n.value) ? unit(n.value)
                                                                         : precise_normal(axis, side);
}

// The first derivative of the axis that does not vanish points along it. The precision rises until that is
// accurate.
Vec3 Snapshot::precise_normal(const Axis& axis, Side side) {
  constexpr std::array kinds{Measure::Kind::x, Measure::Kind::y, Measure::Kind::z};
  int order = INT_MAX;
  for (const Measure::Kind kind : kinds) {
    if (const TaylorTerm term = leading_term({axis, kind}); term.sign != 0)
      order = std::min(order, term.order);
  }
  if (order == INT_MAX) throw Error("the deepest precision left the normal of a touch unclear");
  const bool is_reversed = (axis.owner == 1) != (side == Side::before && order % 2 == 1);
  BudgetMeter& budget = bodies_.budget();
  for (int bits = budget.capped(first_bits);; bits = budget.deeper(bits)) {
    instant_.refine(budget.capped(bits + 16) - 16, budget);
    budget.spend_precise(bits);
    std::array<Dyadic, 3> values;
    Dyadic error;
    for (std::size_t i = 0; i < 3; ++i) {
      const ScaledFunction coordinate = bodies_.function({axis, kinds[i]});
      const Ball value = enclose_on_bracket(*coordinate.f, order, instant_, bits);
      const double whole = std::floor(coordinate.log_unit);
      const Dyadic scale = Dyadic(std::exp2(coordinate.log_unit - whole)).scaled(static_cast<int>(whole));
      values[i] = value.middle * scale;
      error = error + value.radius * scale;
    }
    if (error < normal_error / 8 * (abs(values[0]) + abs(values[1]) + abs(values[2])))
      return (is_reversed ? -1 : 1) * direction_of({values[0], values[1], values[2]});
  }
}

bool Snapshot::is_supported(const Axis& axis, Side side) {
  return all_support_tests(axis, bodies_.pieces(axis.pair),
                           [&](const Measure& test) { return sign(test, side) >= 0; });
}

// With the gap g and the clearance c, the `gap` measure is g - c for a face, and g² - c² for a vertex. For
// two edges it is g |n| without a clearance, and (g² - c²) |n|² with one. Where edges are parallel, n
// vanishes too, and its order must be taken away. Near a touch, g² - c² is about 2c (g - c).
TaylorTerm Snapshot::gap_term(const Axis& axis, Side side) {
  const Dyadic clearance = bodies_.clearance(axis.pair).exact;
  const int clearance_sign = clearance.sign();
  const auto on_this_side = [side](TaylorTerm term) {
    return TaylorTerm{term.order, sign_on(term, side), term.log_size, term.doubt, true};
  };
  if (axis.kind == Axis::Kind::edge_edge && clearance_sign != 0 &&
      sign({axis, Measure::Kind::height}, side) != clearance_sign)
    return {0, -clearance_sign, log_size(clearance), {}, true};

  TaylorTerm term = on_this_side(leading_term({axis, Measure::Kind::gap}));
  if (axis.kind == Axis::Kind::face_vertex || term.sign == 0) return term;
  if (axis.kind == Axis::Kind::edge_edge) {
    const TaylorTerm norm = leading_term({axis, Measure::Kind::norm});
    const int share = clearance_sign == 0 ? 2 : 1;
    note_doubt(term, norm.log_size);
    term.order -= norm.order / share;
    term.log_size -= norm.log_size / share;
  } else if (clearance_sign == 0) {
    term.order /= 2;
    term.log_size /= 2;
  }
  if (clearance_sign != 0) {
    term.sign *= clearance_sign;
    term.log_size -= log_size(clearance) + 1;
  }
  return term;
}

}  // namespace osculate::detail::rigid3d
