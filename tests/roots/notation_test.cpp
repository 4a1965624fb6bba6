#include "roots/support.hpp"

namespace osculate::test {
namespace {

std::string refusal(std::string_view text) {
  try {
    static_cast<void>(Expression::parse(text));
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Expression, ReadsAsMathematicsDoes) {
  const auto value = [](std::string_view text) { return Expression::parse(text).enclose({3, 3}); };
  for (const auto& [text, want] : {std::pair("-x^2", -9.0),
                                   {"2^x^2", 512},
                                   {"2**-x", 0.125},
                                   {"12/x/2", 2},
                                   {"1-x-1", -3},
                                   {" .5e1 *\t+x", 15},
                                   {"(-x)^(1+2)", -27},
                                   {"log2(8)+log10(1e3)+ln(e)", 7},
                                   {"x^0", 1},
                                   {"cosh(x)^2-sinh(x)^2", 1},
                                   {"4*atan(1)/pi", 1}}) {
    EXPECT_TRUE(holds(value(text), want)) << text;
    EXPECT_LT(value(text).hi - value(text).lo, 1e-9) << text;
  }
}

TEST(Notation, ReadsWhatPeopleTypeAndPaste) {
  const FormulaNames names{.parameters = {{"a", 5}, {"gamma", 7}}, .functions = special_functions()};
  for (const auto& [text, want] : {std::pair("2x", 6.0),
                                   {"3(t+1)", 12},
                                   {"(y+1)(y-1)", 8},
                                   {"x(x+1)", 12},
                                   {"a x^2 - 2a", 35},
                                   {"x^2(x+1)", 36},
                                   {"2 sin(0x) + 2e1", 20},
                                   {"gamma x + Γ(x)", 23},
                                   {"x.^2 .* Math.E^0", 9},
                                   {"µ₁ + 1", 4},
                                   {"Re + 1", 4},
                                   {"x2 + 1", 4},
                                   {"θ² − 2×θ⁻¹·3", 7},
                                   {"2πx/π", 6},
                                   {"x\u00A0÷\u00A02", 1.5},
                                   {"√(x+1) + √4", 4},
                                   {"|1 - |x|| + 2|x|", 8},
                                   {"2^{x+1} [x-1]", 32},
                                   {"1e−1 * 0 + time", 3},
                                   {"x^2 = 2x", 3},
                                   {"x == 0", 3},
                                   {"np.sqrt(x + 1) + math.log(8, 2)", 5},
                                   {"scipy.special.jv(0, x - 3) + BesselJ[0, 0]", 2},
                                   {"arcsin(1)/np.pi", 0.5},
                                   {"max(1, x, 2) + Abs(-x)", 6},
                                   {"cost_1 + 1", 4}}) {
    const Interval value = parse_formula(text, names).enclose({3, 3});
    EXPECT_TRUE(holds(value, want) && value.hi - value.lo < 1e-9) << text;
  }
  EXPECT_TRUE(holds(parse_formula("e + cost", {"cost", {{"e", 1}}}).enclose({3, 3}), 4));
}

TEST(Notation, WhatIsAmbiguousGetsItsColumnAndASuggestion) {
  for (const auto& [text, message] :
       {std::pair("1/2x", "column 4: a/b c is ambiguous: write (a/b)*c or a/(b*c)"),
        {"e^2x", "column 4: a^b c is ambiguous"},
        {"√2x", "column 3: √a b is ambiguous"},
        {"sinx - 1", "column 1: \"sinx\" is ambiguous: write sin(x)"},
        {"x + cos2x", "column 5: unknown name \"cos2x\"; write cos(2x)"},
        {"x + x2", "write x^2"},
        {"cosθ = 0.5", "write cos(θ)"},
        {"2sinxcosx - 1", "write sin(x)*cos(x)"},
        {"ytany = 1", "write y*tan(y)"},
        {"xsin(x)", "write x*sin(…)"},
        {"1.5x10^3 - 5", "column 4: write a power of ten"},
        {"np.tau - 1", "write 2*pi"},
        {"x[0]**2 - 4", "column 2: a formula has no arrays"},
        {"x(1)^2 - 2", "no arrays"},
        {"Log[2, x]", "base first"},
        {"LOG(x)", "base 10"},
        {"ATAN2(1, x)", "x first"},
        {"(1+0.05)^2(x+1)", "ambiguous"},
        {"log3(x)", "log(x, 3)"},
        {"norm.cdf(x)", "unknown prefix \"norm\""},
        {"x(t) = t^2", "give only what follows"},
        {"sin x", "column 5: expected \"(\" after the function, as in sin(x)"},
        {"sin^2(x)", "column 4: a power of a function's name is ambiguous"},
        {"π×a − x", R"(column 3: unknown name "a"; the variable is "x")"},
        {"sqr(x)", "the nearest function is sqrt"},
        {"f(x) = x - 1", "give only what follows the \"=\""},
        {"x - 1,5", "column 6: expected an operator, found \",\"; the decimal sign is a point"},
        {"x 2", "column 3: expected an operator before \"2\""},
        {"x!", "gamma(n + 1)"},
        {"1 + atan2(x)", "column 5: \"atan2\" takes 2 arguments, but has 1"},
        {"1 + sin(x", "column 10: expected an operator, or \")\" for the \"(\" in column 8"},
        {"x + system(1)", "column 5: unknown name \"system\""},
        {"erf(x)", "column 1: unknown name \"erf\"; in C++, give special_functions()"},
        {"x-1e999", "column 3: the number is too large"}})
    EXPECT_TRUE(contains(refusal(text), message)) << text << ": " << refusal(text);
  for (const char* text : {"", "x)", "x+", "x^^2", ".", "nan", "0x10", "x^1e10", "x=1=2", "(x]", "np.",
                           "\xFF", "x\xCE", "1e2e−3"})
    EXPECT_TRUE(contains(refusal(text), "column ")) << text;
}

TEST(Notation, ADeclaredNameIsNeverTakenForAFunction) {
  const FormulaNames names{.parameters = {{"k1", 2}}, .functions = special_functions()};
  EXPECT_THROW(static_cast<void>(parse_formula("k1(1-x)", names)), Error);
  EXPECT_TRUE(holds(parse_formula("k1*(1-x)", names).enclose({3, 3}), -4));
  EXPECT_EQ(variable_in("k1 rate - 1", names), "rate");
  EXPECT_THROW(static_cast<void>(parse_formula("x", {.parameters = {{"π", 3}}})), Error);
}

TEST(Notation, ReadsTheEndsOfAnInterval) {
  EXPECT_EQ(std::get<double>(parse_interval_end("−∞").value), -inf);
  EXPECT_EQ(std::get<double>(parse_interval_end("np.inf").value), inf);
  EXPECT_TRUE(
      holds(std::get<Expression>(parse_interval_end("2L", {.parameters = {{"L", 4}}}).value).enclose({}), 8));
  for (const char* text : {"x", "2 inf", "1 = 1", ""})
    EXPECT_THROW(static_cast<void>(parse_interval_end(text)), Error) << text;
}

TEST(Expression, HasLimits) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(').append("x").append(depth, ')');
  };
  EXPECT_EQ(refusal(nested(limits::expression_nesting)), "accepted");
  EXPECT_TRUE(contains(refusal(nested(limits::expression_nesting + 1)), "nested deeper"));
  EXPECT_TRUE(contains(refusal(std::string(50'000, '-')), "nested deeper"));
  std::string roots;
  for (int i = 0; i < 50'000; ++i) roots += "√";
  EXPECT_TRUE(contains(refusal(roots), "nested deeper"));
  EXPECT_TRUE(contains(refusal(std::string(limits::expression_length + 1, ' ')), "longer than"));
  Expression sum = Expression::variable();
  for (std::size_t i = 0; i < limits::expression_depth; ++i) sum += 1;
  EXPECT_EQ(summary(find_roots(sum, {-1e5, 0})), "-10000:1");
  EXPECT_THROW(sum += 1, Error);
  EXPECT_THROW(static_cast<void>(Expression(NAN)), Error);
}

}  // namespace
}  // namespace osculate::test
