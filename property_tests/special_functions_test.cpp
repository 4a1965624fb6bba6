// The special, inverse and piecewise functions of formulas, against MPFR.

#include "generators.hpp"
#include "roots/expression/analytic_branch.hpp"
#include "special_oracle.hpp"

#include <osculate/find_extrema.hpp>
#include <osculate/special_functions.hpp>

namespace osculate::test {
namespace {

using oracle::Real;

/// A function that is analytic inside `smooth`, and further points where it has a value: large ones, and
/// those at or beside its zeros, poles and branch points.
struct KnownFunction {
  std::string text;
  oracle::Function truth;
  Interval smooth;
  std::vector<double> hard_points;

  [[nodiscard]] Expression formula() const { return parse_formula(text, {.functions = special_functions()}); }
};

void add_bessel_functions(std::vector<KnownFunction>& all) {
  using Bessel = Real (*)(double, const Real&);
  for (const auto& [name, truth] : {std::pair<std::string, Bessel>("jv", oracle::bessel_j),
                                    {"yv", oracle::bessel_y},
                                    {"iv", oracle::bessel_i},
                                    {"kv", oracle::bessel_k}}) {
    for (const double order : {0.0, 1.0, 5.0, 35.0, -3.0, 0.25, 2.5, -0.5, -2.25}) {
      const bool is_entire = (name == "jv" || name == "iv") && order == std::floor(order);
      std::vector<double> hard{1e-100, 1e-8, 2.404825557695773,
                               60,     5000, name == "jv" || name == "yv" ? 1e15 : 1e6};
      if (is_entire) hard.insert(hard.end(), {0, -1e-30, -5000});
      all.push_back({name + "(" + std::to_string(order) + ", x)",
                     [f = truth, order](const Real& x) { return f(order, x); },
                     {is_entire && order < 32 ? -20.0 : 0.0, 20},
                     hard});
    }
  }
}

const std::vector<KnownFunction>& known_functions() {
  static const std::vector<KnownFunction> functions = [] {
    const std::vector<double> at_poles{
        1e-300, -1e-300, -1 + 0x1p-53, -1 - 0x1p-52, -170.5, -30 + 0x1p-40, 0.4140625, 1, 2, 171.5, 1e5};
    const std::vector<double> any_size{0, 1e-300, -1e-300, 1e-9, -27, 1e15, -1e100};
    using In = const Real&;
    std::vector<KnownFunction> all{
        {"erf(x)", [](In x) { return erf(x); }, {-6, 6}, any_size},
        {"erfc(x)", [](In x) { return erfc(x); }, {-6, 20}, {0, 1e-300, 27, 5000, -1e100}},
        {"gamma(x)", [](In x) { return tgamma(x); }, {0.5, 30}, at_poles},
        {"gamma(x)", [](In x) { return tgamma(x); }, {-3, -2}, {}},
        {"gammaln(x)", [](In x) { return lgamma(x); }, {0.5, 30}, at_poles},
        {"gammaln(x)", [](In x) { return lgamma(x); }, {-1, 0}, {1e100}},
        {"lambertw(x)", oracle::lambert_w, {-0.3678, 9}, {-0.3678794411714423, 0, 1e-300, 1e100}},
        {"sinc(x)",
         [](In x) {
           return isint(x) ? Real(x == 0 ? 1 : 0) : sin(mpfr::const_pi() * x) / (mpfr::const_pi() * x);
         },
         {-9, 9},
         {0, 1e-300, 1 + 0x1p-52, 1e15 + 0.5}},
        {"cbrt(x)", [](In x) { return cbrt(x); }, {-9, 0}, any_size},
        {"hypot(x, 3)", [](In x) { return hypot(x, Real(3)); }, {-9, 9}, any_size},
        {"expm1(x)", [](In x) { return expm1(x); }, {-9, 9}, {0, 1e-300, -1e4, 1e4}},
        {"log1p(x)", [](In x) { return log1p(x); }, {-1, 9}, {0, 1e-300, -1 + 0x1p-53, 1e100}},
        {"asinh(x)", [](In x) { return asinh(x); }, {-9, 0}, any_size},
        {"acosh(x)", [](In x) { return acosh(x); }, {1, 9}, {1, 1 + 0x1p-52, 1e100}},
        {"atanh(x)", [](In x) { return atanh(x); }, {-1, 1}, {0, 1e-300, 1 - 0x1p-53, -1 + 0x1p-53}},
        {"atan2(x, -2)", [](In x) { return atan2(x, Real(-2)); }, {-9, 0}, any_size},
        {"atan2(2, x)", [](In x) { return atan2(Real(2), x); }, {0, 9}, any_size},
        {"min(x, 1) + 2 max(x, 1)",
         [](In x) { return min(x, Real(1)) + 2 * max(x, Real(1)); },
         {1, 9},
         any_size},
    };
    add_bessel_functions(all);
    all.push_back(
        {"jv(-1/3, x)", [](In x) { return oracle::bessel_j_of_fraction(-1, 3, x); }, {0, 20}, {1e-100, 60}});
    return all;
  }();
  return functions;
}

const KnownFunction& draw_function() {
  return known_functions()[draw_int(0, static_cast<int>(known_functions().size()) - 1)];
}

/// A multiple of 1/256 in the middle nine tenths of the interval.
double draw_inside(Interval x) {
  return std::round(256 * (x.lo + (x.hi - x.lo) * draw_int(50, 950) / 1000)) / 256;
}

/// The truth is rounded too, so it is allowed a hair.
bool holds(const detail::Enclosure<detail::Dyadic>& x, const Real& truth, int hair_bits) {
  const Real hair = ldexp(abs(truth), -hair_bits);
  return (is_infinite(x.lo) || oracle::real_of(x.lo) <= truth + hair) &&
         (is_infinite(x.hi) || truth - hair <= oracle::real_of(x.hi));
}

TEST(SpecialFunctions, ValuesAtHardPointsHoldTheOraclesAndAreTight) {
  oracle::use_bits(400);
  detail::BudgetMeter budget;
  for (const KnownFunction& f : known_functions()) {
    const detail::AnalyticBranch branch(f.formula());
    for (const double x : f.hard_points) {
      SCOPED_TRACE(f.text + " at " + testing::PrintToString(x));
      const Real truth = f.truth(x);
      EXPECT_TRUE(oracle::holds(f.formula().enclose({x, x}), truth));
      const detail::Precision precision(300, budget);
      const detail::Enclosure<detail::Dyadic> value = branch.taylor<detail::Dyadic>(x, 0, budget)[0];
      EXPECT_TRUE(holds(value, truth, 380));
      EXPECT_TRUE(value.is_bounded() &&
                  oracle::real_of(value.width()) <= ldexp(max(abs(truth), Real(1)), -200));
    }
  }
}

TEST(SpecialFunctions, TaylorCoefficientsOverAnIntervalHoldTheOracles) {
  EXPECT_TRUE(rc::check([] {
    const KnownFunction& f = draw_function();
    const int order = draw_int(0, 4);
    oracle::use_bits(300 + 100 * order);
    const double x = draw_inside(f.smooth);
    const double reach = draw_int(0, 3) == 0 ? 0 : std::ldexp(1, 2 - draw_int(0, 5) * draw_int(0, 8));
    const Interval span{std::max(x - reach / 3, f.smooth.lo + 0x1p-20),
                        std::min(x + reach, f.smooth.hi - 0x1p-20)};
    const Real truth = oracle::derivative(f.truth, order, x) / std::tgamma(order + 1);
    RC_PRE(abs(truth) > 1e-40);
    // The signs of the critical operands choose the branch.
    const auto tape = std::make_shared<const detail::Tape>(f.formula());
    detail::AnalyticBranch branch(tape);
    detail::BudgetMeter budget;
    const detail::Precision precision(draw_int(54, 140), budget);
    const auto steps = branch.taylor_of_steps(x, 0, budget);
    for (const detail::Tape::Step& step : tape->steps) {
      if (step.at_zero != detail::Break::none)
        branch.assume(step.critical, certified_sign(steps[step.critical][0].in_doubles()));
    }
    RC_ASSERT(holds(
        detail::in_dyadics(branch.taylor<double>({span.lo, span.hi}, order, budget)[order].in_doubles()),
        truth, 150));
    const auto precise = branch.taylor<detail::Dyadic>({span.lo, span.hi}, order, budget)[order];
    RC_ASSERT(holds(precise, truth, 150));
    RC_ASSERT(reach > 0x1p-20 ||
              (precise.is_bounded() && oracle::real_of(precise.width()) < 0.01 * (1 + abs(truth))));
  }));
}

TEST(SpecialFunctions, AsymptoticFormsHoldTheOracles) {
  oracle::use_bits(200);
  int forms = 0;
  for (const KnownFunction& f : known_functions()) {
    const detail::Tape tape(f.formula());
    const auto step = std::ranges::find(tape.steps, detail::Tape::Op::special, &detail::Tape::Step::op);
    if (step == tape.steps.end() || f.text == "gamma(x)") continue;
    // A negative whole order is computed as a positive one, with a sign outside.
    const double sign = tape.steps.back().op == detail::Tape::Op::multiply ? -1 : 1;
    for (const double x : {-40.0, -7.5, 1e-9, 0.01, 0.3, 0.75, 1.25, 3.0, 4.75, 7.5, 40.0}) {
      const bool is_small = x > 0 && x < 1;
      const Interval span = is_small ? Interval{0, 0.75} : Interval{x, x};
      // The argument of these is |x|.
      if (x < 0 && tape.steps[step->a].op == detail::Tape::Op::abs) continue;
      if (is_small && step->at_zero == detail::Break::none) continue;
      const std::optional<Expression> form = step->function->asymptotic_form(step->value, span, is_small);
      if (!form) continue;
      ++forms;
      EXPECT_TRUE(oracle::holds(form->enclose({x, x}), sign * f.truth(x))) << f.text << " at " << x;
    }
  }
  EXPECT_GT(forms, 200);
}

// f(x) - f(c) has a simple root at c, and the wrapper makes that a double one which shows no factor.
TEST(SpecialFunctions, PlantedRootsAreFound) {
  EXPECT_TRUE(check_fewer(2, [] {
    const KnownFunction& f = draw_function();
    const double planted = draw_inside(f.smooth) + 0x1p-10;
    const int multiplicity = draw_int(1, 2);
    const Expression difference =
        f.formula() - parse_formula(f.text, {"t", {{"x", planted}}, special_functions()});
    const Expression g =
        multiplicity == 1 ? difference : exp(difference * difference / (1 + difference * difference)) - 1;
    const double reach = (f.smooth.hi - f.smooth.lo) / 32;
    const Roots found = find_roots(g, {planted - reach, planted + reach / 3});
    RC_ASSERT(found.message.empty());
    const auto root = std::ranges::find_if(
        found.roots, [&](const Root& r) { return r.x.lo <= planted && planted <= r.x.hi; });
    RC_ASSERT(root != found.roots.end() && root->multiplicity == multiplicity);
  }));
}

TEST(SpecialFunctions, ExtremaBoundTheOraclesValuesAndAreMet) {
  EXPECT_TRUE(check_fewer(2, [] {
    oracle::use_bits(120);
    const KnownFunction& f = draw_function();
    const double lo = draw_inside(f.smooth);
    const double hi = std::min(lo + draw_int(1, 6), f.smooth.hi - 0x1p-6);
    const double tilt = draw_int(-2, 2) / 8.0;
    const Extrema found = find_extrema(f.formula() + tilt * Expression::variable(), lo, hi, {.tolerance = 0});
    RC_ASSERT(found.message.empty() && found.minimum.is_attained && found.maximum.is_attained);
    const auto truth = [&](double x) { return f.truth(x) + Real(tilt) * x; };
    for (int i = 0; i <= 8; ++i)
      RC_ASSERT(
          oracle::holds({found.minimum.value.lo, found.maximum.value.hi}, truth(lo + (hi - lo) * i / 8)));
    for (const Extremum& extremum : {found.minimum, found.maximum})
      RC_ASSERT(abs(truth(extremum.at.front().lo) - extremum.value.lo) <=
                1e-13 * (1 + std::abs(extremum.value.lo)));
  }));
}

}  // namespace
}  // namespace osculate::test
