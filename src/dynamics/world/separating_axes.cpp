#include "dynamics/world/separating_axes.hpp"

namespace osculate::world::detail {

using osculate::detail::Form;

AxisSearch::AxisSearch(const PosedBody& a, const PosedBody& b, PiecePair pieces, double limit)
    : sides_{&a, &b},
      limit_(limit),
      tolerances_(a.body, b.body),
      pieces_{&a.body.model->pieces[pieces[0]], &b.body.model->pieces[pieces[1]]},
      radius_(pieces_[0]->radius + pieces_[1]->radius + tolerances_.skin) {
  for (const int k : {0, 1}) {
    vertices_[k].resize(pieces_[k]->count, boost::container::default_init);
    for (std::uint32_t i = 0; i < pieces_[k]->count; ++i)
      vertices_[k][i] = sides_[k]->to_world(face_of(k, i).from);
  }
  add_faces(0);
  add_faces(1);
  if (widest_.gap <= limit_) add_corners();
}

void AxisSearch::add(int owner, bool at_corner, std::uint32_t face, Vec2 normal) {
  const std::span<const Vec2> others(vertices_[1 - owner].data(), vertices_[1 - owner].size());
  const Vec2 from = vertices_[owner][face];
  double least = never;
  std::uint32_t lowest = 0;
  for (std::uint32_t i = 0; i < others.size(); ++i) {
    const double height = dot(normal, others[i] - from);
    lowest = height < least ? i : lowest;
    least = std::min(least, height);
  }
  const SeparatingAxis axis{owner, at_corner, face, lowest, normal, least - radius_};
  if (axis.gap > widest_.gap) widest_ = axis;
  const WorldBody& body = sides_[owner]->body;
  if (!at_corner && !body.pieces.empty() && !body.exposed[pieces_[owner]->first + face]) return;
  // An axis that is deeper than the bound is of no use as a contact's normal.
  if (axis.gap >= -tolerances_.max_depth) axes_.push_back(axis);
  widest_exposed_ = std::max(widest_exposed_, axis.gap);
}

void AxisSearch::add_faces(int owner) {
  if (pieces_[owner]->form == Form::point || pieces_[1 - owner]->form == Form::half_plane) return;
  for (std::uint32_t i = 0; i < pieces_[owner]->count && widest_.gap <= limit_; ++i)
    add(owner, false, i, rotated(face_of(owner, i).normal(), sides_[owner]->frame.rotation));
}

// Only rounded corners need the axis between the two nearest corners, since their normals lie between those
// of the faces.
void AxisSearch::add_corners() {
  if (pieces_[0]->form == Form::half_plane || pieces_[1]->form == Form::half_plane) return;
  if (radius_ == 0 && widest_.gap > -never) return;
  Vec2 nearest{never, 0};
  std::uint32_t corner = 0;
  for (std::uint32_t i = 0; i < vertices_[0].size(); ++i) {
    for (const Vec2 other : vertices_[1]) {
      const Vec2 way = other - vertices_[0][i];
      if (dot(way, way) < dot(nearest, nearest)) std::tie(nearest, corner) = std::pair(way, i);
    }
  }
  // Each corner must be the furthest point of its piece towards the other. Otherwise a face is nearer.
  const auto is_beyond = [&](Vec2 own) { return dot(nearest, own - vertices_[0][corner]) > 0; };
  const auto is_before = [&](Vec2 other) {
    return dot(nearest, other - vertices_[0][corner]) < dot(nearest, nearest);
  };
  if (std::ranges::none_of(vertices_[0], is_beyond) && std::ranges::none_of(vertices_[1], is_before))
    add(0, true, corner, unit(nearest));
}

}  // namespace osculate::world::detail
