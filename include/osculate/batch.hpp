#pragma once

// Answers many time-of-impact queries in one call, across SIMD lanes and threads or on a GPU.

#include <osculate/toi.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace osculate {

/// Where the filter, the fast first stage of a query, runs. All back ends agree on every status and label,
/// except that one may answer a query which another refuses for its limit on precision or work.
/// `Method::spectral` runs on the CPU with any back end.
enum class Backend : std::uint8_t {
  automatic,  ///< The fastest back end on this machine.
  scalar,     ///< One query at a time, in portable code.
  simd,       ///< Queries across the lanes of the widest instruction set found at run time.
  /// The calling thread's CUDA device, and the CPU for the queries that the device cannot settle. Link
  /// `osculate::cuda`.
  cuda,
  /// The device's pipeline, run by the CPU. It is slow, and is meant for tests and debugging.
  cuda_host,
};

struct BatchOptions {
  Method method = Method::automatic;
  Backend backend = Backend::automatic;
  /// The most threads to use, or 0 for one thread for each core. Results do not depend on it.
  unsigned threads = 0;
  /// The bytes of device memory that this call may use for its arrays, at least 1 MiB. 0 stands for 1 GiB, or
  /// for half of the free memory if that is less. Larger batches run in chunks. Shapes stay on the device
  /// between calls, until the room is needed.
  std::size_t device_memory = 0;
};

/// How many queries each stage settled, and how many were refused.
struct BatchStats {
  std::size_t filter = 0;
  std::size_t spectral = 0;
  std::size_t precise = 0;
  std::size_t errors = 0;
  /// How many of the queries counted in `filter` and `spectral` were settled on a device.
  std::size_t device = 0;
};

/// Answers `queries[i]` in `results[i]`. An invalid query gets `Status::error`, and does not affect the
/// others.
///
/// @throws Error, with the cause, if the two sizes differ, or if `Backend::cuda` cannot run or fails.
BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options = {});

}  // namespace osculate
