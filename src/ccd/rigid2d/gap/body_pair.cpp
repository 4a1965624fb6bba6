#include "ccd/rigid2d/gap/body_pair.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/search/input_checks.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

constexpr std::size_t lookup_cost = 8;
constexpr std::size_t gap_cost = 22;
/// Equal gaps are shared only after this many have been built, so that small queries do not pay for the
/// search.
constexpr std::size_t few_gaps = 64;
constexpr std::size_t most_kept_gaps = 20'000;

double extent_of(const Body& body) {
  const ShapeData& shape = ShapeData::of(body.shape);
  return shape.reach() + shape.rounding() + 2 * taxicab(body.motion.centre);
}

/// `to - from`, if doubles hold it exactly. Knuth's TwoSum gives the rounding error of each coordinate.
std::optional<Vec2> exact_difference(Vec2 to, Vec2 from) {
  const Vec2 difference = to - from;
  const Vec2 taken = to - difference;
  const Vec2 error = (to - (difference + taken)) + (taken - from);
  return error == Vec2{} ? std::optional(difference) : std::nullopt;
}

}  // namespace

void check_query(const Body& a, const Body& b, const Settings& settings) {
  check_window(settings.window);
  check_motion(a.motion, settings.window, "a");
  check_motion(b.motion, settings.window, "b");
  check_settings(settings);
  if (ShapeData::of(a.shape).has_half_plane() && ShapeData::of(b.shape).has_half_plane()) {
    throw Error("both bodies have a half-plane; at most one of them may");
  }
}

LocalTime local_time_for(const Body& a, const Body& b, Interval window) {
  return LocalTime::for_window(window, fastest_turning(a.motion) + fastest_turning(b.motion));
}

BodyPair::BodyPair(const Body& a, const Body& b, const LocalTime& local_time, double separation,
                   BudgetMeter& budget)
    : pair_{&a, &b},
      shapes_{&ShapeData::of(a.shape).convex_pieces(), &ShapeData::of(b.shape).convex_pieces()},
      local_time_(local_time),
      motion_(ConstantSpin::of(a.motion), ConstantSpin::of(b.motion), local_time),
      separation_(separation),
      extent_(extent_of(a) + extent_of(b) + separation),
      budget_(budget) {}

// A centre that the shift has moved is added twice more to the extent, which also covers its rounding.
BodyPair::BodyPair(const BodyPair& other, const Shift& shift)
    : pair_(other.pair_),
      shapes_(other.shapes_),
      local_time_(other.local_time_),
      motion_(other.motion_),
      separation_(other.separation_),
      extent_(other.extent_),
      budget_(other.budget_) {
  motion_.add(shift);
  for (const int body : {0, 1}) {
    if (!shift.fixed[body].is_zero()) extent_ += 2 * taxicab(motion_.centre[body]);
  }
}

// The error of `MotionBounds` is more than 2^-47 of the extent. So with this larger extent, doubles decide no
// sign of a gap that is within `error.distance` of zero.
void BodyPair::take_as_zero(const PoseError& error) {
  pose_error_ = error;
  extent_ += 0x1p48 * error.distance.enclosure().hi;
  forget_gaps();
}

void BodyPair::allow_depth(const Dyadic& depth, bool started_crossed) {
  started_crossed_ = started_crossed;
  depth_ = depth;
  rounded_depth_ = depth.nearest();
  extent_ += rounded_depth_;
  forget_gaps();
}

PiecePair BodyPair::pieces(FeaturePair feature_pair) const {
  PiecePair pair{};
  pair[feature_pair.owner] = face(feature_pair).piece;
  pair[1 - feature_pair.owner] = shape(1 - feature_pair.owner).faces[feature_pair.vertex].piece;
  return pair;
}

