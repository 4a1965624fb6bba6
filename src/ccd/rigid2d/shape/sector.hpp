#pragma once

// The shape of a body close to one of its points. Several convex pieces can meet there, and what counts is
// their union: two tiles side by side each have a corner, but together they have a straight edge.

#include "ccd/rigid2d/shape/convex_pieces.hpp"
#include "core/budget.hpp"

#include <span>
#include <vector>

namespace osculate::detail {

/// A feature on the boundary of a piece: the first vertex of a face or, with `inside`, the interior of that
/// face.
struct BoundarySite {
  std::uint32_t face = 0;
  bool inside = false;

  friend auto operator<=>(const BoundarySite&, const BoundarySite&) = default;
};

/// The cone of directions that one convex piece fills around a site. It runs anticlockwise from `start` to
/// `end`, by at most a half turn. The tests are exact.
struct Wedge {
  Arrow start;
  Arrow end;

  /// Whether the wedge holds the directions just anticlockwise of `ray`.
  [[nodiscard]] bool holds_just_past(Arrow ray) const;
  /// Whether the wedge holds the directions just clockwise of `ray`.
  [[nodiscard]] bool holds_just_before(Arrow ray) const;
};

[[nodiscard]] Wedge wedge_at(const ConvexPieces& shape, BoundarySite site);

/// A union of wedges with no gap between them. Its two sides lie on the body's outline.
struct Sector {
  /// Whether the sector fills less than a half turn, exactly a half turn, or more. A line counts as flat.
  enum class Angle : std::uint8_t { convex, flat, reflex };

  Angle angle = Angle::convex;
  Arrow start{};
  Arrow end{};
  bool is_thin = false;  ///< The sector is made of points and segments alone.

  /// Whether a face that meets the sector's apex runs along one of its two sides. Otherwise the face is a
  /// seam, inside the body.
  [[nodiscard]] bool is_on_outline(const Face& face) const;
};

/// The sectors around one point of a body.
struct Sectors {
  std::vector<Sector> all;
  std::vector<std::size_t> of_site;  ///< For each site, the index in `all` of the sector with its piece.
};

/// Merges the wedges of the sites into sectors.
/// @pre The sites are all at one point.
[[nodiscard]] Sectors sectors_around(const ConvexPieces& shape, std::span<const BoundarySite> sites,
                                     BudgetMeter& budget);

}  // namespace osculate::detail
