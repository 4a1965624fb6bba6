#include "support.hpp"

#include <osculate/events.hpp>
#include <osculate/generate.hpp>

#include <nanobind/stl/shared_ptr.h>

#include <bit>

namespace osculate::python {
namespace {

using PlainPart = std::tuple<std::vector<Two>, double, bool>;
/// The numbers are those of a `Motion`, in order.
using PlainBody = std::pair<Shape, std::array<double, 10>>;
using PlainQuery = std::tuple<PlainBody, PlainBody, PlainSettings>;

Shape make_shape(const std::vector<PlainPart>& given) {
  std::vector<Part> parts;
  for (const auto& [vertices, radius, half_plane] : given) {
    Part& part = parts.emplace_back(Part{std::vector<Vec2>(vertices.size()), radius, half_plane});
    std::ranges::transform(vertices, part.vertices.begin(), vec_of);
  }
  const WithoutGil released;
  return Shape(std::move(parts));
}

Query query_of(const PlainQuery& given) {
  const auto& [a, b, settings] = given;
  return {{a.first, std::bit_cast<Motion>(a.second)},
          {b.first, std::bit_cast<Motion>(b.second)},
          settings_of(settings)};
}

nb::tuple plain_touch(const Touch& touch) {
  const auto feature = [](Feature f) {
    return std::tuple(f.part, f.kind == Feature::Kind::edge ? "edge" : "vertex", f.index);
  };
  nb::list contacts;
  for (const Contact& c : touch.contacts)
    contacts.append(nb::make_tuple(plain(c.point), plain(c.normal), feature(c.a), feature(c.b)));
  return nb::make_tuple(plain(touch.t), plain(touch.point), plain(touch.normal), plain(touch.features),
                        plain(touch.before), plain(touch.after), plain(touch.transition), touch.order,
                        touch.sign, touch.depth_bound, contacts);
}

/// Whether the query is sure to be quick. Only other queries are worth a thread that can be interrupted.
bool is_light(const Query& query) {
  const auto is_simple = [window = query.settings.window](const Body& body) {
    return body.shape.parts().size() == 1 && body.shape.parts()[0].vertices.size() <= 32 &&
           std::abs(body.motion.angular_velocity) * (window.hi - window.lo) < 30;
  };
  return is_simple(query.a) && is_simple(query.b);
}

template <class Work>
auto run_query(const Query& query, const Work& work) {
  if (!is_light(query)) return run_interruptibly(work);
  const BudgetScope scope(budget_for_call());
  const WithoutGil released;
  return work();
}

nb::tuple one_impact(const PlainQuery& given, std::uint8_t method) {
  const Query query = query_of(given);
  const Impact impact = run_query(query, [&] { return time_of_impact(query, static_cast<Method>(method)); });
  if (impact.status == Status::error) throw Error(impact.message);
  return nb::make_tuple(plain(impact.status), impact.t_safe, impact.depth, plain_touch(impact));
}

nb::tuple all_events(const PlainQuery& given, std::uint8_t method) {
  const Query query = query_of(given);
  const Timeline timeline = run_query(query, [&] { return find_events(query, static_cast<Method>(method)); });
  if (timeline.error) throw Error(*timeline.error);
  nb::list events;
  for (const Event& event : timeline.events) events.append(nb::make_tuple(plain_touch(event), event.until));
  return nb::make_tuple(plain(timeline.initial), events);
}

}  // namespace

void bind_queries(nb::module_& module) {
  const nb::class_<Shape> shape(module, "Shape");
  module.def("pose_at", [](const std::array<double, 10>& motion, double t) {
    const Pose pose = pose_at(std::bit_cast<Motion>(motion), t);
    return std::pair(plain(pose.position), pose.angle);
  });
  module.attr("work") = limits::work;
  module.attr("memory") = limits::memory;
  nb::class_<detail::SharedBudget>(module, "Budget")
      .def(nb::init<std::size_t, std::size_t, double>())
      .def("cancel", &detail::SharedBudget::cancel);
  module.def(
      "use_budget",
      [](std::shared_ptr<detail::SharedBudget> budget) {
        return std::exchange(budget_in_use, std::move(budget));
      },
      nb::arg().none());
  module.def("make_shape", make_shape);
  module.def("time_of_impact", one_impact);
  module.def("find_events", all_events);
  module.def("query_json", [](const PlainQuery& given) { return to_json(query_of(given)); });
}

}  // namespace osculate::python
