#include "contact/best_faces.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// Runs of up to this many faces are measured one by one.
constexpr std::uint32_t short_run = 8;

class FaceSearch {
 public:
  FaceSearch(const Scene& scene, PiecePair pair, const Passage& passage, double limit, double margin)
      : scene_(scene),
        pair_(pair),
        passage_(passage),
        clearance_(scene.clearance(pair).value),
        limit_(limit + passage.slack()),
        margin_(margin + 2 * passage.slack()) {}

  std::optional<std::vector<FaceGap>> run() {
    found_.reserve(short_run);
    const int smaller = scene_.piece(pair_, 1).count < scene_.piece(pair_, 0).count ? 1 : 0;
    for (const int owner : {smaller, 1 - smaller}) {
      const Piece& piece = scene_.piece(pair_, owner);
      if (piece.form == Form::point || scene_.piece(pair_, 1 - owner).form == Form::half_plane) continue;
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
    const std::array<double, 2> bounds{most_gap(owner, halves[0]), most_gap(owner, halves[1])};
    const std::size_t better = bounds[1] > bounds[0] ? 1 : 0;
    search(owner, halves[better], bounds[better]);
    search(owner, halves[1 - better], bounds[1 - better]);
  }

  [[nodiscard]] FaceGap measure(int owner, std::uint32_t index) const {
    scene_.budget().spend(1);
    const Face& face = scene_.model(owner).faces[index];
    const Piece& other = scene_.piece(pair_, 1 - owner);
    FaceGap result{
        {Probe::Kind::height, owner, index, 0}, scene_.lowest_under(owner, index, other, passage_), infinity};
    for_each_vertex(other, result.lowest, [&](std::uint32_t vertex) {
      const double gap =
          dot(face.normal(),
              passage_.position(owner, scene_.model(1 - owner).faces[vertex].from) - face.from) -
          clearance_;
      if (gap < result.gap) result.probe.vertex = vertex;
      result.gap = std::min(result.gap, gap);
    });
    return result;
  }

  /// At least the gap of every face in the run. With any point c of the face's piece and p of the other, a
  /// face with normal n has a gap of at most n·(p - c). Over a fan of normals, that is largest at an end of
  /// the fan, unless p - c is in it.
  [[nodiscard]] double most_gap(int owner, VertexRun faces) const {
    const std::vector<Face>& all = scene_.model(owner).faces;
    const Face& first = all[faces.first];
    const Face& last = all[faces.first + faces.count - 1];
    if (last.bearing - first.bearing > 1) return infinity;
    const Probe centre = measure(owner, faces.first + faces.count / 2).probe;
    const Vec2 way = passage_.position(owner, scene_.vertex(centre)) - scene_.face(centre).from;
    const bool within = cross(first.normal(), way) >= 0 && cross(way, last.normal()) >= 0;
    return (within ? length(way) : std::max(dot(first.normal(), way), dot(last.normal(), way))) - clearance_ +
           2 * passage_.slack();
  }

  const Scene& scene_;
  PiecePair pair_;
  const Passage& passage_;
  double clearance_;
  double limit_;
  double margin_;
  double best_ = -infinity;
  std::vector<FaceGap> found_;
};

}  // namespace

std::optional<std::vector<FaceGap>> best_faces(const Scene& scene, PiecePair pair, const Passage& passage,
                                               double limit, double margin) {
  return FaceSearch(scene, pair, passage, limit, margin).run();
}

std::vector<Probe> nearest_corners(const Scene& scene, PiecePair pair, std::span<const FaceGap> best) {
  const Piece& a = scene.piece(pair, 0);
  const Piece& b = scene.piece(pair, 1);
  if (a.form == Form::half_plane || b.form == Form::half_plane) return {};
  if (best.empty()) return {{Probe::Kind::corners, 0, a.first, b.first}};
  std::vector<Probe> corners;
  for (const FaceGap& face : best) {
    const int owner = face.probe.owner;
    for (const std::uint32_t end : {face.probe.face, scene.piece(pair, owner).next(face.probe.face)}) {
      for_each_vertex(scene.piece(pair, 1 - owner), face.lowest, [&](std::uint32_t vertex) {
        corners.push_back({Probe::Kind::corners, 0, owner == 0 ? end : vertex, owner == 0 ? vertex : end});
      });
    }
  }
  std::ranges::sort(corners, {}, key_of);
  corners.erase(
      std::unique(corners.begin(), corners.end(), [](Probe x, Probe y) { return key_of(x) == key_of(y); }),
      corners.end());
  return corners;
}

}  // namespace osculate::detail
