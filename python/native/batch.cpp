#include "columns.hpp"
#include "support.hpp"

#include <osculate/batch_arrays.hpp>

#include <deque>

namespace osculate::python {
namespace {

/// One side of the queries in the plane, for `solve_batch`. It views NumPy's arrays where their layout
/// allows, and copies them otherwise.
class BodyViews {
 public:
  explicit BodyViews(const PlainBodies<Plane>& given) : count_(std::get<1>(given).shape(0)) {
    const auto& [table, index, motion] = given;
    numbers_ = checked_numbers(index, table->shapes.size());
    arrays_ = {table->shapes,
               numbers_,
               vectors(motion.at(0)),
               vectors(motion.at(1)),
               vectors(motion.at(2)),
               view<double>(motion.at(3), 1),
               view<double>(motion.at(4), 1),
               vectors(motion.at(5))};
  }

  [[nodiscard]] std::size_t size() const { return count_; }

  /// The bodies of `count` queries from the query `first` on.
  [[nodiscard]] BodyArrays rows(std::size_t first, std::size_t count) const {
    const auto some = [&]<class Value>(ArrayView<const Value> all) -> ArrayView<const Value> {
      if (all.size() == 1) return all;
      const auto stride = reinterpret_cast<const char*>(&all[1]) - reinterpret_cast<const char*>(&all[0]);
      return {&all[first], count, stride};
    };
    return {arrays_.shapes,
            some(arrays_.shape),
            some(arrays_.position),
            some(arrays_.velocity),
            some(arrays_.acceleration),
            some(arrays_.angle),
            some(arrays_.angular_velocity),
            some(arrays_.centre)};
  }

 private:
  template <class Value>
  [[nodiscard]] ArrayView<const Value> view(const Input<double, 2>& array, std::size_t width) const {
    if (array.shape(0) != count_ || array.shape(1) != width) throw Error("an array has the wrong size");
    return {reinterpret_cast<const Value*>(array.data()), count_,
            array.stride(0) * std::ptrdiff_t{sizeof(double)}};
  }

  ArrayView<const Vec2> vectors(const Input<double, 2>& array) {
    if (array.stride(1) == 1) return view<Vec2>(array, 2);
    const ArrayView<const double> xs = view<double>(array, 2);
    std::vector<Vec2>& copy = copies_.emplace_back(count_);
    for (std::size_t i = 0; i < count_; ++i) copy[i] = {xs[i], (&xs[i])[array.stride(1)]};
    return copy;
  }

