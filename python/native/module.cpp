#include "support.hpp"

#include <oneapi/tbb/global_control.h>

NB_MODULE(_core, module) {
  using namespace osculate::python;
  const nb::exception<osculate::Error> error(module, "Error", PyExc_ValueError);
  error.attr("__module__") = "osculate";
  error.attr("__doc__") = "Input that is invalid, or past a limit.";
  module.attr("version") = OSCULATE_VERSION;
  // A notebook's history outlives the module.
  nb::set_leak_warnings(false);
  // Each long call has a thread of its own. Without this, oneTBB's workers would end with it.
  static const tbb::task_scheduler_handle keeps_workers{tbb::attach{}};
  bind_queries(module);
  bind_batch(module);
  bind_linear(module);
  bind_roots(module);
  bind_chebyshev(module);
  bind_dynamics(module);
  bind_cases(module);
  bind_pictures(module);
}
