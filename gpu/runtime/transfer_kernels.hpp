#pragma once

// The two kernels that take undecided queries from a device's arrays to the CPU, and their answers back.
//
// They work for any `Kind` of query that has a `name` and three types: its `Job`, a `Question` that holds one
// whole query, and an `Answer`. The kind also defines `read_question(job, index)` and
// `write_answer(job, answer)` for the device.

#include "gpu/runtime/kernel.hpp"
#include "numeric/simd/lanes.hpp"

namespace osculate::detail::device {

template <class Kind>
struct Gather {
  static constexpr KernelName name{Kind::name, "gather"};
  struct Job {
    typename Kind::Job queries;
    const std::uint32_t* list;
    typename Kind::Question* questions;  ///< One for each entry of the list.
  };
};

template <class Kind>
struct Scatter {
  static constexpr KernelName name{Kind::name, "scatter"};
  struct Job {
    typename Kind::Job queries;
    const typename Kind::Answer* answers;
  };
};

template <class Kind>
OSCULATE_PORTABLE void run_item(Gather<Kind> /*kernel*/, const typename Gather<Kind>::Job& job,
                                std::uint32_t k) {
  job.questions[k] = read_question(job.queries, job.list[k]);
}

template <class Kind>
OSCULATE_PORTABLE void run_item(Scatter<Kind> /*kernel*/, const typename Scatter<Kind>::Job& job,
                                std::uint32_t k) {
  write_answer(job.queries, job.answers[k]);
}

}  // namespace osculate::detail::device
