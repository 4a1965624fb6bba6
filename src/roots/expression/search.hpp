#pragma once

#include "roots/expression/chart.hpp"

namespace osculate::detail {

/// An end of a stretch on which a function is analytic.
struct Edge {
  enum class Kind : std::uint8_t {
    smooth,     ///< From inside, it is analytic here too.
    steep,      ///< It is continuous, but may have no derivative.
    undefined,  ///< It has no value.
  };

  Mark mark;
  Kind kind = Kind::smooth;
  std::vector<std::uint32_t> vanishing{};  ///< The steps that are zero here, if the mark is proved.
  /// If it is not: the sign all over its halo, or 0 if there is none.
  std::optional<int> sign_in_cluster{};
};

/// Adds a stretch to a chart that is empty, or ends where that starts.
void search(const std::shared_ptr<const Branch>& branch, const std::array<Edge, 2>& edges, Effort& effort,
            Chart& chart);

}  // namespace osculate::detail
