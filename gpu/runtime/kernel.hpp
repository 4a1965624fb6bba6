#pragma once

// How the runtime sees a kernel, without knowing what the kernel computes.
//
// A kernel is a tag type with a `name` and a type `Job`, which holds its arguments as plain data. Every
// pointer in a job is into the device's memory. The work of one thread on one item is an overload
// `run_item(Tag, job, index)`. Code that launches a kernel needs only the tag. executors/kernels.hpp lists
// the tags and includes the overloads. A tag may also limit the kernel to `most_registers` for each thread.

#include <osculate/gpu.hpp>

#include <cstdint>
#include <string_view>

namespace osculate::detail::device {

/// A query's outcome so far. Between kernels it can also be a value of a kind's own, above those of
/// `gpu::Outcome`, that says which stage the query waits for.
using Progress = gpu::Outcome;

/// The threads of a block.
inline constexpr unsigned block_size = 64;

struct KernelName {
  std::string_view kind;  ///< Of query.
  std::string_view stage;

  friend bool operator==(const KernelName&, const KernelName&) = default;
};

/// The items, usually queries, that one launch works on.
struct Items {
  std::uint32_t count = 0;              ///< Without a list, the items are numbered from 0 up to this.
  const std::uint32_t* list = nullptr;  ///< Their numbers.
  /// If set, there are only this many items, unless `count` is less. Only the device knows it.
  const std::uint32_t* list_length = nullptr;
};

}  // namespace osculate::detail::device