// A point and a segment, or two segments that stay parallel, are never deeper than their radii. If a slop
// allowed more than that, they would pass through each other unseen. Segments count as parallel if their skew
// is within the allowed depth.
bool BodyPair::can_pass_through(PiecePair pair) const {
  const Piece& a = piece(pair, 0);
  const Piece& b = piece(pair, 1);
  if (!a.is_thin() || !b.is_thin()) return false;
  if (started_crossed_) return a.form == Form::point || b.form == Form::point;
  const Face& face_a = shape(0).faces[a.first];
  const Face& face_b = shape(1).faces[b.first];
  const Vec2 turn = unrotated(motion_.rounded_phase[1], motion_.rounded_phase[0]);
  const double skew = std::abs(cross(face_a.tangent, rotated(face_b.tangent, turn))) +
                      2 * std::abs(motion_.rounded_rate_difference);
  return skew * std::min(face_a.length, face_b.length) <= 4 * rounded_depth_ || skew <= 64 * roundoff;
}

Dyadic BodyPair::exact_clearance(PiecePair pair) const {
  const Dyadic sum = Dyadic(piece(pair, 0).radius) + piece(pair, 1).radius + separation_;
  return depth_ > sum && can_pass_through(pair) ? Dyadic() : sum - depth_;
}

Clearance BodyPair::clearance(PiecePair pair) const {
  const double sum = piece(pair, 0).radius + piece(pair, 1).radius + separation_;
  if (depth_.is_zero()) return {sum, sum > 0 ? 1 : 0};
  const double value = sum - rounded_depth_;
  const bool clear = std::abs(value) > 4 * roundoff * (sum + rounded_depth_) + underflow_pad;
  const int sign = clear ? (value > 0 ? 1 : -1) : exact_clearance(pair).sign();
  return sign < 0 && can_pass_through(pair) ? Clearance{0, 0} : Clearance{value, sign};
}

double BodyPair::max_clearance(const Node& a, const Node& b) const {
  const double value = a.rounding + b.rounding + separation_ - rounded_depth_;
  return shape(0).has_thin_piece && shape(1).has_thin_piece ? std::max(value, 0.0) : value;
}

Interval BodyPair::estimate(FeaturePair feature_pair, const MotionBounds& motion_bounds) const {
  const Face& f = face(feature_pair);
  const auto from = [&](Vec2 anchor, Vec2 axis, double subtracted) {
    const Interval range = motion_bounds.along(feature_pair.owner, axis, vertex(feature_pair));
    const double zero = dot(axis, anchor) + subtracted;
    return Interval{range.lo - zero, range.hi - zero};
  };
  if (feature_pair.kind == FeaturePair::Kind::past_start) return from(f.from, f.tangent, 0);
  if (feature_pair.kind == FeaturePair::Kind::before_end) return from(f.to, -f.tangent, 0);
  const double subtracted = clearance(pieces(feature_pair)).value;
  if (feature_pair.kind == FeaturePair::Kind::height) return from(f.from, f.normal(), subtracted);
  const Vec2 apart = motion_bounds.position(feature_pair.owner, vertex(feature_pair)) - f.from;
  return {from(f.from, unit(apart), subtracted).lo,
          length(apart) + motion_bounds.travel(feature_pair.owner, vertex(feature_pair)) - subtracted};
}

FeatureGap BodyPair::build(FeaturePair feature_pair) const {
  const Face& f = face(feature_pair);
  const Vec2 point = vertex(feature_pair);
  const auto along = [&](Vec2 anchor, Vec2 tail, Vec2 head, const Dyadic& subtracted) {
    return FeatureGap::line_point(motion_, feature_pair.owner, anchor, exact(head) - exact(tail), point,
                                  subtracted);
  };
  if (feature_pair.kind == FeaturePair::Kind::past_start) return along(f.from, f.from, f.to, 0);
  if (feature_pair.kind == FeaturePair::Kind::before_end) return along(f.to, f.to, f.from, 0);
  const Dyadic subtracted = exact_clearance(pieces(feature_pair));
  if (feature_pair.kind == FeaturePair::Kind::height)
    return along(f.from, perpendicular(f.to), perpendicular(f.from), subtracted);
  return feature_pair.owner == 0 ? FeatureGap::point_point(motion_, f.from, point, subtracted)
                                 : FeatureGap::point_point(motion_, point, f.from, subtracted);
}

