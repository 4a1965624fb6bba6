#include "support.hpp"
#include "testing/generators/draw_case.hpp"

#include <nanobind/stl/function.h>

namespace osculate::python {
namespace {

std::optional<Family> family_named(const std::optional<std::string>& word) {
  if (!word) return std::nullopt;
  for (const Family family : families()) {
    if (name(family) == *word) return family;
  }
  throw Error("there is no family " + *word);
}

using OptionalChooser = std::optional<detail::Chooser>;

std::string rigid_case(std::uint64_t seed, std::uint64_t index, const OptionalChooser& chooser,
                       const std::optional<std::string>& family, std::optional<int> order,
                       std::optional<double> distance) {
  return to_json(detail::draw_case({seed, index, chooser.value_or(nullptr)},
                                   CaseKind{family_named(family), order, distance}));
}

nb::tuple linear_case(std::uint64_t seed, std::uint64_t index, const OptionalChooser& chooser,
                      const std::optional<std::string>& family, bool is_face, bool separated) {
  const linear::Case drawn =
      detail::draw_case({seed, index, chooser.value_or(nullptr)},
                        linear::CaseKind{is_face ? linear::Kind::vertex_face : linear::Kind::edge_edge,
                                         family_named(family), separated});
  std::vector<std::tuple<double, double, double>> start;
  std::vector<std::tuple<double, double, double>> end;
  for (const linear::Path<Vec3>& path : drawn.vertices) {
    start.push_back(plain(path.start));
    end.push_back(plain(path.end));
  }
  return nb::make_tuple(start, end, drawn.settings.separation,
                        drawn.status == Status::hit ? std::optional(drawn.t) : std::nullopt,
                        name(drawn.family));
}

}  // namespace

void bind_cases(nb::module_& module) {
  std::vector<std::string_view> names;
  for (const Family family : families()) names.push_back(name(family));
  module.attr("families") = names;
  module.def("rigid_case", rigid_case);
  module.def("linear_case", linear_case);
}

}  // namespace osculate::python
