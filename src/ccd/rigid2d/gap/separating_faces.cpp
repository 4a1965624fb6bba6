#include "ccd/rigid2d/gap/separating_faces.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// Runs of up to this many faces are measured one by one.
constexpr std::uint32_t short_run = 8;

/// A branch-and-bound search over runs of consecutive faces.
class FaceSearch {
 public:
  FaceSearch(const BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds, double limit,
             double margin)
      : bodies_(bodies),
        pair_(pair),
        motion_bounds_(motion_bounds),
        clearance_(bodies.clearance(pair).value),
        limit_(limit + motion_bounds.slack()),
        margin_(margin + 2 * motion_bounds.slack()) {}

  std::optional<std::vector<FaceGap>> run() {
    found_.reserve(short_run);
    const int smaller = bodies_.piece(pair_, 1).count < bodies_.piece(pair_, 0).count ? 1 : 0;
    for (const int owner : {smaller, 1 - smaller}) {
      const Piece& piece = bodies_.piece(pair_, owner);
      if (piece.form == Form::point || bodies_.piece(pair_, 1 - owner).form == Form::half_plane) continue;
      search(owner, {piece.first, piece.count}, infinity);
    }
    if (best_ > limit_) return std::nullopt;
    std::erase_if(found_, [this](const FaceGap& face) { return face.gap < best_ - margin_; });
    if (found_.size() > 1) std::ranges::stable_sort(found_, std::greater(), &FaceGap::gap);
    return std::move(found_);
  }

 private:
  void search(int owner, VertexRun faces, double bound) {
    if (best_ > limit_ || bound < best_ - margin_) return;
    if (faces.count <= short_run) {
      for (std::uint32_t face = faces.first; face < faces.first + faces.count && best_ <= limit_; ++face) {
        const FaceGap here = measure(owner, face);
        best_ = std::max(best_, here.gap);
        if (here.gap >= best_ - margin_) found_.push_back(here);
      }
      return;
    }
    const std::array<VertexRun, 2> halves{
        {{faces.first, faces.count / 2}, {faces.first + faces.count / 2, faces.count - faces.count / 2}}};
    const std::array<double, 2> bounds{gap_upper_bound(owner, halves[0]), gap_upper_bound(owner, halves[1])};
    const std::size_t better = bounds[1] > bounds[0] ? 1 : 0;
    search(owner, halves[better], bounds[better]);
    search(owner, halves[1 - better], bounds[1 - better]);
  }

  [[nodiscard]] FaceGap measure(int owner, std::uint32_t index) const {
    bodies_.budget().spend(1);
    const Face& face = bodies_.shape(owner).faces[index];
    const Piece& other = bodies_.piece(pair_, 1 - owner);
    FaceGap result{{FeaturePair::Kind::height, owner, index, 0},
                   bodies_.lowest_under(owner, index, other, motion_bounds_),
                   infinity};
    for_each_vertex(other, result.lowest, [&](std::uint32_t vertex) {
      const double gap =
          dot(face.normal(),
              motion_bounds_.position(owner, bodies_.shape(1 - owner).faces[vertex].from) - face.from) -
          clearance_;
      if (gap < result.gap) result.feature_pair.vertex = vertex;
      result.gap = std::min(result.gap, gap);
    });
    return result;
  }

  /// An upper bound on the gap of every face in the run. For any point c of the face's piece and any point p
  /// of the other piece, a face with the normal n has a gap of at most n·(p - c). Over a fan of normals, that
  /// is largest at an end of the fan, unless p - c points into the fan.
  [[nodiscard]] double gap_upper_bound(int owner, VertexRun faces) const {
    const std::vector<Face>& all = bodies_.shape(owner).faces;
    const Face& first = all[faces.first];
    const Face& last = all[faces.first + faces.count - 1];
    if (last.normal_angle - first.normal_angle > 1) return infinity;
    const FeaturePair centre = measure(owner, faces.first + faces.count / 2).feature_pair;
    const Vec2 offset = motion_bounds_.position(owner, bodies_.vertex(centre)) - bodies_.face(centre).from;
    const bool within = cross(first.normal(), offset) >= 0 && cross(offset, last.normal()) >= 0;
    return (within ? length(offset) : std::max(dot(first.normal(), offset), dot(last.normal(), offset))) -
           clearance_ + 2 * motion_bounds_.slack();
  }

  const BodyPair& bodies_;
  PiecePair pair_;
  const MotionBounds& motion_bounds_;
  double clearance_;
  double limit_;
  double margin_;
  double best_ = -infinity;
  std::vector<FaceGap> found_;
};

}  // namespace

std::optional<std::vector<FaceGap>> best_faces(const BodyPair& bodies, PiecePair pair,
                                               const MotionBounds& motion_bounds, double limit,
                                               double margin) {
  return FaceSearch(bodies, pair, motion_bounds, limit, margin).run();
}

std::vector<FeaturePair> nearest_corners(const BodyPair& bodies, PiecePair pair,
                                         std::span<const FaceGap> best) {
  const Piece& a = bodies.piece(pair, 0);
  const Piece& b = bodies.piece(pair, 1);
  if (a.form == Form::half_plane || b.form == Form::half_plane) return {};
  if (best.empty()) return {{FeaturePair::Kind::corners, 0, a.first, b.first}};
  std::vector<FeaturePair> corners;
  for (const FaceGap& face : best) {
    const int owner = face.feature_pair.owner;
    for (const std::uint32_t end :
         {face.feature_pair.face, bodies.piece(pair, owner).next(face.feature_pair.face)}) {
      for_each_vertex(bodies.piece(pair, 1 - owner), face.lowest, [&](std::uint32_t vertex) {
        corners.push_back(
            {FeaturePair::Kind::corners, 0, owner == 0 ? end : vertex, owner == 0 ? vertex : end});
      });
    }
  }
  std::ranges::sort(corners, {}, key_of);
  corners.erase(std::unique(corners.begin(), corners.end(),
                            [](FeaturePair x, FeaturePair y) { return key_of(x) == key_of(y); }),
                corners.end());
  return corners;
}

}  // namespace osculate::detail
