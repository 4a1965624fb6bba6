// Taylor-mode automatic differentiation in interval arithmetic. The recurrence for each function w of an
// operand a comes from equating coefficients in a differential equation that w solves: w' = w a' for exp, a
// w' = p w a' for a power, and so on.

#include "numeric/elementary.hpp"
#include "roots/expression/tape.hpp"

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

  Evaluator(const Tape& tape, int order) : tape_(tape), order_(order) {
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

  std::vector<Number> run(const Number& x, std::span<const Sign> signs, BudgetMeter& budget) {
    Number* unused = spare_ + order_ + 1;
    for (std::size_t i = 0; i < signs.size(); ++i) {
      const Tape::Step& step = tape_.steps[i];
      Series& w = rows_[i] = {unused, std::min(step.degree, order_)};
      unused += w.last + 1;
      if (signs[i] == Sign::zero ||
          (step.critical_operand() && step.op != Op::divide && signs[step.a] == Sign::zero)) {
        w.last = 0;
        w[0] = 0;
      } else if (step.has_operands()) {
        apply(step.op, w, rows_[step.a], rows_[step.b], signs[step.a]);
        work_ += step.op >= Op::exp || step.op == Op::power ? 48 : 2 + w.last;
      } else {
        start(step, w, x);
      }
      if (signs[i] == Sign::positive) w[0] = w[0].not_negative();
      if (signs[i] == Sign::negative) w[0] = -(-w[0]).not_negative();
    }
    budget.spend(1 + work_ / (is_double<End> ? 16 : 2));
    std::vector<Number> result(order_ + 1);
    const Series whole = rows_[signs.size() - 1];
    std::copy_n(whole.terms, whole.last + 1, result.begin());
    return result;
  }

 private:
  static void start(const Tape::Step& step, Series w, const Number& x) {
    w[0] = step.op == Op::variable ? x : step.op == Op::pi ? Functions::pi() : Number(step.value);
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
    const Number total = convolved(a, b, k, 1, k, std::identity());
    return k == 1 ? total : total / k;
  }

  void apply(Op op, Series w, Series a, Series b, Sign sign_of_a) {
    switch (op) {
      case Op::add: return each(w, [&](int k) { return a.at(k) + b.at(k); });
      case Op::subtract:
        return each(w, [&](int k) { return a.terms == b.terms ? Number() : a.at(k) - b.at(k); });
      case Op::multiply: return each(w, [&](int k) { return convolved(a, b, k, 0, k); });
      case Op::square: return square(w, a);
      case Op::divide: return each(w, [&](int k) { return (a.at(k) - convolved(b, w, k, 1, k)) / b[0]; });
      case Op::abs: return absolute(w, a, sign_of_a);
      case Op::sqrt:
        return each(w, a[0].square_root(),
                    [&](int k) { return (a.at(k) - convolved(w, w, k, 1, k - 1)) / (w[0] * 2); });
      case Op::power: return power(w, a, b[0]);
      case Op::exp: return each(w, Functions::exp(a[0]), [&](int k) { return integrated(a, w, k); });
      case Op::log: return integral_over(w, Functions::log(a[0]), a, a);
      case Op::atan: return arctangent(w, a);
      default: return sine_or_cosine(op, w, a);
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
    const Series& sine = op == Op::sin ? w : other;
    const Series& cosine = op == Op::sin ? other : w;
    typename Functions::CosSin value = Functions::cos_sin(a[0]);
    sine[0] = std::move(value.sin);
    cosine[0] = std::move(value.cos);
    for (int k = 1; k <= w.last; ++k) {
      sine[k] = integrated(a, cosine, k);
      cosine[k] = -integrated(a, sine, k);
    }
  }

  const Tape& tape_;
  int order_;
  Series* rows_;
  Number* spare_;  ///< A spare series: the cosine beside a sine, or 1 + a² for an arctangent.
  std::size_t work_ = 0;
};

}  // namespace

template <class End>
std::vector<Enclosure<End>> AnalyticBranch::taylor(const Enclosure<End>& x, int order,
                                                   BudgetMeter& budget) const {
  return Evaluator<End>(*tape_, order).run(x, signs_, budget);
}

template std::vector<Enclosure<double>> AnalyticBranch::taylor(const Enclosure<double>&, int,
                                                               BudgetMeter&) const;
template std::vector<Enclosure<Dyadic>> AnalyticBranch::taylor(const Enclosure<Dyadic>&, int,
                                                               BudgetMeter&) const;

}  // namespace osculate::detail
