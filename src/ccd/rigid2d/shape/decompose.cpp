// Triangulates the monotone pieces, then drops every diagonal that convexity does not need (Hertel and
// Mehlhorn). A straight corner counts as not convex: the tests for facing corners need a turn at each.

#include "ccd/rigid2d/shape/decompose.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

using Index = std::uint32_t;

/// The pieces between diagonals that do not cross. They nest like brackets, so a stack finds them.
std::vector<Ring> cut_along(std::size_t size, std::vector<Diagonal> diagonals) {
  for (Diagonal& d : diagonals) d = std::minmax({d.first, d.second});
  std::sort(diagonals.begin(), diagonals.end(), [](Diagonal a, Diagonal b) {
    return a.second != b.second ? a.second < b.second : a.first > b.first;
  });
  std::vector<Ring> pieces;
  Ring open;
  auto diagonal = diagonals.begin();
  for (Index corner = 0; corner < size; ++corner) {
    for (; diagonal != diagonals.end() && diagonal->second == corner; ++diagonal) {
      const auto start = std::lower_bound(open.begin(), open.end(), diagonal->first);
      pieces.emplace_back(start, open.end()).push_back(corner);
      open.erase(start + 1, open.end());
    }
    open.push_back(corner);
  }
  pieces.push_back(std::move(open));
  return pieces;
}

void triangulate_monotone(std::span<const Vec2> points, const Ring& piece, std::vector<Diagonal>& diagonals) {
  struct Corner {
    Index index;
    bool lower;  ///< On the chain that runs forward.
  };
  std::vector<Corner> order;
  for (std::size_t i = 0; i < piece.size(); ++i) {
    order.push_back({piece[i], precedes(points[piece[i]], points[piece[(i + 1) % piece.size()]])});
  }
  std::sort(order.begin(), order.end(),
            [&](Corner a, Corner b) { return precedes(points[a.index], points[b.index]); });

  std::vector<Corner> chain{order[0], order[1]};  // Seen, not yet cut off, and nowhere convex.
  for (std::size_t k = 2; k + 1 < order.size(); ++k) {
    const Corner corner = order[k];
    if (corner.lower != chain.back().lower) {
      for (std::size_t i = 1; i < chain.size(); ++i) diagonals.emplace_back(chain[i].index, corner.index);
      chain.erase(chain.begin(), chain.end() - 1);
    } else {
      const int convex = corner.lower ? 1 : -1;
      while (chain.size() > 1 && orientation(points[chain[chain.size() - 2].index],
                                             points[chain.back().index], points[corner.index]) == convex) {
        chain.pop_back();
        diagonals.emplace_back(chain.back().index, corner.index);
      }
    }
    chain.push_back(corner);
  }
  for (std::size_t i = 1; i + 1 < chain.size(); ++i)
    diagonals.emplace_back(chain[i].index, order.back().index);
}

/// The diagonals around each corner, as doubly linked lists from which they can be removed. A spoke is one
/// end of a diagonal: diagonal k has the spokes 2k and 2k + 1.
class Spokes {
 public:
  Spokes(std::span<const Vec2> points, std::span<const Diagonal> diagonals)
      : points_(points), diagonals_(diagonals), links_(2 * diagonals.size()) {
    // Around a corner, its neighbours come in the order of their distance along the ring.
    const std::uint64_t n = points.size();
    std::vector<std::pair<std::uint64_t, Index>> order;
    order.reserve(links_.size());
    for (Index s = 0; s < links_.size(); ++s) order.emplace_back(n * from(s) + (to(s) + n - from(s)) % n, s);
    std::sort(order.begin(), order.end());
    for (std::size_t k = 1; k < order.size(); ++k) {
      const Index before = order[k - 1].second;
      const Index after = order[k].second;
      if (from(before) != from(after)) continue;
      links_[before].next = after;
      links_[after].previous = before;
    }
  }

  /// Whether the spoke's corner would still turn left without it.
  [[nodiscard]] bool stays_convex(Index spoke) const {
    const std::size_t n = points_.size();
    const Link link = links_[spoke];
    const std::size_t next = link.next == none ? (from(spoke) + n - 1) % n : to(link.next);
    const std::size_t previous = link.previous == none ? (from(spoke) + 1) % n : to(link.previous);
    return orientation(points_[next], points_[from(spoke)], points_[previous]) > 0;
  }

  void remove(Index spoke) {
    const Link link = links_[spoke];
    if (link.previous != none) links_[link.previous].next = link.next;
    if (link.next != none) links_[link.next].previous = link.previous;
  }

 private:
  /// Stands for a side of the polygon, which comes first and last around each corner.
  static constexpr Index none = UINT32_MAX;
  struct Link {
    Index previous = none;
    Index next = none;
  };

  [[nodiscard]] Index from(Index spoke) const {
    return spoke % 2 == 0 ? diagonals_[spoke / 2].first : diagonals_[spoke / 2].second;
  }
  [[nodiscard]] Index to(Index spoke) const { return from(spoke ^ 1U); }

  std::span<const Vec2> points_;
  std::span<const Diagonal> diagonals_;
  std::vector<Link> links_;
};

/// The diagonals that convexity needs. The longest are tried first, since they make the thinnest pieces.
std::vector<Diagonal> essential(std::span<const Vec2> points, std::vector<Diagonal> diagonals) {
  const auto size = [&](Diagonal d) { return taxicab(points[d.first] - points[d.second]); };
  std::stable_sort(diagonals.begin(), diagonals.end(),
                   [&](Diagonal a, Diagonal b) { return size(a) > size(b); });
  Spokes spokes(points, diagonals);
  std::vector<Diagonal> kept;
  for (Index k = 0; k < diagonals.size(); ++k) {
    if (spokes.stays_convex(2 * k) && spokes.stays_convex(2 * k + 1)) {
      spokes.remove(2 * k);
      spokes.remove(2 * k + 1);
    } else {
      kept.push_back(diagonals[k]);
    }
  }
  return kept;
}

std::vector<Diagonal> triangulate(std::span<const Vec2> ring) {
  std::vector<Diagonal> diagonals = monotone_diagonals(ring);
  for (const Ring& piece : cut_along(ring.size(), diagonals)) triangulate_monotone(ring, piece, diagonals);
  return diagonals;
}

double total_length(std::span<const Vec2> ring, const std::vector<Diagonal>& diagonals) {
  double total = 0;
  for (const auto& [i, j] : diagonals) total += taxicab(ring[i] - ring[j]);
  return total;
}

}  // namespace

std::vector<Ring> convex_pieces(std::span<const Vec2> ring) {
  std::vector<Diagonal> diagonals = triangulate(ring);
  // A sweep across a long curve leaves a fan of slivers, where a sweep along it leaves a strip.
  if (ring.size() > 64) {
    std::vector<Vec2> turned(ring.size());
    std::ranges::transform(ring, turned.begin(), perpendicular);
    std::vector<Diagonal> other = triangulate(turned);
    if (total_length(ring, other) < total_length(ring, diagonals)) diagonals = std::move(other);
  }
  return cut_along(ring.size(), essential(ring, std::move(diagonals)));
}

}  // namespace osculate::detail
