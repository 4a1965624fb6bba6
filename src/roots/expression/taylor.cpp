// Taylor-mode automatic differentiation in interval arithmetic. The recurrence for each function w of an
// operand a comes from equating coefficients in a differential equation that w solves: w' = w a' for exp, a
// w' = p w a' for a power, and so on.

#include "numeric/elementary.hpp"
#include "roots/expression/analytic_branch.hpp"

namespace osculate::detail {
namespace {

template <class End>
class Evaluator {
 public:
  using Number = Enclosure<End>;
  using Functions = Elementary<End>;
  using Op = Tape::Op;

  /// A view of Taylor coefficients up to the order `last`. The later ones are zero, and are not stored.
  struct Series {
    Number* terms;
    int last;

    Number& operator[](int k) const { return terms[k]; }
    [[nodiscard]] Number at(int k) const { return k <= last ? terms[k] : Number(); }
  };

  Evaluator(const Tape& tape, int order, BudgetMeter& budget) : tape_(tape), order_(order), budget_(budget) {
    // The storage is kept between calls, since a search makes thousands.
    thread_local std::vector<Number> numbers;
    thread_local std::vector<Series> rows;
    std::size_t size = order + 1;
    for (const Tape::Step& step : tape.steps) size += std::min(step.degree, order) + 1;
    if (numbers.size() < size) numbers.resize(size);
    rows.resize(tape.steps.size());
    rows_ = rows.data();
    spare_ = numbers.data();
  }

  /// The series of every step. They are valid until this thread makes another evaluator.
  std::span<const Series> run(const Number& x, std::span<const Assumption> known) {
    Number* unused = spare_ + order_ + 1;
    for (std::size_t i = 0; i < known.size(); ++i) {
      const Tape::Step& step = tape_.steps[i];
      Series& w = rows_[i] = {unused, std::min(step.degree, order_)};
      unused += w.last + 1;
      const bool is_at_edge =
          (step.op == Op::abs || step.at_zero == Break::closed_edge) && known[step.critical].is_zero();
      if (known[i].is_zero() || is_at_edge) {
        w.last = 0;
        w[0] = step.op == Op::special && !known[i].is_zero() ? step.function->value_at_edge() : 0;
      } else if (step.has_operands()) {
        apply(step, w, rows_[step.a], rows_[step.b], known[step.critical].sign);
        work_ += step.op >= Op::exp || step.op == Op::power ? 48 : 2 + w.last;
      } else {
        start(step, w, x);
      }
      if (known[i].sign == Sign::positive) w[0] = w[0].not_negative();
      if (known[i].sign == Sign::negative) w[0] = -(-w[0]).not_negative();
      if (known[i].is_integer) w[0] = Functions::floor(w[0], Sign::zero);
    }
    budget_.spend(1 + work_ / (is_double<End> ? 16 : 2));
    return {rows_, known.size()};
  }

 private:
  static void start(const Tape::Step& step, Series w, const Number& x) {
    w[0] = step.op == Op::variable   ? x
           : step.op == Op::constant ? Number(step.value)
           : step.op == Op::pi       ? Functions::pi()
                                     : Number(0, 1);
    if (w.last > 0) w[1] = 1;
  }

  /// The sum of weight(j) a[j] b[k - j], for j from `first` to `last`.
  template <class Weight = std::nullptr_t>
  Number convolved(Series a, Series b, int k, int first, int last, Weight weight = nullptr) {
    Number total;
    for (int j = std::max(first, k - b.last); j <= std::min(last, a.last); ++j, work_ += 2) {
      if constexpr (std::is_null_pointer_v<Weight>) {
        total = total + a[j] * b[k - j];
      } else {
        total = total + (j == 1 && std::is_same_v<Weight, std::identity> ? a[j] : a[j] * Number(weight(j))) *
                            b[k - j];
      }
    }
    return total;
  }

  /// Term k of the integral of a' b.
  Number integrated(Series a, Series b, int k) {
    // Most operands of a sine or an exponential are linear.
    const Number total = a.last == 1 ? a[1] * b[k - 1] : convolved(a, b, k, 1, k, std::identity());
    work_ += a.last == 1 ? 2 : 0;
    return k == 1 ? total : Number(ratio(total.lo, End(k), -1), ratio(total.hi, End(k), 1));
  }

  /// `branch` is the sign of the step's critical operand.
  void apply(const Tape::Step& step, Series w, Series a, Series b, Sign branch) {
    switch (step.op) {
      case Op::add: return each(w, [&](int k) { return a.at(k) + b.at(k); });
      case Op::subtract:
        return each(w, [&](int k) { return a.terms == b.terms ? Number() : a.at(k) - b.at(k); });
      case Op::multiply: return each(w, [&](int k) { return convolved(a, b, k, 0, k); });
      case Op::square: return square(w, a);
      case Op::divide: return each(w, [&](int k) { return (a.at(k) - convolved(b, w, k, 1, k)) / b[0]; });
      case Op::abs: return absolute(w, a, branch);
      case Op::select:
        return select(w, a, b, branch == Sign::unknown ? sign_in(rows_[step.critical][0]) : branch);
      case Op::floor: return each(w, [&](int) { return Functions::floor(a[0], branch); });
      case Op::sqrt:
        return each(w, a[0].square_root(),
                    [&](int k) { return (a.at(k) - convolved(w, w, k, 1, k - 1)) / (w[0] * 2); });
      case Op::power: return power(w, a, b[0]);
      case Op::exp: return each(w, Functions::exp(a[0]), [&](int k) { return integrated(a, w, k); });
      case Op::log: return integral_over(w, Functions::log(a[0]), a, a);
      case Op::atan: return arctangent(w, a);
      case Op::special: return special(step, w, a);
      default: return sine_or_cosine(step.op, w, a);
    }
  }