  std::size_t count_;
  std::vector<std::uint32_t> numbers_;
  std::deque<std::vector<Vec2>> copies_;
  BodyArrays arrays_;
};

/// Fills some entries of an array with the value that means "not set", and views them as an array of `Value`.
template <class Value, class Stored>
ArrayView<Value> cleared(Stored* first, std::size_t count, Stored unset) {
  static_assert(sizeof(Value) == sizeof(Stored));
  std::fill_n(first, count, unset);
  return {reinterpret_cast<Value*>(first), count, sizeof(Value)};
}

/// Answers the queries from `begin` up to `end`, at most `longest` at a time.
void answer_rows(const BodyViews& a, const BodyViews& b, const Settings& settings,
                 const BatchOptions& options, std::size_t begin, std::size_t end, std::size_t longest,
                 const ImpactColumns<Plane>& out, RefusalList& refusals) {
  using Out = ImpactColumns<Plane>;
  std::vector<int> orders(std::min(longest, end - begin));
  std::vector<std::string> messages(orders.size());
  for (; begin < end; begin += orders.size()) {
    const std::size_t count = std::min(orders.size(), end - begin);
    const ImpactArrays results{.status = cleared<Status>(out.status + begin, count, Out::unset),
                               .t_safe = {out.t_safe + begin, count, sizeof(double)},
                               .t = cleared<Interval>(out.t + begin, count, Out::all_nan<Interval>()),
                               .point = cleared<Vec2>(out.point + begin, count, Out::all_nan<Vec2>()),
                               .normal = cleared<Vec2>(out.normal + begin, count, Out::all_nan<Vec2>()),
                               .depth = cleared<double, double>(out.depth + begin, count, NAN),
                               .transition = cleared<Transition>(out.transition + begin, count, Out::unset),
                               .order = cleared<int, int>(orders.data(), count, Out::unset),
                               .message = {messages.data(), count, sizeof(std::string)}};
    solve_batch({.count = count, .a = a.rows(begin, count), .b = b.rows(begin, count), .settings = settings},
                results, options);
    for (std::size_t i = 0; i < count; ++i) {
      out.order[begin + i] = static_cast<std::int8_t>(orders[i]);
      if (results.status[i] != Status::error) continue;
      results.t[i] = Out::all_nan<Interval>();
      refusals.add(begin + i, messages[i]);
    }
  }
}

Refusals plane_impacts(const PlainBodies<Plane>& plain_a, const PlainBodies<Plane>& plain_b,
                       const Settings& settings, const BatchOptions& options, const nb::dict& arrays) {
  const BodyViews a(plain_a);
  const BodyViews b(plain_b);
  if (a.size() != b.size()) throw Error("a and b have different numbers of bodies");
  const ImpactColumns<Plane> out(arrays, a.size());
  return run_batch(a.size(), [&] {
    RefusalList refusals;
    if (detail::names_a_device(options.backend)) {
      answer_rows(a, b, settings, options, 0, a.size(), a.size(), out, refusals);
    } else {
      // Each thread clears the results just before it writes them, while they are in its cache.
      constexpr std::size_t fits_the_cache = 2048;
      detail::schedule_on_cpu(a.size(), options.threads, [&](std::size_t begin, std::size_t end) {
        answer_rows(a, b, settings, {options.method, options.backend, 1}, begin, end, fits_the_cache, out,
                    refusals);
      });
    }
    return std::move(refusals).in_order();
  });
}

Refusals space_impacts(const PlainBodies<Space>& plain_a, const PlainBodies<Space>& plain_b,
                       const Settings& settings, const BatchOptions& options, const nb::dict& arrays) {
  const BodyRows<Space> a(plain_a);
  const BodyRows<Space> b(plain_b);
  if (a.size() != b.size()) throw Error("a and b have different numbers of bodies");
  const ImpactColumns<Space> out(arrays, a.size());
  const bool on_device = detail::names_a_device(options.backend);
  const BatchOptions for_a_piece{options.method, options.backend, on_device ? options.threads : 1};
  return run_batch(a.size(), [&] {
    RefusalList refusals;
    const auto load = [&](std::size_t i, space::Query& query) {
      a.load(i, query.a);
      b.load(i, query.b);
      query.settings = settings;
    };
    const auto answer = [&](std::span<const space::Query> queries, std::span<space::Impact> results) {
      space::time_of_impact(queries, results, for_a_piece);
    };
    const auto store = [&](std::size_t i, const space::Impact& impact) { out.write(i, impact, refusals); };
    constexpr std::size_t fills_a_device = std::size_t{1} << 18U;
    if (on_device) {
      detail::answer_in_pieces<space::Query, space::Impact>(0, a.size(), fills_a_device, load, answer, store);
    } else {
      detail::answer_on_threads<space::Query, space::Impact>(a.size(), options.threads, load, answer, store);
    }
    return std::move(refusals).in_order();
  });
}

/// An array with the struct `make(i)` in each row.
template <class Make>
nb::object array_from(std::size_t count, const Make& make) {
  using Struct = decltype(make(count));
  std::vector<Struct> rows(count);
  {
    const WithoutGil released;
    for (std::size_t i = 0; i < count; ++i) rows[i] = make(i);
  }
  return array_of<double, Struct>(rows);
}

template <class In>
nb::object sweeps(std::size_t count, const Columns& start, const Columns& end, const Columns& centre) {
  const StructRows<typename In::Pose> from(start, count);
  const StructRows<typename In::Pose> to(end, count);
  const StructRows<typename In::Vector> about(centre, count);
  return array_from(count, [&](std::size_t i) { return sweep(from[i], to[i], about[i]); });
}

template <class In>
nb::object poses_at(const Columns& motion, const Input<double, 1>& t) {
  const StructRows<typename In::Motion> motions(motion, t.shape(0));
  return array_from(t.shape(0), [&](std::size_t i) { return pose_at(motions[i], t(i)); });
}

template <class In>
void bind_arrays(nb::module_& module) {
  nb::class_<ShapeTable<In>>(module, "ShapeTable").def(nb::init<std::vector<typename In::Shape>>());
  module.def("sweeps", sweeps<In>).def("poses_at", poses_at<In>);
}

}  // namespace

void bind_batch(Dimensions& in) {
  bind_arrays<Plane>(in.plane);
  bind_arrays<Space>(in.space);
  in.plane.def("time_of_impact_batch", plane_impacts);
  in.space.def("time_of_impact_batch", space_impacts);
}

}  // namespace osculate::python
