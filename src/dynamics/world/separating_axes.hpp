#pragma once

// The separating-axis test of two convex pieces at one instant, in ordinary floating point.

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "dynamics/world/world_state.hpp"

#include <boost/container/small_vector.hpp>

namespace osculate::world::detail {

/// A body with a pose and velocities.
struct PosedBody {
  /// As it is now.
  [[nodiscard]] static PosedBody of(const WorldState& state, std::uint32_t id) {
    const WorldBody& body = state.bodies[id];
    return {body, id, Frame(body.path.pose(state.now)), body.path.twist(state.now)};
  }

  [[nodiscard]] Vec2 arm(Vec2 vertex) const { return vertex - body.mass.centre; }
  [[nodiscard]] Vec2 to_world(Vec2 vertex) const {
    return frame.position + rotated(arm(vertex), frame.rotation);
  }
  [[nodiscard]] Vec2 to_arm(Vec2 point) const { return unrotated(point - frame.position, frame.rotation); }
  [[nodiscard]] Vec2 velocity(Vec2 point) const { return twist.at(point - frame.position); }
  /// For a query in which it stands still.
  [[nodiscard]] Body held() const {
    return {osculate::detail::ShapeData::borrow(body.shape),
            {.position = frame.position, .angle = frame.angle, .centre = body.mass.centre}};
  }

  const WorldBody& body;
  std::uint32_t id = 0;
  Frame frame;
  Twist twist{};
};

/// The indices of two convex pieces, one of each body.
using PiecePair = std::array<std::uint32_t, 2>;

/// A candidate separating axis of two convex pieces: the normal of a face, or the line between two corners.
struct SeparatingAxis {
  int owner = 0;  ///< Which of the two pieces has the face or the corner.
  bool at_corner = false;
  std::uint32_t face = 0;    ///< The face or the corner, counted within its piece.
  std::uint32_t lowest = 0;  ///< The vertex of the other piece that is lowest along the normal.
  Vec2 normal{};             ///< It points out of the owner.
  double gap = -never;       ///< Outside the skin.
};

/// Measures the gap of two convex pieces along each candidate axis.
class AxisSearch {
 public:
  /// It stops at the first axis whose gap is above `limit`.
  AxisSearch(const PosedBody& a, const PosedBody& b, PiecePair pieces, double limit = never);

  [[nodiscard]] const SeparatingAxis& widest() const { return widest_; }

 protected:
  using Vertices = boost::container::small_vector<Vec2, 8>;

  [[nodiscard]] const osculate::detail::Face& face_of(int side, std::uint32_t i) const {
    return sides_[side]->body.model->faces[pieces_[side]->first + i];
  }

  // NOLINTBEGIN(cppcoreguidelines-non-private-member-variables-in-classes): the search for points reads them
  std::array<const PosedBody*, 2> sides_;
  double limit_;
  PairTolerances tolerances_;
  std::array<const osculate::detail::Piece*, 2> pieces_;
  std::array<Vertices, 2> vertices_;  ///< In the world.
  /// It leaves out faces that lie inside their body.
  boost::container::small_vector<SeparatingAxis, 17> axes_;
  SeparatingAxis widest_;           ///< The axis of the widest gap, which may be that of a hidden face.
  double widest_exposed_ = -never;  ///< The widest gap in `axes_`.
                                    // NOLINTEND(cppcoreguidelines-non-private-member-variables-in-classes)

 private:
  void add(int owner, bool at_corner, std::uint32_t face, Vec2 normal);
  void add_faces(int owner);
  void add_corners();

  double radius_;
};

}  // namespace osculate::world::detail
