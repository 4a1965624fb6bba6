#pragma once

// Formulas of one variable, whose roots `find_roots` can prove.

#include <osculate/interval.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace osculate {

namespace detail {
struct Formula;
}

/// A real function of one variable, kept as a formula so that it can be evaluated on intervals and on Taylor
/// series at any precision. It is immutable: copies are cheap, and threads may share one.
///
/// Its doubles are exact numbers and no operation rounds. So `Expression(1) / 10` is exactly a tenth, while
/// `0.1` is the double nearest to a tenth. Call its functions unqualified: `sin(x)`, and not `std::sin(x)`.
///
/// Every constructor, operator and function that makes an expression throws `Error` for a number that is not
/// finite, or for a formula that is deeper than `limits::expression_depth`.
class Expression {
 public:
  Expression(double constant = 0);  // NOLINT(google-explicit-constructor): exact, so formulas may mix the two

  /// An integer is exact too, however many bits it has.
  template <std::integral Integer>
  Expression(Integer n)  // NOLINT(google-explicit-constructor)
      : Expression(sizeof n < 8
                       ? Expression(static_cast<double>(n))
                       : Expression(static_cast<double>(n - n % 65536)) + static_cast<double>(n % 65536)) {}
  Expression(long double) = delete;

  [[nodiscard]] static Expression variable();
  [[nodiscard]] static Expression pi();
  /// The polynomial with these coefficients, starting with the constant term.
  [[nodiscard]] static Expression polynomial(std::span<const double> coefficients);
  /// Parses text such as `sin(x)^2 - x/3`. `parse_formula` also takes parameters and further functions.
  /// @throws Error with the column and the cause.
  [[nodiscard]] static Expression parse(std::string_view text);

  /// An interval that contains every value of the function on `x`, by interval arithmetic in doubles.
  ///
  /// @throws Error unless `x` is finite and in order.
  [[nodiscard]] Interval enclose(Interval x) const;

  friend Expression operator+(const Expression& a, const Expression& b) { return {Op::add, a, b}; }
  friend Expression operator-(const Expression& a, const Expression& b) { return {Op::subtract, a, b}; }
  friend Expression operator*(const Expression& a, const Expression& b) { return {Op::multiply, a, b}; }
  friend Expression operator/(const Expression& a, const Expression& b) { return {Op::divide, a, b}; }
  friend Expression operator+(const Expression& a) { return a; }
  friend Expression operator-(const Expression& a) { return a * -1; }
  Expression& operator+=(const Expression& b) { return *this = *this + b; }
  Expression& operator-=(const Expression& b) { return *this = *this - b; }
  Expression& operator*=(const Expression& b) { return *this = *this * b; }
  Expression& operator/=(const Expression& b) { return *this = *this / b; }

  /// With an integer exponent the base may be anything. With any other exponent the base must be positive,
  /// though it may be 0 if the exponent is a positive constant.
  friend Expression pow(const Expression& base, const Expression& exponent) { return base.power(exponent); }
  friend Expression sqrt(const Expression& a) { return {Op::sqrt, a, a}; }
  friend Expression abs(const Expression& a) { return {Op::abs, a, a}; }
  friend Expression exp(const Expression& a) { return {Op::exp, a, a}; }
  friend Expression log(const Expression& a) { return {Op::log, a, a}; }
  friend Expression sin(const Expression& a) { return {Op::sin, a, a}; }
  friend Expression cos(const Expression& a) { return {Op::cos, a, a}; }
  friend Expression atan(const Expression& a) { return {Op::atan, a, a}; }
  friend Expression tan(const Expression& a) { return sin(a) / cos(a); }
  friend Expression asin(const Expression& a) { return 2 * atan(a / (1 + sqrt((1 - a) * (1 + a)))); }
  friend Expression acos(const Expression& a) {
    return 4 * atan(sqrt(1 - a) / (sqrt(1 + a) + sqrt(Expression(2))));
  }
  friend Expression sinh(const Expression& a) { return (exp(a) - exp(-a)) / 2; }
  friend Expression cosh(const Expression& a) { return (exp(a) + exp(-a)) / 2; }
  friend Expression tanh(const Expression& a) { return 1 - 2 / (exp(2 * a) + 1); }

 private:
  friend struct detail::Formula;
  enum class Op : std::uint8_t {
    constant,
    pi,
    unknown_fraction,
    variable,
    add,
    subtract,
    multiply,
    divide,
    power,
    square,
    sqrt,
    abs,
    select,
    floor,
    exp,
    log,
    sin,
    cos,
    sin_pi,
    atan,
    special
  };

  /// A unary operation is given its operand twice.
  Expression(Op op, const Expression& a, const Expression& b);
  explicit Expression(std::shared_ptr<const detail::Formula> formula);
  [[nodiscard]] Expression power(const Expression& exponent) const;

  std::shared_ptr<const detail::Formula> formula_;
};

}  // namespace osculate
