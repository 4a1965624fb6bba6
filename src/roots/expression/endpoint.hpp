#pragma once

#include "roots/expression/sign_table.hpp"

namespace osculate::detail {

/// An end of a stretch on which a function is analytic, as seen from inside that stretch.
struct Endpoint {
  /// How the function behaves towards the endpoint, from the best case to the worst.
  enum class Kind : std::uint8_t {
    smooth,      ///< Its branch is analytic at the endpoint too.
    continuous,  ///< It has a limit but may have no derivative, as √x at 0.
    singular,    ///< It may have no limit: the endpoint is a pole, a logarithm's zero, or infinite.
  };

  /// A critical operand that tends to zero, and the order to which it does.
  struct Vanishing {
    std::uint32_t step;
    double order;
  };

  Breakpoint point;
  Kind kind = Kind::smooth;
  bool may_jump = false;               ///< The value at the endpoint need not be the limit towards it.
  std::vector<Vanishing> vanishing{};  ///< It holds only if the point is proved.
  /// Set if the point is not proved: the function's sign on all of the cluster, or 0 if it has no one sign.
  std::optional<int> sign_in_cluster{};

  /// The branch whose value at the endpoint is the limit of `branch` there. @pre The kind is not `singular`.
  [[nodiscard]] AnalyticBranch limit_of(AnalyticBranch branch) const {
    for (const Vanishing& operand : vanishing) branch.assume_vanishing(operand.step);
    return branch;
  }
};

/// An open interval between two neighbouring roots of a function's critical operands.
struct Stretch {
  std::shared_ptr<const AnalyticBranch> branch;
  std::array<Endpoint, 2> ends;
};

}  // namespace osculate::detail
