#pragma once

// The module `osculate._core` takes and gives plain values. The classes that users see are in Python.

#include "core/budget.hpp"
#include "core/environment.hpp"
#include "core/shared_budget.hpp"

#include <osculate/batch.hpp>
#include <osculate/vec3.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <future>
#include <memory>
#include <thread>

namespace osculate::python {

namespace nb = nanobind;

using Two = std::array<double, 2>;
/// Start, end, whether penetration comes first, separation, slop, tolerance, precision.
using PlainSettings = std::tuple<double, double, bool, double, double, std::optional<double>, int>;
/// Method, back end, threads.
using PlainOptions = std::tuple<std::uint8_t, std::uint8_t, unsigned>;

/// An input array. It may have any strides, so that NumPy can broadcast it.
template <class Value, std::size_t axes>
using Input = nb::ndarray<const Value, nb::ndim<axes>, nb::device::cpu>;
template <class Value>
using Output = nb::ndarray<Value, nb::c_contig, nb::device::cpu>;

/// The numbers of a result's array, which must have `size` of them.
template <class Value>
Value* numbers_of(const nb::dict& arrays, const char* key, std::size_t size) {
  const auto array = nb::cast<Output<Value>>(arrays[key], false);
  if (array.size() != size) throw Error(std::string("the array ") + key + " has the wrong size");
  return array.data();
}

inline Vec2 vec_of(Two v) { return {v[0], v[1]}; }
inline std::pair<double, double> plain(Vec2 v) { return {v.x, v.y}; }
inline std::pair<double, double> plain(Interval x) { return {x.lo, x.hi}; }
inline std::tuple<double, double, double> plain(Vec3 v) { return {v.x, v.y, v.z}; }
template <class Enum>
requires std::is_enum_v<Enum>
int plain(Enum value) { return static_cast<int>(value); }

inline Settings settings_of(const PlainSettings& given) {
  const auto& [start, end, penetration, separation, slop, tolerance, precision] = given;
  return {{start, end}, penetration ? First::penetration : First::contact, separation, slop, tolerance,
          precision};
}

inline BatchOptions options_of(const PlainOptions& given) {
  return {static_cast<Method>(std::get<0>(given)), static_cast<Backend>(std::get<1>(given)),
          std::get<2>(given)};
}

/// Releases the GIL while it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil(WithoutGil&&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  WithoutGil& operator=(WithoutGil&&) = delete;

  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // Python is exiting, and ends a daemon thread that asks for the GIL. Unwinding through here would
      // abort.
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// The budget of this thread's innermost `with Budget()` block, or null.
inline thread_local std::shared_ptr<detail::SharedBudget> budget_in_use;

inline Budget budget_for_call() { return budget_in_use ? budget_in_use->for_call() : Budget(); }

/// Does the work on another thread, while this thread releases the GIL and polls for signals. If a signal
/// handler raises an exception, as Ctrl-C's does, the work is cancelled and the exception is passed on.
template <class Work>
auto run_interruptibly(const Work& work) {
  Budget budget = budget_for_call();
  const auto is_cancelled = [flag = budget.cancel] { return flag != nullptr && *flag; };
  std::atomic<bool> stop = is_cancelled();
  budget.cancel = &stop;
  auto result = std::async(std::launch::async, [&] {
    const BudgetScope scope(budget);
    return work();
  });
  const auto is_ready = [&result] {
    const WithoutGil released;
    return result.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
  };
  while (!is_ready()) {
    if (is_cancelled()) stop = true;
    if (PyErr_CheckSignals() == 0) continue;
    stop = true;
    while (!is_ready()) continue;
    throw nb::python_error();
  }
  return result.get();
}

/// The drawing code computes in floating point too, and the host may have changed the rounding mode.
template <class Draw>
std::string run_drawing(const Draw& draw) {
  return run_interruptibly([&] {
    const detail::DefaultEnvironment environment;
    std::string text = draw();
    // A drawing that was stopped is incomplete, and must not pass for a finished one.
    detail::stop_if_asked();
    return text;
  });
}

void bind_queries(nb::module_& module);
void bind_batch(nb::module_& module);
void bind_linear(nb::module_& module);
void bind_roots(nb::module_& module);
void bind_chebyshev(nb::module_& module);
void bind_dynamics(nb::module_& module);
void bind_cases(nb::module_& module);
void bind_pictures(nb::module_& module);

}  // namespace osculate::python
