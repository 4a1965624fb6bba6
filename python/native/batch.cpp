#include "support.hpp"

#include <osculate/batch_arrays.hpp>

#include <algorithm>
#include <deque>

namespace osculate::python {
namespace {

struct ShapeTable {
  explicit ShapeTable(std::vector<Shape> given) : shapes(std::move(given)) {}

  std::vector<Shape> shapes;
};

using Vectors = Input<double, 2>;
using Scalars = Input<double, 1>;
using PlainBodies = std::tuple<const ShapeTable*, Input<std::int64_t, 1>, Vectors, Vectors, Vectors, Scalars,
                               Scalars, Vectors>;

/// One side of the queries. It views NumPy's arrays where their layout allows, and copies them otherwise.
class BodyColumns {
 public:
  BodyColumns(const PlainBodies& given, std::size_t count) : count_(count) {
    const auto& [table, index, position, velocity, acceleration, angle, spin, centre] = given;
    arrays_ = {table->shapes,         numbers_of_shapes(index, table->shapes.size()),
               vectors(position),     vectors(velocity),
               vectors(acceleration), view<double>(angle),
               view<double>(spin),    vectors(centre)};
  }

  [[nodiscard]] const BodyArrays& arrays() const { return arrays_; }

 private:
  template <class Value, class Array>
  [[nodiscard]] ArrayView<const Value> view(const Array& array) const {
    if (array.shape(0) != count_ || (array.ndim() == 2 && array.shape(1) != 2))
      throw Error("an array has the wrong size");
    return {reinterpret_cast<const Value*>(array.data()), count_,
            array.stride(0) * static_cast<std::ptrdiff_t>(sizeof(*array.data()))};
  }

  ArrayView<const Vec2> vectors(const Vectors& array) {
    if (array.stride(1) == 1) return view<Vec2>(array);
    const ArrayView<const double> xs = view<double>(array);
    std::vector<Vec2>& copy = copies_.emplace_back(count_);
    for (std::size_t i = 0; i < count_; ++i) copy[i] = {xs[i], (&xs[i])[array.stride(1)]};
    return copy;
  }

  ArrayView<const std::uint32_t> numbers_of_shapes(const Input<std::int64_t, 1>& index, std::size_t shapes) {
    const ArrayView<const std::int64_t> wide = view<std::int64_t>(index);
    numbers_.resize(index.stride(0) == 0 ? std::min<std::size_t>(count_, 1) : count_);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      if (wide[i] < 0 || static_cast<std::size_t>(wide[i]) >= shapes)
        throw Error("query " + std::to_string(i) + ": there is no shape " + std::to_string(wide[i]));
      numbers_[i] = static_cast<std::uint32_t>(wide[i]);
    }
    return numbers_;
  }

  std::size_t count_;
  std::vector<std::uint32_t> numbers_;
  std::deque<std::vector<Vec2>> copies_;
  BodyArrays arrays_;
};

/// One of the arrays of results, which holds `Number`s, filled with the number that means "not set".
template <class Value, class Number>
ArrayView<Value> result_array(const nb::dict& arrays, const char* key, std::size_t count, Number unset) {
  constexpr std::size_t each = std::is_same_v<Value, Vec2> || std::is_same_v<Value, Interval> ? 2 : 1;
  auto* const numbers = numbers_of<Number>(arrays, key, each * count);
  std::fill_n(numbers, each * count, unset);
  return {reinterpret_cast<Value*>(numbers), count, sizeof(Value)};
}

/// Fills the arrays, and returns the refusals in order.
std::vector<std::pair<std::size_t, std::string>> many_impacts(std::size_t count, const PlainBodies& plain_a,
                                                              const PlainBodies& plain_b,
                                                              const PlainSettings& given,
                                                              const PlainOptions& options,
                                                              const nb::dict& arrays) {
  const BodyColumns a(plain_a, count);
  const BodyColumns b(plain_b, count);
  const Settings settings = settings_of(given);
  constexpr double nan = NAN;
  constexpr std::int8_t none = -1;
  std::vector<int> orders(count, none);
  std::vector<std::string> messages(count);
  const ImpactArrays results{.status = result_array<Status>(arrays, "status", count, none),
                             .t_safe = result_array<double>(arrays, "t_safe", count, nan),
                             .t = result_array<Interval>(arrays, "t", count, nan),
                             .point = result_array<Vec2>(arrays, "point", count, nan),
                             .normal = result_array<Vec2>(arrays, "normal", count, nan),
                             .depth = result_array<double>(arrays, "depth", count, nan),
                             .transition = result_array<Transition>(arrays, "transition", count, none),
                             .order = orders,
                             .message = messages};
  const QueryArrays queries{.count = count, .a = a.arrays(), .b = b.arrays(), .settings = settings};
  run_interruptibly([&] { return solve_batch(queries, results, options_of(options)); });

  std::ranges::transform(orders, numbers_of<std::int8_t>(arrays, "order", count),
                         [](int order) { return static_cast<std::int8_t>(order); });
  std::vector<std::pair<std::size_t, std::string>> refusals;
  for (std::size_t i = 0; i < count; ++i) {
    if (results.status[i] != Status::error) continue;
    results.t[i] = {nan, nan};
    refusals.emplace_back(i, std::move(messages[i]));
  }
  return refusals;
}

}  // namespace

void bind_batch(nb::module_& module) {
  nb::class_<ShapeTable>(module, "ShapeTable").def(nb::init<std::vector<Shape>>());
  module.def("time_of_impact_batch", many_impacts);
}

}  // namespace osculate::python
