#pragma once

// Root isolation by Rolle's theorem. Where the k-th derivative of a function has no zero, the (k-1)-th is
// monotone and has at most one root. Each lower derivative is monotone between the roots of the one above it,
// so its own roots follow from its signs at those points. A root of multiplicity m is thereby found as a
// simple root of the (m-1)-th derivative. It gets the full precision of the arithmetic, and not the m-th root
// of it.

#include "numeric/enclosure.hpp"
#include "roots/exact/narrowing.hpp"

#include <array>
#include <vector>

namespace osculate::detail {

/// A point of the cascade, with what is known there of the derivative that was examined last.
template <class Function>
struct CascadePoint {
  std::shared_ptr<RealRoot<Function>> at;
  /// The multiplicity of the point as a root of the derivative, or 0 if it is not a root.
  int multiplicity = 0;
  /// The signs at the lower and the upper end of `extent()`. They are 0 at a zero that has no `cluster`.
  std::array<int, 2> signs{};
  /// Set where a value was taken as zero without proof: an interval that may hide several roots, or none.
  std::optional<Enclosure<Dyadic>> cluster{};

  [[nodiscard]] Enclosure<Dyadic> extent() const {
    return cluster ? *cluster : Enclosure<Dyadic>(at->lo(), at->hi());
  }

  /// Records the sign of the next lower derivative. A sign other than 0 must hold on all of `extent()`.
  void set_sign(int sign) {
    signs = {sign, sign};
    multiplicity = sign == 0 ? multiplicity + 1 : 0;
    // The derivative below is monotone across the cluster, so the cluster no longer hides anything.
    if (sign != 0) cluster.reset();
  }

  /// Records that the next lower derivative is taken as zero in `interval`, and its signs at the two ends.
  void set_cluster(Enclosure<Dyadic> interval, std::array<int, 2> end_signs) {
    signs = end_signs;
    ++multiplicity;
    cluster = std::move(interval);
  }
};

/// Isolates the roots of `f` from `from` to `to`, where its derivative of `top_order` has no zero.
///
/// The result is in order. It holds the two ends, every root between them, and the roots of the first
/// derivative, which witness the sign of `f` between its roots. `read_sign(point, order)` must call
/// `set_sign` or `set_cluster` on the point, for the derivative of that order.
template <class Function, class ReadSign>
[[nodiscard]] std::vector<CascadePoint<Function>> derivative_cascade(const std::shared_ptr<const Function>& f,
                                                                     std::shared_ptr<RealRoot<Function>> from,
                                                                     std::shared_ptr<RealRoot<Function>> to,
                                                                     int top_order, ReadSign read_sign) {
  using Point = CascadePoint<Function>;
  std::vector<Point> points(2);
  points.front().at = std::move(from);
  points.back().at = std::move(to);
  for (int order = top_order - 1; order >= 0; --order) {
    for (Point& point : points) read_sign(point, order);
    // From the top down, so that an insertion or a removal moves no point that is still to be visited.
    for (std::size_t i = points.size() - 1; i > 0; --i) {
      const int below = points[i - 1].signs[1];
      std::shared_ptr<RealRoot<Function>> root;
      if (below * points[i].signs[0] < 0) {
        Dyadic lo = points[i - 1].extent().hi;
        Dyadic hi = points[i].extent().lo;
        if (lo >= hi) throw Error("two clusters of roots cannot be told apart");
        root = std::make_shared<RealRoot<Function>>(f, order, std::move(lo), std::move(hi), below);
        if constexpr (std::derived_from<Function, SmoothFunction>) polish_in_doubles(*root);
      }
      if (points[i].multiplicity == 0 && i + 1 < points.size() && order > 0) points.erase(points.begin() + i);
      if (root) points.insert(points.begin() + i, Point{std::move(root), 1, {below, -below}});
    }
  }
  return points;
}

}  // namespace osculate::detail
