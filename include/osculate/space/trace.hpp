#pragma once

// A record of how one query in space was answered. The members mean what they mean in <osculate/trace.hpp>.

#include <osculate/space.hpp>
#include <osculate/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace osculate::space {

/// One search for the roots of a function that is zero where two features are at the contact distance.
struct SearchTrace {
  /// Below, c is the contact distance, n is the cross product of the unit vectors along two edges, and d
  /// leads from one of those edges to the other.
  enum class Measure : std::uint8_t {
    height,                  ///< Of the vertex above the face's plane, less c.
    triple_product,          ///< n · d, for two edges where c is 0.
    squared_triple_product,  ///< (n · d)² - c² n · n, for two edges otherwise.
    squared_distance,        ///< Of a vertex from a vertex or from an edge's line, less c².
  };

  Feature a;
  Feature b;
  Measure measure = Measure::height;
  Interval span;
  /// The series are of the measure times a constant, which differs from 1 only by rounding.
  std::vector<PieceTrace> pieces;
  std::vector<RootBracket> brackets;
  std::vector<GapRoot> roots;  ///< Their orders, signs and bounds are those of the measure.
  int precision = 53;
};

struct Trace {
  static constexpr std::size_t most_steps = osculate::Trace::most_steps;

  /// The filter counts as one step, which ends at the time up to which it has cleared the window.
  std::vector<double> filter_times;
  std::vector<SearchTrace> searches;
  bool truncated = false;
  int precision = 53;
  std::size_t work = 0;
};

[[nodiscard]] Impact trace_impact(const Query& query, Trace& trace, Method method = Method::automatic);
[[nodiscard]] Timeline trace_events(const Query& query, Trace& trace, Method method = Method::automatic);

[[nodiscard]] std::string_view name(SearchTrace::Measure measure) noexcept;

}  // namespace osculate::space
