#include "batch/linear/pairs.hpp"
#include "ccd/linear/answer.hpp"
#include "support.hpp"

#include <osculate/mesh.hpp>

#include <mutex>

namespace osculate::python {
namespace {

namespace straight = detail::straight;

/// For each query, four vertices in space or three in the plane.
using Places = Input<double, 3>;

straight::Pair pair_in(const Places& start, const Places& end, std::size_t i) {
  if (start.shape(2) == 2) {
    const auto path = [&](int k) {
      return linear::Path<Vec2>{{start(i, k, 0), start(i, k, 1)}, {end(i, k, 0), end(i, k, 1)}};
    };
    return straight::pair_of(linear::PointSegment{path(0), {path(1), path(2)}});
  }
  straight::Pair pair;
  for (int k = 0; k < 4; ++k)
    pair.vertex[k] = {{start(i, k, 0), start(i, k, 1), start(i, k, 2)},
                      {end(i, k, 0), end(i, k, 1), end(i, k, 2)}};
  return pair;
}

struct LinearColumns {
  void write(std::size_t i, const straight::Answer& answer) const {
    const auto put = [&](double* rows, std::size_t width, const std::array<double, 4>& row) {
      for (std::size_t k = 0; k < width; ++k)
        rows[i * width + k] = answer.status == Status::hit ? row[k] : NAN;
    };
    status[i] = static_cast<std::int8_t>(answer.status);
    t_safe[i] = answer.t_safe;
    put(t, 2, {answer.t.lo, answer.t.hi});
    put(weights, axes + 1, axes == 2 ? straight::in_the_plane(answer).weights : answer.weights);
    put(point, axes, {answer.point.x, answer.point.y, answer.point.z});
    put(normal, axes, {answer.normal.x, answer.normal.y, answer.normal.z});
  }

  const nb::dict& arrays;
  std::size_t count;
  std::size_t axes;
  std::int8_t* status = numbers_of<std::int8_t>(arrays, "status", count);
  double* t_safe = numbers_of<double>(arrays, "t_safe", count);
  double* t = numbers_of<double>(arrays, "t", 2 * count);
  double* weights = numbers_of<double>(arrays, "weights", (axes + 1) * count);
  double* point = numbers_of<double>(arrays, "point", count* axes);
  double* normal = numbers_of<double>(arrays, "normal", count* axes);
};

/// Fills the arrays. Returns the refused queries with their messages.
std::vector<std::pair<std::size_t, std::string_view>> linear_impacts(bool is_face, const Places& start,
                                                                     const Places& end, Two given,
                                                                     const PlainOptions& plain_options,
                                                                     const nb::dict& arrays) {
  const std::size_t axes = start.shape(2);
  if (axes / 2 != 1 || start.shape(1) != axes + 1 ||
      !std::equal(start.shape_ptr(), start.shape_ptr() + 3, end.shape_ptr()))
    throw Error("an array has the wrong size");
  const linear::Settings settings{given[0], given[1]};
  if (const std::string_view fault = straight::input_error(settings); !fault.empty())
    throw Error(std::string(fault));
  const LinearColumns results{arrays, start.shape(0), axes};
  const linear::Kind kind = is_face ? linear::Kind::vertex_face : linear::Kind::edge_edge;
  const straight::FilterSettings aim = straight::filter_settings_of(settings);
  const BatchOptions options = options_of(plain_options);
  const auto load = [&](std::size_t first, std::span<straight::Pair> pairs) {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = pair_in(start, end, first + i);
  };
  std::mutex mutex;
  std::vector<std::pair<std::size_t, std::string_view>> refusals;
  const auto take = [&](std::size_t first, std::span<const straight::Pair> pairs,
                        std::span<const straight::FilterResult<double>> findings) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const straight::Answer answer = finish(kind, pairs[i], aim, findings[i]);
      results.write(first + i, answer);
      if (answer.status != Status::error) continue;
      const std::scoped_lock lock(mutex);
      refusals.emplace_back(first + i, answer.message);
    }
    return BatchStats{};
  };
  const auto work = [&] { return straight::run({kind, results.count, aim, load, take}, options); };
  const BudgetScope scope(budget_for_call());
  results.count <= 1 ? work() : run_interruptibly(work);
  std::ranges::sort(refusals);
  return refusals;
}

template <class Value, int width>
using Rows = nb::ndarray<const Value, nb::shape<-1, width>, nb::c_contig, nb::device::cpu>;

template <class Row, class Array>
std::span<const Row> rows_of(const Array& array) {
  return {reinterpret_cast<const Row*>(array.data()), array.shape(0)};
}

nb::tuple mesh_step(const Rows<double, 3>& start, const Rows<double, 3>& end,
                    const Rows<std::uint32_t, 2>& edges, const Rows<std::uint32_t, 3>& faces, Two given,
                    const PlainOptions& options) {
  const linear::Mesh mesh{rows_of<Vec3>(start), rows_of<Vec3>(end),
                          rows_of<std::array<std::uint32_t, 2>>(edges),
                          rows_of<std::array<std::uint32_t, 3>>(faces)};
  const linear::MeshStep step = run_interruptibly([&] {
    return largest_safe_step(mesh, {given[0], given[1]}, options_of(options));
  });
  return nb::make_tuple(plain(step.status), step.t_safe, plain(step.t), step.weights, plain(step.point),
                        plain(step.normal), plain(step.kind), step.vertices);
}

}  // namespace

void bind_linear(nb::module_& module) {
  module.def("linear_impacts", linear_impacts);
  module.def("largest_safe_step", mesh_step);
}

}  // namespace osculate::python
