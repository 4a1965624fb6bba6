#pragma once

// The plain forms in which the library's structs come from Python and go to it.

#include <osculate/batch.hpp>
#include <osculate/detail/dimensions.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <bit>

namespace osculate::python {

namespace nb = nanobind;

using detail::Plane;
using detail::Space;

template <class Value, class... Choices>
concept OneOf = (std::same_as<Value, Choices> || ...);

/// The members of a struct that holds only doubles, in order.
template <class Struct>
using Numbers = std::array<double, sizeof(Struct) / sizeof(double)>;
template <class Struct>
inline constexpr std::size_t width_of = std::tuple_size_v<Numbers<Struct>>;

/// Says how a `Value` is made from an argument: `make` takes the plain `Form` that Python passes.
template <class Value>
struct FromPython;

/// The `FromPython` of a struct that holds only doubles.
template <class Struct>
struct FromNumbers {
  using Form = Numbers<Struct>;
  static Struct make(const Form& numbers) { return std::bit_cast<Struct>(numbers); }
};

template <OneOf<Vec2, Vec3, Interval, Pose, Motion, space::Pose, space::Motion> Struct>
struct FromPython<Struct> : FromNumbers<Struct> {};

template <OneOf<Body, space::Body> RigidBody>
struct FromPython<RigidBody> {
  using Form = std::pair<decltype(RigidBody::shape), decltype(RigidBody::motion)>;
  static RigidBody make(const Form& given) { return {given.first, given.second}; }
};

template <OneOf<Query, space::Query> RigidQuery>
struct FromPython<RigidQuery> {
  using Form = std::tuple<decltype(RigidQuery::a), decltype(RigidQuery::b), Settings>;
  static RigidQuery make(const Form& given) {
    return {std::get<0>(given), std::get<1>(given), std::get<2>(given)};
  }
};

template <>
struct FromPython<Settings> {
  using Form = std::tuple<double, double, bool, double, double, std::optional<double>, int>;
  static Settings make(const Form& given) {
    const auto& [start, end, penetration, separation, slop, tolerance, precision] = given;
    return {{start, end}, penetration ? First::penetration : First::contact, separation, slop, tolerance,
            precision};
  }
};

template <>
struct FromPython<BatchOptions> {
  using Form = std::tuple<std::uint8_t, std::uint8_t, unsigned>;
  static BatchOptions make(const Form& given) {
    const auto& [method, backend, threads] = given;
    return {static_cast<Method>(method), static_cast<Backend>(backend), threads};
  }
};

/// A struct of doubles, as a tuple.
template <OneOf<Vec2, Vec3, Interval, Pose, Motion, space::Pose, space::Motion> Struct>
auto plain(const Struct& value) {
  return std::tuple_cat(std::bit_cast<Numbers<Struct>>(value));
}

template <class Enum>
requires std::is_enum_v<Enum>
int plain(Enum value) { return static_cast<int>(value); }

inline auto plain(Feature feature) {
  return std::tuple(feature.part, feature.kind == Feature::Kind::edge ? "edge" : "vertex", feature.index);
}

inline auto plain(const space::Feature& feature) {
  constexpr std::array kinds{"vertex", "edge", "face"};
  const auto kind = static_cast<std::size_t>(feature.kind);
  const std::vector<std::uint32_t> vertices(feature.vertices.begin(), feature.vertices.begin() + kind + 1);
  return std::tuple(feature.part, kinds.at(kind), nb::tuple(nb::cast(vertices)), feature.triangle);
}

/// A list of the plain forms of the values.
template <class Values>
nb::list plain_list(const Values& values) {
  nb::list all;
  for (const auto& value : values) all.append(plain(value));
  return all;
}

template <class RigidTouch>
nb::tuple plain_touch(const RigidTouch& touch) {
  nb::list contacts;
  for (const auto& contact : touch.contacts)
    contacts.append(
        nb::make_tuple(plain(contact.point), plain(contact.normal), plain(contact.a), plain(contact.b)));
  return nb::make_tuple(plain(touch.t), plain(touch.point), plain(touch.normal), plain(touch.features),
                        plain(touch.before), plain(touch.after), plain(touch.transition), touch.order,
                        touch.sign, touch.depth_bound, contacts);
}

/// @throws Error if the query was refused.
template <class RigidImpact>
nb::tuple plain_impact(const RigidImpact& impact) {
  if (impact.status == Status::error) throw Error(impact.message);
  const nb::object touch = impact.status == Status::hit ? nb::object(plain_touch(impact)) : nb::none();
  return nb::make_tuple(plain(impact.status), impact.t_safe, touch, impact.depth, plain(impact.normal),
                        impact.depth_bound);
}

/// An input array. It may have any strides, so that NumPy can broadcast it.
template <class Value, std::size_t axes>
using Input = nb::ndarray<const Value, nb::ndim<axes>, nb::device::cpu>;
template <class Value>
using Output = nb::ndarray<Value, nb::c_contig, nb::device::cpu>;

/// An input array of two axes and no gaps, whose rows are structs.
template <class Value>
using Rows = nb::ndarray<const Value, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class Row, class Value>
std::span<const Row> rows_of(const Rows<Value>& array) {
  if (array.shape(1) * sizeof(Value) != sizeof(Row)) throw Error("an array has rows of the wrong size");
  return {reinterpret_cast<const Row*>(array.data()), array.shape(0)};
}

template <class Row, class Value>
std::vector<Row> copy_rows(const Rows<Value>& array) {
  const std::span<const Row> rows = rows_of<Row>(array);
  return {rows.begin(), rows.end()};
}

/// A new NumPy array with a row for each struct.
template <class Value, class Row>
nb::object array_of(std::span<const Row> rows) {
  constexpr std::size_t row_bytes = sizeof(Row);
  return nb::ndarray<nb::numpy, const Value>(reinterpret_cast<const Value*>(rows.data()),
                                             {rows.size(), row_bytes / sizeof(Value)})
      .cast(nb::rv_policy::copy);
}

/// The numbers of a result's array, which must have `size` of them.
template <class Value>
Value* numbers_of(const nb::dict& arrays, const char* key, std::size_t size) {
  const auto array = nb::cast<Output<Value>>(arrays[key], false);
  if (array.size() != size) throw Error(std::string("the array ") + key + " has the wrong size");
  return array.data();
}

}  // namespace osculate::python

namespace nanobind::detail {

/// Lets a bound function take any type that has a `FromPython`.
template <class Struct>
requires requires { typename osculate::python::FromPython<Struct>::Form; }
struct type_caster<Struct> {
  using Form = typename osculate::python::FromPython<Struct>::Form;
  NB_TYPE_CASTER(Struct, make_caster<Form>::Name)

  bool from_python(handle source, std::uint32_t flags, cleanup_list* cleanup) noexcept {
    make_caster<Form> caster;
    if (!caster.from_python(source, flags_for_local_caster<Form>(flags), cleanup) ||
        !caster.template can_cast<Form>())
      return false;
    value = osculate::python::FromPython<Struct>::make(caster.operator cast_t<Form>());
    return true;
  }
};

}  // namespace nanobind::detail
