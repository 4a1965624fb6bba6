#pragma once

#include <osculate/toi.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace osculate {

/// Where the filter runs. All back ends agree on every status and label.
enum class Backend : std::uint8_t {
  automatic,  ///< The fastest that this machine has.
  scalar,     ///< One query at a time, in portable code.
  simd,       ///< Queries across the lanes of the widest instruction set found at run time.
};

struct BatchOptions {
  Method method = Method::automatic;
  Backend backend = Backend::automatic;
  /// At most this many threads; 0 for one a core. Results do not depend on it.
  unsigned threads = 0;
};

/// How many queries each stage settled, and how many were refused.
struct BatchStats {
  std::size_t filter = 0;
  std::size_t spectral = 0;
  std::size_t precise = 0;
  std::size_t errors = 0;
};

/// Answers `queries[i]` in `results[i]`. A bad query gets `Status::error` and costs the others nothing.
///
/// @throws Error if the two sizes differ.
BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options = {});

}  // namespace osculate
