// A small move takes a piece off a solid if it has a positive component along the normal of one of the faces
// that the piece lies on. The piece is in a seam if no move does that for all the solids at once. The normals
// are all fixed in one body, so this is a matter of exact linear algebra.

#include "ccd/rigid3d/classify/seams.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace osculate::detail::rigid3d {
namespace {

/// The outward normals of the faces of one solid that a thin piece lies on.
using Normals = std::vector<ExactVector>;

/// Whether a combination of `newest` and at most three of the `others`, with positive weights, is zero. By
/// the theorems of Gordan and Carathéodory, some direction is ahead of all these normals unless such a
/// combination exists.
bool cancels(const ExactVector& newest, std::span<const ExactVector* const> others) {
  for (std::size_t i = 0; i < others.size(); ++i) {
    const ExactVector& a = *others[i];
    if (cross(a, newest).is_zero() && dot(a, newest).sign() < 0) return true;
    for (std::size_t j = 0; j < i; ++j) {
      const ExactVector& b = *others[j];
      const ExactVector n = cross(a, b);
      const int ahead = dot(n, newest).sign();
      if (ahead == 0 && dot(n, cross(b, newest)).sign() > 0 && dot(n, cross(newest, a)).sign() > 0)
        return true;
      for (std::size_t k = 0; k < j && ahead != 0; ++k) {
        const ExactVector& c = *others[k];
        if (dot(n, c).sign() == -ahead && dot(cross(b, c), newest).sign() == ahead &&
            dot(cross(c, a), newest).sign() == ahead)
          return true;
      }
    }
  }
  return false;
}

/// Tries each choice of one normal from each solid that is left, beside those `chosen`.
bool has_free_move(std::span<const Normals> solids, std::vector<const ExactVector*>& chosen,
                   BudgetMeter& budget) {
  if (solids.empty()) return true;
  return std::ranges::any_of(solids.front(), [&](const ExactVector& normal) {
    budget.spend(1 + chosen.size() * chosen.size() * chosen.size());
    if (cancels(normal, chosen)) return false;
    chosen.push_back(&normal);
    const bool is_free = has_free_move(solids.subspan(1), chosen, budget);
    chosen.pop_back();
    return is_free;
  });
}

}  // namespace

bool is_inside_seam(Snapshot& now, std::span<const PairTouch> touches, Side side) {
  const BodyPair& bodies = now.bodies();
  if (touches.size() < 2 || bodies.separation() > 0 || !bodies.allowed_depth().is_zero()) return false;
  // For each vertex of a thin piece, the solids in whose planes it lies. Solids that touch a segment at
  // different ends hold it in an exact fit, which is no seam.
  std::map<std::array<std::uint32_t, 3>, std::vector<Normals>> around_vertex;
  for (const PairTouch& touch : touches) {
    const Pieces pieces = bodies.pieces(touch.pair);
    const int solid = pieces[0]->dimension == 3 ? 0 : 1;
    const Polytope& thin = *pieces[1 - solid];
    if (pieces[solid]->dimension < 3 || thin.dimension == 3 || thin.radius > 0) continue;
    if (side != Side::at && leading_axis_of(now, touch, side).term.sign != 0) continue;
    std::set<std::uint32_t> faces;
    std::set<std::uint32_t> vertices;
    for (const Axis& axis : touch.axes) {
      if (axis.kind != Axis::Kind::face_vertex || axis.owner != solid || now.gap_term(axis, side).sign != 0 ||
          !now.is_supported(axis, side))
        continue;
      faces.insert(axis.own);
      vertices.insert(axis.other);
    }
    Normals normals;
    for (const std::uint32_t face : faces) normals.push_back(pieces[solid]->plane_of(face).normal);
    for (const std::uint32_t vertex : vertices)
      around_vertex[{static_cast<std::uint32_t>(solid), thin.part, vertex}].push_back(normals);
  }
  return std::ranges::any_of(around_vertex, [&](const auto& entry) {
    std::vector<const ExactVector*> chosen;
    return !has_free_move(entry.second, chosen, bodies.budget());
  });
}

}  // namespace osculate::detail::rigid3d