// If the bodies have equal angles at all times, a vertex's position in the other body's frame is its own
// coordinates plus a path that all vertices share. So a distance along or across a face depends only on the
// face's vector, the vertex's offset from the face, and the clearance. A coordinate of the offset that is not
// measured drops out.
std::optional<Signature> BodyPair::signature_of(FeaturePair feature_pair) const {
  if (feature_pair.kind == FeaturePair::Kind::corners || !have_equal_angles(body(0).motion, body(1).motion))
    return std::nullopt;
  const PiecePair pair = pieces(feature_pair);
  // The clearance of two thin pieces depends on more than their radii.
  if (piece(pair, 0).is_thin() && piece(pair, 1).is_thin()) return std::nullopt;
  const Face& f = face(feature_pair);
  const std::optional<Vec2> edge = exact_difference(f.to, f.from);
  const std::optional<Vec2> offset = exact_difference(vertex(feature_pair), f.from);
  if (!edge || !offset) return std::nullopt;
  const Vec2 measured = feature_pair.kind == FeaturePair::Kind::height ? perpendicular(*edge) : *edge;
  return Signature{2.0 * static_cast<int>(feature_pair.kind) + feature_pair.owner,
                   edge->x,
                   edge->y,
                   measured.x == 0 ? 0 : offset->x,
                   measured.y == 0 ? 0 : offset->y,
                   piece(pair, 0).radius,
                   piece(pair, 1).radius};
}

FeatureGap BodyPair::gap(FeaturePair feature_pair) {
  if (const auto kept = gaps_.find(key_of(feature_pair)); kept != gaps_.end()) return kept->second;
  budget_.spend(lookup_cost);
  const std::optional<Signature> signature =
      gaps_built_ < few_gaps ? std::nullopt : signature_of(feature_pair);
  if (signature) return equal_gaps_.find_or(*signature, [&] { return new_gap(feature_pair); });
  if (gaps_.size() >= most_kept_gaps) gaps_.clear();
  return gaps_.emplace(key_of(feature_pair), new_gap(feature_pair)).first->second;
}

void BodyPair::forget_gaps() {
  gaps_.clear();
  equal_gaps_ = {};
}

FeatureGap BodyPair::new_gap(FeaturePair feature_pair) {
  ++gaps_built_;
  budget_.spend(gap_cost);
  FeatureGap gap = build(feature_pair);
  if (pose_error_ && !gap.function()->is_zero()) {
    budget_.spend_precise(pose_error_->bits);
    const Ball value = gap.precise(pose_error_->time, pose_error_->bits);
    if (abs(value.middle) <= value.radius + pose_error_->distance) gap.take_as_zero();
  }
  return gap;
}

VertexRun BodyPair::lowest_under(int owner, std::uint32_t face, const Piece& other,
                                 const MotionBounds& motion_bounds) const {
  const Vec2 down = motion_bounds.direction(1 - owner, -shape(owner).faces[face].normal());
  const VertexRun run = shape(1 - owner).support_vertices(other, down, motion_bounds.angle_error());
  budget_.spend(run.count / 8);
  return run;
}

Feature BodyPair::vertex_feature(int body, std::uint32_t vertex) const {
  const Face& f = shape(body).faces[vertex];
  return {shape(body).pieces[f.piece].part, Feature::Kind::vertex, f.vertex};
}

Feature BodyPair::edge_feature(int body, std::uint32_t face, Vec2 point) const {
  const Face& f = shape(body).faces[face];
  const std::uint32_t part = shape(body).pieces[f.piece].part;
  return {part, Feature::Kind::edge, edge_near(shape(body).parts[part], f.edges, point)};
}

std::array<Feature, 2> BodyPair::features(FeaturePair feature_pair, const MotionBounds& motion_bounds) const {
  std::array<Feature, 2> both;
  both[feature_pair.owner] =
      feature_pair.kind == FeaturePair::Kind::corners
          ? vertex_feature(feature_pair.owner, feature_pair.face)
          : edge_feature(feature_pair.owner, feature_pair.face,
                         motion_bounds.position(feature_pair.owner, vertex(feature_pair)));
  both[1 - feature_pair.owner] = vertex_feature(1 - feature_pair.owner, feature_pair.vertex);
  return both;
}

}  // namespace osculate::detail
