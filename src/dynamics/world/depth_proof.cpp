#include "dynamics/world/depth_proof.hpp"

#include "ccd/rigid2d/query/partial_queries.hpp"
#include "dynamics/world/prediction.hpp"

namespace osculate::world::detail {
namespace {

/// A function's values at the start, the middle and the end of a span of time.
using Samples = std::array<double, 3>;

/// The least value of the parabola through the samples, between the first and the last.
double least_of_parabola(const Samples& at) {
  const double curve = at[0] + at[2] - 2 * at[1];
  const double slope = (at[2] - at[0]) / 2;
  return std::abs(slope) < curve ? at[1] - slope * slope / (2 * curve) : std::min(at[0], at[2]);
}

double cube(double x) { return x * x * x; }

/// Proves the depth of two convex pieces. It looks for an axis that separates them throughout a span of time,
/// and halves the span where it finds none.
class PieceProof {
 public:
  PieceProof(const SteppedBody& a, const SteppedBody& b, PiecePair pieces, double floor, Tally& tally)
      : sides_{&a, &b},
        pieces_(pieces),
        floor_(floor),
        skin_(PairTolerances(a.body, b.body).skin),
        tally_(tally) {}

  bool run(const std::optional<SeparatingAxis>& hint) {
    const Span whole{0, sides_[0]->path.step, {sides_[0]->frames, sides_[1]->frames}};
    if (hint && least_gap_along(*hint, whole) >= floor_) return true;
    if (const Verdict verdict = prove(whole, 0); verdict != Verdict::unknown)
      return verdict == Verdict::proved;
    if (widest_axis(whole, 2).gap < floor_) return false;
    ++tally_.queries;
    const Query query{{shape_of(0), sides_[0]->path.from(sides_[0]->path.start)},
                      {shape_of(1), sides_[1]->path.from(sides_[1]->path.start)},
                      {{0, whole.to}}};
    return !time_to_gap(query, floor_ + skin_);
  }

 private:
  enum class Verdict : std::uint8_t { proved, too_deep, unknown };

  struct Span {
    double from = 0;
    double to = 0;
    std::array<std::array<const Frame*, 3>, 2> frames{};  ///< For each body, as in `Samples`.
  };

  static constexpr int most_halvings = 5;

  [[nodiscard]] const Shape& shape_of(int side) const { return sides_[side]->body.piece(pieces_[side]); }

  [[nodiscard]] SeparatingAxis widest_axis(const Span& span, int sample) const {
    tally_.work += 4;
    return AxisSearch({sides_[0]->body, 0, *span.frames[0][sample]},
                      {sides_[1]->body, 1, *span.frames[1][sample]}, pieces_)
        .widest();
  }

  // NOLINTNEXTLINE(misc-no-recursion): it goes at most `most_halvings` deep
  Verdict prove(const Span& span, int halvings) {
    const SeparatingAxis axis = widest_axis(span, 1);
    if (axis.gap < floor_) return Verdict::too_deep;
    if (least_gap_along(axis, span) >= floor_) return Verdict::proved;
    if (halvings == most_halvings) return Verdict::unknown;
    const double middle = (span.from + span.to) / 2;
    for (const int half : {0, 1}) {
      Span part{half == 0 ? span.from : middle, half == 0 ? middle : span.to};
      std::array<Frame, 2> between;
      for (const int side : {0, 1}) {
        between[side] = Frame(sides_[side]->path.pose_after((part.from + part.to) / 2));
        part.frames[side] = {span.frames[side][half], &between[side], span.frames[side][half + 1]};
      }
      if (const Verdict verdict = prove(part, halvings + 1); verdict != Verdict::proved) return verdict;
    }
    return Verdict::proved;
  }

