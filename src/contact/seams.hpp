#pragma once

// Where pieces of one body meet, the union is not what its pieces say. A point on a seam touches each piece
// and is inside the body. And a face that lies against another piece is no surface, so its normal would
// snag whatever slides over it.

#include "contact/pair_touch.hpp"

#include <map>
#include <span>
#include <tuple>

namespace osculate::detail {

/// Whether a point or a segment that penetrates no piece is inside the other body, or crosses it, on
/// that side.
/// @pre No pair penetrates there.
[[nodiscard]] bool is_inside_seam(Snapshot& now, std::span<const PairTouch> touches, Side side);

/// Tells the axes that separate the whole bodies around a contact from those that only separate two pieces.
class Exposure {
 public:
  /// `spots[i]` are those of `touches[i]` at the instant.
  Exposure(Snapshot& now, std::span<const PairTouch> touches, std::span<const std::vector<Spot>> spots);

  /// For an axis of `touches[i]`.
  [[nodiscard]] bool is_exposed(std::size_t i, const Axis& axis) const;

 private:
  using Place = std::tuple<int, double, double>;  ///< A body, and a vertex in its frame.

  [[nodiscard]] Place place_of(int body, Spot::Site site) const;
  [[nodiscard]] bool separates(Probe face, PiecePair own, PiecePair pair) const;

  Snapshot& now_;
  std::span<const PairTouch> touches_;
  std::span<const std::vector<Spot>> spots_;
  std::multimap<Place, PiecePair> pairs_at_;
};

}  // namespace osculate::detail
