#pragma once

#include "roots/exact/derivative_cascade.hpp"
#include "roots/expression/endpoint.hpp"

namespace osculate::detail {

/// An end of a piece of a stretch.
struct PieceEnd {
  SharedRoot at;
  const Endpoint* endpoint = nullptr;  ///< Set if it is also an end of the whole stretch.

  [[nodiscard]] Endpoint::Kind kind() const {
    return endpoint != nullptr ? endpoint->kind : Endpoint::Kind::smooth;
  }
};

using PiecePoint = CascadePoint<AnalyticBranch>;

/// Runs `derivative_cascade` on a piece where the derivative of `top_order` has no zero. An end of the piece
/// that is a cluster has the sign 0 on its outer side.
[[nodiscard]] std::vector<PiecePoint> roots_of_piece(const std::shared_ptr<const AnalyticBranch>& branch,
                                                     const std::array<PieceEnd, 2>& ends, int top_order,
                                                     RootContext& context);

}  // namespace osculate::detail
