#pragma once

// The shape of a body around one of its points. Several convex pieces can meet there, and what counts is
// their union: two tiles side by side have a corner each, and together a straight edge.

#include "ccd/rigid2d/shape/convex_pieces.hpp"
#include "core/budget.hpp"

#include <span>
#include <vector>

namespace osculate::detail {

/// A place on a piece's boundary: the first vertex of a face, or the inside of that face.
struct BoundarySite {
  std::uint32_t face = 0;
  bool inside = false;

  friend auto operator<=>(const BoundarySite&, const BoundarySite&) = default;
};

/// The directions that one convex piece takes up around a site: from `start` anticlockwise to `end`, which is
/// at most a half turn. The tests are exact.
struct Wedge {
  Arrow start;
  Arrow end;

  /// Whether it holds the directions a little anticlockwise of `ray`.
  [[nodiscard]] bool holds_just_past(Arrow ray) const;
  /// Whether it holds the directions a little clockwise of `ray`.
  [[nodiscard]] bool holds_just_before(Arrow ray) const;
};

[[nodiscard]] Wedge wedge_at(const ConvexPieces& model, BoundarySite site);

/// A union of wedges with no gap between them. Its two sides lie on the body's outline.
struct Sector {
  /// Whether it takes up less than a half turn, exactly a half turn, or more. A line counts as flat.
  enum class Angle : std::uint8_t { convex, flat, reflex };

  Angle angle = Angle::convex;
  Arrow start{};
  Arrow end{};
  bool is_thin = false;  ///< It is made of points and segments alone.

  /// Whether a face that meets the sector's apex runs along one of its sides, and so is no seam.
  [[nodiscard]] bool is_on_outline(const Face& face) const;
};

/// The sectors around one point of a body.
struct Sectors {
  std::vector<Sector> all;
  std::vector<std::size_t>
      of_site;  ///< For each site, the index in `all` of the sector that holds its piece.
};

/// @pre The sites are all at one point.
[[nodiscard]] Sectors sectors_around(const ConvexPieces& model, std::span<const BoundarySite> sites,
                                     BudgetMeter& budget);

}  // namespace osculate::detail
