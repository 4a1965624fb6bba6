#pragma once

// How the runtime sees a kernel, without knowing what the kernel computes.
//
// A kernel is a tag type with a `name` and a type `Job`, which holds its arguments as plain data. Every
// pointer in a job is into the device's memory. The work of one thread on one item is an overload
// `run_item(Tag, job, index)`. Code that launches a kernel needs only the tag. executors/kernels.hpp lists
// the tags and includes the overloads.

#include <osculate/gpu.hpp>

#include <cstdint>
#include <string_view>

namespace osculate::detail::device {

/// A query's outcome so far. Between kernels it can also be a value of a kind's own, above those of
/// `gpu::Outcome`, that says which stage the query waits for.
using Progress = gpu::Outcome;

struct KernelName {
  std::string_view kind;  ///< Of query.
  std::string_view stage;

  friend bool operator==(const KernelName&, const KernelName&) = default;
};

/// The items, usually queries, that one launch works on.
struct Items {
  std::uint32_t count = 0;  ///< Without a list, the items are numbered from 0 up to this.
  /// Their numbers, and how many there are. Only the device knows that length; it is at most `count`.
  const std::uint32_t* list = nullptr;
  const std::uint32_t* list_length = nullptr;
};

}  // namespace osculate::detail::device
