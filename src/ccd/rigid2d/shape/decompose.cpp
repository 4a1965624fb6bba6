// The Hertel-Mehlhorn algorithm: triangulate the polygon, then remove every diagonal that convexity does not
// need. A straight corner counts as not convex, because the tests for corners that face each other need a
// strict turn at each.

#include "ccd/rigid2d/shape/decompose.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

using Index = std::uint32_t;

/// The pieces into which diagonals that do not cross cut a polygon. Such diagonals nest like brackets, so a
/// stack finds the pieces.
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
    bool lower;  ///< On the lower chain, which runs towards greater x.
  };
  std::vector<Corner> order;
  for (std::size_t i = 0; i < piece.size(); ++i) {
    order.push_back({piece[i], precedes(points[piece[i]], points[piece[(i + 1) % piece.size()]])});
  }
  std::sort(order.begin(), order.end(),
            [&](Corner a, Corner b) { return precedes(points[a.index], points[b.index]); });

  // The corners that were visited and not yet cut off. None of them is convex.
  std::vector<Corner> chain{order[0], order[1]};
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

/// The diagonals around each corner, as doubly linked lists from which they can be removed. As in a half-edge
/// mesh, diagonal k has two half-edges, 2k and 2k + 1, one leaving each of its ends.
class DiagonalLists {
 public:
  DiagonalLists(std::span<const Vec2> points, std::span<const Diagonal> diagonals)
      : points_(points), diagonals_(diagonals), links_(2 * diagonals.size()) {
    // Around a corner, the diagonals come in the order of their other ends along the ring.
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

  /// Whether the corner that a half-edge leaves would still turn left without that diagonal.
  [[nodiscard]] bool stays_convex(Index half_edge) const {
    const std::size_t n = points_.size();
    const Link link = links_[half_edge];
    const std::size_t next = link.next == none ? (from(half_edge) + n - 1) % n : to(link.next);
    const std::size_t previous = link.previous == none ? (from(half_edge) + 1) % n : to(link.previous);
    return orientation(points_[next], points_[from(half_edge)], points_[previous]) > 0;
  }

  void remove(Index half_edge) {
    const Link link = links_[half_edge];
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

  [[nodiscard]] Index from(Index half_edge) const {
    return half_edge % 2 == 0 ? diagonals_[half_edge / 2].first : diagonals_[half_edge / 2].second;
  }
  [[nodiscard]] Index to(Index half_edge) const { return from(half_edge ^ 1U); }

  std::span<const Vec2> points_;
  std::span<const Diagonal> diagonals_;
  std::vector<Link> links_;
};

/// The diagonals that convexity needs. The longest are removed first, since they make the thinnest pieces.
std::vector<Diagonal> essential_diagonals(std::span<const Vec2> points, std::vector<Diagonal> diagonals) {
  const auto size = [&](Diagonal d) { return taxicab(points[d.first] - points[d.second]); };
  std::stable_sort(diagonals.begin(), diagonals.end(),
                   [&](Diagonal a, Diagonal b) { return size(a) > size(b); });
  DiagonalLists lists(points, diagonals);
  std::vector<Diagonal> kept;
  for (Index k = 0; k < diagonals.size(); ++k) {
    if (lists.stays_convex(2 * k) && lists.stays_convex(2 * k + 1)) {
      lists.remove(2 * k);
      lists.remove(2 * k + 1);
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
  // A plane sweep across a long curve leaves a fan of slivers, while a sweep along it leaves a strip. So a
  // large polygon is swept along both axes, and the shorter diagonals win.
  if (ring.size() > 64) {
    std::vector<Vec2> turned(ring.size());
    std::ranges::transform(ring, turned.begin(), perpendicular);
    std::vector<Diagonal> other = triangulate(turned);
    if (total_length(ring, other) < total_length(ring, diagonals)) diagonals = std::move(other);
  }
  return cut_along(ring.size(), essential_diagonals(ring, std::move(diagonals)));
}

}  // namespace osculate::detail
