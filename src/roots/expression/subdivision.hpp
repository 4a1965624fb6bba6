#pragma once

#include "roots/expression/sign_table.hpp"

namespace osculate::detail {

/// An end of a stretch on which a function is analytic.
struct Endpoint {
  /// How the function behaves at the endpoint, from the best case to the worst.
  enum class Kind : std::uint8_t {
    smooth,      ///< Seen from inside the stretch, it is analytic here too.
    continuous,  ///< It is continuous but may have no derivative, as √x at 0.
    undefined,   ///< It has no value.
  };

  Breakpoint point;
  Kind kind = Kind::smooth;
  /// The steps of the tape that are zero here, if the point is proved.
  std::vector<std::uint32_t> vanishing{};
  /// Set if the point is not proved: the function's sign on all of the cluster, or 0 if it has no one sign.
  std::optional<int> sign_in_cluster{};
};

/// Finds the roots of a branch between two endpoints, and appends that stretch to `table`.
/// @pre The table is empty, or ends where the stretch starts.
void append_stretch(const std::shared_ptr<const AnalyticBranch>& branch,
                    const std::array<Endpoint, 2>& endpoints, RootContext& context, SignTable& table);

}  // namespace osculate::detail
