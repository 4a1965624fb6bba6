#pragma once

#include <osculate/toi.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace osculate {

/// Where the filter runs. All back ends agree on every status and label, but that one may answer a query
/// which another refuses for its precision or work. `Method::spectral` runs on the CPU whatever this says.
enum class Backend : std::uint8_t {
  automatic,  ///< The fastest that this machine has.
  scalar,     ///< One query at a time, in portable code.
  simd,       ///< Queries across the lanes of the widest instruction set found at run time.
  /// The calling thread's CUDA device, and the CPU for what that leaves. Link `osculate::cuda`.
  cuda,
  /// The device's pipeline, run by the CPU. It is slow, and there for tests and for debugging.
  cuda_host,
};

struct BatchOptions {
  Method method = Method::automatic;
  Backend backend = Backend::automatic;
  /// At most this many threads; 0 for one a core. Results do not depend on it.
  unsigned threads = 0;
  /// The bytes of a device that this call may use for its arrays, from 1 MiB; 0 for 1 GiB, or half of what is
  /// free if that is less. Larger batches run in chunks. Shapes stay there between calls, until the room is
  /// needed.
  std::size_t device_memory = 0;
};

/// How many queries each stage settled, and how many were refused.
struct BatchStats {
  std::size_t filter = 0;
  std::size_t spectral = 0;
  std::size_t precise = 0;
  std::size_t errors = 0;
  std::size_t device =
      0;  ///< Of those that the filter and the spectral stage settled, the ones that a device did.
};

/// Answers `queries[i]` in `results[i]`. A bad query gets `Status::error` and costs the others nothing.
///
/// @throws Error if the two sizes differ, or if `Backend::cuda` cannot run or fails. It says why.
BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options = {});

}  // namespace osculate
