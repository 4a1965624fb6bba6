#pragma once

// A record of how one query was answered, for those who study the numerics. It shows the method, so the
// steps in it may differ between releases. Tracing does not change the answer.

#include <osculate/chebyshev.hpp>
#include <osculate/events.hpp>
#include <osculate/gap.hpp>
#include <osculate/roots.hpp>
#include <osculate/toi.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace osculate {

/// One search for the roots of two features' gap. `PieceTrace` and `RootBracket` are in roots.hpp.
struct SearchTrace {
  enum class Measure : std::uint8_t {
    height,            ///< Of the vertex above the edge's line, less the contact distance.
    along_edge,        ///< From an end of the edge to a vertex that slides on it.
    squared_distance,  ///< Of two vertices, less the square of the contact distance.
  };

  Feature a;
  Feature b;
  Measure measure = Measure::height;
  Interval span;
  std::vector<PieceTrace> pieces;
  std::vector<RootBracket> brackets;  ///< What doubles proved.
  std::vector<GapRoot> roots;         ///< The features need not touch at each.
  int precision = 53;                 ///< The most bits that finding them took.
};

struct Trace {
  /// No more searches and pieces than this are kept.
  static constexpr std::size_t most_steps = 10'000;

  std::vector<double> filter_times;  ///< Where each step of the filter ended.
  std::vector<SearchTrace> searches;
  bool truncated = false;  ///< Steps were left out.
  /// The most bits to which the query computed a sine, a cosine or a square root: 53 for doubles.
  int precision = 53;
  std::size_t work = 0;  ///< After the filter, in the units of `limits::work`.
};

/// `time_of_impact` and `find_events`, which also replace what `trace` held. If the query is refused, that
/// shows the steps up to there.
[[nodiscard]] Impact trace_impact(const Query& query, Trace& trace, Method method = Method::automatic);
[[nodiscard]] Timeline trace_events(const Query& query, Trace& trace, Method method = Method::automatic);

[[nodiscard]] std::string_view name(PieceTrace::Outcome outcome) noexcept;
[[nodiscard]] std::string_view name(SearchTrace::Measure measure) noexcept;

}  // namespace osculate