  template <class Term>
  static void each(Series w, Term term) {
    for (int k = 0; k <= w.last; ++k) w[k] = term(k);
  }

  template <class Term>
  static void each(Series w, Number value, Term term) {
    w[0] = std::move(value);
    for (int k = 1; k <= w.last; ++k) w[k] = term(k);
  }

  void square(Series w, Series a) {
    each(w, a[0].squared(), [&](int k) {
      return convolved(a, a, k, 0, (k - 1) / 2) * 2 + (k % 2 == 0 ? a.at(k / 2).squared() : Number());
    });
  }

  static void absolute(Series w, Series a, Sign sign) {
    each(w, a[0].absolute(), [&](int k) {
      return sign == Sign::positive ? a.at(k) : sign == Sign::negative ? -a.at(k) : Number::whole();
    });
  }

  static Sign sign_in(const Number& x) {
    return sign_of(x.lo) >= 0 ? Sign::positive : sign_of(x.hi) < 0 ? Sign::negative : Sign::unknown;
  }

  static void select(Series w, Series a, Series b, Sign sign) {
    if (sign == Sign::unknown) return each(w, hull(a[0], b[0]), [](int) { return Number::whole(); });
    each(w, [&](int k) { return (sign == Sign::negative ? b : a).at(k); });
  }

  /// w = Σ fⱼ (a - a[0])ʲ by Horner's rule, where fⱼ are the function's own coefficients at a[0].
  void special(const Tape::Step& step, Series w, Series a) {
    const Enclosure<Dyadic> at =
        is_double<End> ? in_dyadics(a[0].in_doubles()) : Enclosure<Dyadic>(a[0].lo, a[0].hi);
    const std::vector<Enclosure<Dyadic>> f =
        step.function->taylor(step.value, at, w.last, Number::bits(), budget_);
    each(w, [](int) { return Number(); });
    for (int j = w.last; j >= 0; --j) {
      for (int k = w.last - j; k > 0; --k) w[k] = convolved(a, w, k, 1, k);
      w[0] = Number::around(f[j]);
    }
  }

  /// w = a^p for a constant p > 0, which is 0 where the base is.
  void power(Series w, Series a, const Number& p) {
    const Number value = sign_of(a[0].hi) <= 0 ? Number() : Functions::exp(p * Functions::log(a[0]));
    each(w, value, [&](int k) {
      return convolved(a, w, k, 1, k, [&](int j) { return p * j - (k - j); }) / (a[0] * k);
    });
  }

  /// The series that starts at `value` and has w' = a' / d.
  void integral_over(Series w, Number value, Series a, Series d) {
    each(w, std::move(value),
         [&](int k) { return (a.at(k) - convolved(w, d, k, 1, k - 1, std::identity()) / k) / d[0]; });
  }

  void arctangent(Series w, Series a) {
    const Series d{spare_, std::min(w.last, 2 * a.last)};
    square(d, a);
    d[0] = d[0] + 1;
    integral_over(w, Functions::atan(a[0]), a, d);
  }

  void sine_or_cosine(Op op, Series w, Series a) {
    const Series other{spare_, w.last};
    const Series& sine = op == Op::cos ? other : w;
    const Series& cosine = op == Op::cos ? w : other;
    typename Functions::CosSin value =
        op == Op::sin_pi ? Functions::cos_sin_pi(a[0]) : Functions::cos_sin(a[0]);
    sine[0] = std::move(value.sin);
    cosine[0] = std::move(value.cos);
    for (int k = 1; k <= w.last; ++k) {
      sine[k] = integrated(a, cosine, k);
      cosine[k] = -integrated(a, sine, k);
      if (op != Op::sin_pi) continue;
      sine[k] = sine[k] * Functions::pi();
      cosine[k] = cosine[k] * Functions::pi();
    }
  }

  const Tape& tape_;
  int order_;
  BudgetMeter& budget_;
  Series* rows_;
  Number* spare_;  ///< A spare series: the cosine beside a sine, or 1 + a² for an arctangent.
  std::size_t work_ = 0;
};

}  // namespace

template <class End>
TaylorTerms<End> AnalyticBranch::taylor(const Enclosure<End>& x, int order, BudgetMeter& budget) const {
  const auto whole = Evaluator<End>(*tape_, order, budget).run(x, assumptions_).back();
  TaylorTerms<End> result(order + 1);
  std::copy_n(whole.terms, whole.last + 1, result.begin());
  return result;
}

std::vector<std::vector<Enclosure<Dyadic>>> AnalyticBranch::taylor_of_steps(const Enclosure<Dyadic>& x,
                                                                            int order,
                                                                            BudgetMeter& budget) const {
  std::vector<std::vector<Enclosure<Dyadic>>> result;
  for (const auto& series : Evaluator<Dyadic>(*tape_, order, budget).run(x, assumptions_))
    result.emplace_back(series.terms, series.terms + series.last + 1);
  return result;
}

template TaylorTerms<double> AnalyticBranch::taylor(const Enclosure<double>&, int, BudgetMeter&) const;
template TaylorTerms<Dyadic> AnalyticBranch::taylor(const Enclosure<Dyadic>&, int, BudgetMeter&) const;

}  // namespace osculate::detail