  /// A lower bound on the gap along an axis that turns at a constant rate, throughout the span. A face's axis
  /// turns with its body. The axis of two corners turns from their direction at the start to that at the end.
  [[nodiscard]] double least_gap_along(const SeparatingAxis& axis, const Span& span) const {
    const WorldBody& owner = sides_[axis.owner]->body;
    const WorldBody& guest = sides_[1 - axis.owner]->body;
    const osculate::detail::Piece& own_piece = owner.model->pieces[pieces_[axis.owner]];
    const osculate::detail::Piece& guest_piece = guest.model->pieces[pieces_[1 - axis.owner]];
    const std::span own_faces = owner.model->faces_of(own_piece);
    const std::span guest_faces = guest.model->faces_of(guest_piece);
    const std::array<const Frame*, 3>& own = span.frames[axis.owner];
    const std::array<const Frame*, 3>& other = span.frames[1 - axis.owner];

    std::array<Vec2, 3> normals;
    for (int k = 0; k < 3; k += axis.at_corner ? 2 : 1) {
      normals[k] = !axis.at_corner
                       ? rotated(own_faces[axis.face].normal(), own[k]->rotation)
                       : unit((other[k]->position - own[k]->position) +
                              rotated(guest_faces[axis.lowest].from - guest.mass.centre, other[k]->rotation) -
                              rotated(own_faces[axis.face].from - owner.mass.centre, own[k]->rotation));
    }
    if (!(dot(normals[0], normals[2]) > 0.71) && axis.at_corner) return -never;
    if (axis.at_corner) normals[1] = unit(normals[0] + normals[2]);

    double least = never;
    for (const osculate::detail::Face& corner :
         axis.at_corner ? own_faces : own_faces.subspan(axis.face, 1)) {
      Samples base;
      std::array<Vec2, 3> in_guest;
      for (int k = 0; k < 3; ++k) {
        base[k] = dot(normals[k], (other[k]->position - own[k]->position) -
                                      rotated(corner.from - owner.mass.centre, own[k]->rotation));
        in_guest[k] = unrotated(normals[k], other[k]->rotation);
      }
      for (const osculate::detail::Face& vertex : guest_faces) {
        const Vec2 arm = vertex.from - guest.mass.centre;
        least = std::min(least,
                         least_of_parabola({base[0] + dot(in_guest[0], arm), base[1] + dot(in_guest[1], arm),
                                            base[2] + dot(in_guest[2], arm)}));
      }
    }
    return least - own_piece.radius - guest_piece.radius - skin_ -
           interpolation_error(axis, span, 1.12 * std::abs(cross(normals[0], normals[2])));
  }

  /// A bound on how far the gap of two vertices is from the parabola through its three samples. That is a
  /// bound on its third derivative times T³/(72√3), for a span of length T, plus the samples' rounding.
  /// `corner_turn` bounds the angle through which the axis of two corners turns.
  [[nodiscard]] double interpolation_error(const SeparatingAxis& axis, const Span& span,
                                           double corner_turn) const {
    const SteppedBody& owner = *sides_[axis.owner];
    const SteppedBody& guest = *sides_[1 - axis.owner];
    const Motion& own = owner.path.motion;
    const Motion& other = guest.path.motion;
    const double time = span.to - span.from;
    // Each of these is a bound on a derivative, times the power of T that makes it an angle or a length.
    const double own_turn = std::abs(own.angular_velocity) * time;
    const double other_turn = std::abs(other.angular_velocity) * time;
    const double turn = axis.at_corner ? corner_turn : own_turn;
    const double acceleration = taxicab(other.acceleration - own.acceleration);
    const double fall = acceleration * time * time;
    const double travel = (taxicab(other.velocity - own.velocity) + acceleration * span.to) * time;
    const double distance = taxicab(span.frames[1][1]->position - span.frames[0][1]->position) + travel / 2;
    const double vertices =
        axis.at_corner
            ? cube(own_turn + turn) * owner.body.core_radius +
                  cube(other_turn + turn) * guest.body.core_radius
            : cube((std::abs(other.angular_velocity - own.angular_velocity)) * time) * guest.body.core_radius;
    const double third = turn * (turn * (turn * distance + 3 * travel) + 3 * fall) + vertices;
    // The rounding of the owner's angle tilts the normal of its face, and so moves the guest's vertices too.
    const double tilt =
        axis.at_corner ? 0 : angle_of(owner) * (distance + owner.body.core_radius + guest.body.core_radius);
    return third / 120 + 0x1p-47 * (size_of(owner) + size_of(guest)) + 0x1p-50 * tilt;
  }

  /// A bound on the size of a body's angle throughout the step.
  [[nodiscard]] static double angle_of(const SteppedBody& side) {
    return std::abs(side.path.motion.angle) + side.path.step * std::abs(side.path.motion.angular_velocity);
  }

  /// The rounding error of a vertex's position is in proportion to this.
  [[nodiscard]] static double size_of(const SteppedBody& side) {
    const Motion& motion = side.path.motion;
    const double h = side.path.step;
    return taxicab(motion.position) + h * (taxicab(motion.velocity) + h * taxicab(motion.acceleration)) +
           side.body.bounding_radius + side.body.core_radius * angle_of(side);
  }

  std::array<const SteppedBody*, 2> sides_;
  PiecePair pieces_;
  double floor_;
  double skin_;
  Tally& tally_;
};

}  // namespace

bool prove_depth(const SteppedBody& a, const SteppedBody& b, double floor,
                 const std::optional<SeparatingAxis>& hint, Tally& tally) {
  if (a.body.pieces.empty() && b.body.pieces.empty()) return PieceProof(a, b, {0, 0}, floor, tally).run(hint);
  const auto moving = [](const SteppedBody& side) {
    return Body{osculate::detail::ShapeData::borrow(side.body.shape), side.path.from(side.path.start)};
  };
  tally.work += 20;
  bool is_proved = true;
  osculate::detail::for_each_near_piece_pair(
      moving(a), moving(b), {0, a.path.step}, PairTolerances(a.body, b.body).skin, [&](PiecePair pieces) {
        is_proved = is_proved && PieceProof(a, b, pieces, floor, tally).run(std::nullopt);
      });
  return is_proved;
}

}  // namespace osculate::world::detail
