#include "batch/stretches.hpp"
#include "geometry/shape_data.hpp"
#include "support.hpp"

#include <map>
#include <mutex>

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

/// One number, or one vector, for each query.
template <class Value>
class Column {
 public:
  template <class Array>
  Column(const Array& array, std::size_t count)
      : data_(array.data()), stride_(array.stride(0)), across_(array.ndim() == 2 ? array.stride(1) : 0) {
    if (array.shape(0) != count || (array.ndim() == 2 && array.shape(1) != 2))
      throw Error("an array has the wrong size");
  }

  Value operator[](std::size_t i) const { return data_[static_cast<std::int64_t>(i) * stride_]; }
  [[nodiscard]] Vec2 vector(std::size_t i) const {
    return {(*this)[i], data_[static_cast<std::int64_t>(i) * stride_ + across_]};
  }

 private:
  const Value* data_;
  std::int64_t stride_;
  std::int64_t across_;
};

struct BodyColumns {
  void read(std::size_t i, Body& body) const {
    const std::int64_t number = index[i];
    if (number < 0 || number >= std::ssize(shapes))
      throw Error("query " + std::to_string(i) + ": there is no shape " + std::to_string(number));
    body.shape = detail::ShapeData::borrow(shapes[number]);
    body.motion = {position.vector(i), velocity.vector(i), acceleration.vector(i), angle[i], spin[i],
                   centre.vector(i)};
  }

  const PlainBodies& given;
  std::size_t count;
  std::span<const Shape> shapes = std::get<0>(given)->shapes;
  Column<std::int64_t> index{std::get<1>(given), count};
  Column<double> position{std::get<2>(given), count};
  Column<double> velocity{std::get<3>(given), count};
  Column<double> acceleration{std::get<4>(given), count};
  Column<double> angle{std::get<5>(given), count};
  Column<double> spin{std::get<6>(given), count};
  Column<double> centre{std::get<7>(given), count};
};

struct ImpactColumns {
  void write(std::size_t i, const Impact& impact) const {
    const bool hit = impact.status == Status::hit;
    const bool overlap = impact.status == Status::overlap;
    const auto put = [i](double* pairs, bool is_set, double first, double second) {
      pairs[2 * i] = is_set ? first : NAN;
      pairs[2 * i + 1] = is_set ? second : NAN;
    };
    status[i] = static_cast<std::int8_t>(impact.status);
    t_safe[i] = impact.t_safe;
    put(t, hit, impact.t.lo, impact.t.hi);
    put(point, hit, impact.point.x, impact.point.y);
    put(normal, hit || overlap, impact.normal.x, impact.normal.y);
    depth[i] = overlap ? impact.depth : NAN;
    transition[i] = static_cast<std::int8_t>(hit ? plain(impact.transition) : -1);
    order[i] = static_cast<std::int8_t>(hit ? impact.order : -1);
  }

  const nb::dict& arrays;
  std::size_t count;
  std::int8_t* status = numbers_of<std::int8_t>(arrays, "status", count);
  double* t_safe = numbers_of<double>(arrays, "t_safe", count);
  double* t = numbers_of<double>(arrays, "t", 2 * count);
  double* point = numbers_of<double>(arrays, "point", 2 * count);
  double* normal = numbers_of<double>(arrays, "normal", 2 * count);
  double* depth = numbers_of<double>(arrays, "depth", count);
  std::int8_t* transition = numbers_of<std::int8_t>(arrays, "transition", count);
  std::int8_t* order = numbers_of<std::int8_t>(arrays, "order", count);
};

/// Fills the arrays, and returns the refusals in order.
std::vector<std::pair<std::size_t, std::string>> many_impacts(std::size_t count, const PlainBodies& plain_a,
                                                              const PlainBodies& plain_b,
                                                              const PlainSettings& given,
                                                              const PlainOptions& options,
                                                              const nb::dict& arrays) {
  const BodyColumns a{plain_a, count};
  const BodyColumns b{plain_b, count};
  const ImpactColumns results{arrays, count};
  const Settings settings = settings_of(given);
  std::mutex mutex;
  std::map<std::size_t, std::string> refusals;
  const auto load = [&](std::size_t first, std::span<Query> queries) {
    for (std::size_t i = 0; i < queries.size(); ++i) {
      a.read(first + i, queries[i].a);
      b.read(first + i, queries[i].b);
      queries[i].settings = settings;
    }
  };
  const auto store = [&](std::size_t first, std::span<const Impact> impacts) {
    for (std::size_t i = 0; i < impacts.size(); ++i) {
      results.write(first + i, impacts[i]);
      if (impacts[i].status != Status::error) continue;
      const std::scoped_lock lock(mutex);
      refusals.emplace(first + i, impacts[i].message);
    }
  };
  run_interruptibly([&] { return detail::solve_in_stretches(count, options_of(options), load, store); });
  return {refusals.begin(), refusals.end()};
}

}  // namespace

void bind_batch(nb::module_& module) {
  nb::class_<ShapeTable>(module, "ShapeTable").def(nb::init<std::vector<Shape>>());
  module.def("time_of_impact_batch", many_impacts);
}

}  // namespace osculate::python
