#pragma once

#include <osculate/query.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace osculate::benchmark {

/// Another engine, with the queries already in its own types.
struct Peer {
  std::string name;
  /// Answers them all: the time at which it stops each, or infinity.
  std::function<void(std::span<double> times)> run;
};

/// Nothing if the benchmark was built without Box2D.
[[nodiscard]] std::optional<Peer> make_peer(std::span<const Query> queries);

}  // namespace osculate::benchmark
