// Triangulates the monotone pieces, then drops every diagonal that convexity does not need (Hertel and
// Mehlhorn). A straight corner counts as not convex: the tests for facing corners need a turn at each.

#include "geometry/decompose.hpp"

#include "geometry/planar.hpp"

#include <algorithm>
#include <set>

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

/// The diagonals that convexity needs. The longest are tried first, since they make the thinnest pieces.
std::vector<Diagonal> essential(std::span<const Vec2> points, std::vector<Diagonal> diagonals) {
  // Around a corner, its neighbours come in the order of their distance along the ring.
  const auto n = static_cast<Index>(points.size());
  const auto spoke = [n](Index from, Index to) { return Diagonal{from, (to + n - from) % n}; };
  std::set<Diagonal> spokes;
  for (Index i = 0; i < n; ++i) spokes.insert({{i, 1}, {i, n - 1}});
  for (const auto& [i, j] : diagonals) spokes.insert({spoke(i, j), spoke(j, i)});
  const auto stays_convex = [&](Index from, Index to) {
    const auto at = spokes.find(spoke(from, to));
    return orientation(points[(from + std::next(at)->second) % n], points[from],
                       points[(from + std::prev(at)->second) % n]) > 0;
  };

  const auto size = [&](Diagonal d) { return taxicab(points[d.first] - points[d.second]); };
  std::stable_sort(diagonals.begin(), diagonals.end(),
                   [&](Diagonal a, Diagonal b) { return size(a) > size(b); });
  std::vector<Diagonal> kept;
  for (const auto& [i, j] : diagonals) {
    if (stays_convex(i, j) && stays_convex(j, i)) {
      spokes.erase(spoke(i, j));
      spokes.erase(spoke(j, i));
    } else {
      kept.emplace_back(i, j);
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
