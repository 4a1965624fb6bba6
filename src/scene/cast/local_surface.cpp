#include "scene/cast/local_surface.hpp"

#include "ccd/rigid3d/gap/nearest_point.hpp"
#include "scene/index/ray.hpp"

namespace osculate::detail::scene {
namespace {

/// Normals that differ by less than this angle count as one.
constexpr double same_direction = 0x1p-30;

struct PlacedPiece {
  [[nodiscard]] std::span<const Vec3> vertices() const { return piece->vertices.of(shape->vertices); }

  /// Whether a point of the world is within about this distance of the piece.
  [[nodiscard]] bool is_within(Vec3 world_point, double distance) const {
    const Vec3 point = frame.to_body(world_point);
    std::array<Facet, 2> room;
    const auto is_below = [&](const Facet& facet) {
      return facet.height_of(point) <= distance + piece->radius;
    };
    if (!std::ranges::all_of(shape->facets_of(*piece, room), is_below)) return false;
    if (piece->kind == Piece::Kind::half_space || (piece->kind == Piece::Kind::solid && piece->radius == 0))
      return true;
    const Box box = shape->box_of(*piece);
    const double size = taxicab(box.centre() - point) + taxicab(box.half()) + DBL_MIN;
    const auto lowest = [&](Vec3 direction) {
      return (1 / size) *
             (std::ranges::min(vertices(), {}, [&](Vec3 v) { return dot(direction, v); }) - point);
    };
    return rigid3d::nearest_point(std::cref(lowest), box.centre() - point).distance * size <=
           distance + piece->radius;
  }

  /// How far the piece reaches past a point of the world, along a unit vector.
  [[nodiscard]] double reach_past(Vec3 world_point, Vec3 world_direction) const {
    const Vec3 direction = frame.turned_back(world_direction);
    const Vec3 point = frame.to_body(world_point);
    if (piece->kind == Piece::Kind::half_space)
      return length(shape->facets[piece->facets.first].normal - direction) < same_direction ? 0 : infinity;
    double furthest = -infinity;
    for (const Vec3 vertex : vertices()) furthest = std::max(furthest, dot(direction, vertex - point));
    return furthest + piece->radius;
  }

  std::uint32_t body;
  const PieceSet* shape;
  const Piece* piece;
  Frame frame;
};

class SurfaceFinder {
 public:
  SurfaceFinder(const SceneIndex& scene, const HitPlace& place) : scene_(scene), place_(place) {}

  LocalSurface run(const BodyFilter& filter) && {
    const SweptBox around{place_.point, {}, all_axes(place_.radius)};
    if (scene_[place_.body].stands_still) {
      const double limit = 1;
      scene_.sweep(around, {}, Among::standing, filter, limit,
                   [&](std::uint32_t body, double /*fraction*/) { add_body(body, around); });
    } else {
      add_body(place_.body, around);
    }
    if (pieces_.empty() || (pieces_.size() == 1 && count_near_facets(pieces_[0]) <= 1)) return {};
    for (const PlacedPiece& placed : pieces_) {
      surface_.is_seam |= placed.body != pieces_[0].body || placed.piece->part != pieces_[0].piece->part;
      add_open_faces(placed);
    }
    const auto reaches_past = [this](const PlacedPiece& placed) {
      return placed.reach_past(place_.point, place_.normal) > 2 * near_distance();
    };
    surface_.is_ghost =
        surface_.is_seam && !has_normal(place_.normal) && std::ranges::any_of(pieces_, reaches_past);
    return std::move(surface_);
  }

 private:
  [[nodiscard]] double near_distance() const { return place_.radius + surface_.seam_width; }

  [[nodiscard]] bool has_normal(Vec3 normal) const {
    return std::ranges::any_of(surface_.normals,
                               [normal](Vec3 known) { return taxicab(known - normal) < same_direction; });
  }

  void add_body(std::uint32_t body, const SweptBox& around) {
    const Slot& slot = scene_[body];
    // Beside a solid body, a one-way body is part of the surface only for what is on its side.
    if (!scene_[place_.body].is_one_way && !slot.stops(unit(place_.point - place_.mover), place_.t)) return;
    const Frame frame = slot.frame_at(place_.t);
    const double error = slot.error_until(std::abs(place_.t)) + frame.error_of(around);
    const double limit = 1;
    slot.shape->sweep(frame.to_body(around, 2 * error), limit, [&](std::uint32_t piece, double /*fraction*/) {
      const PlacedPiece placed{body, slot.shape, &slot.shape->pieces[piece], frame};
      if (!placed.is_within(place_.point, place_.radius + 2 * error)) return;
      pieces_.push_back(placed);
      surface_.seam_width = std::max(surface_.seam_width, 2 * error);
    });
  }

  [[nodiscard]] std::ptrdiff_t count_near_facets(const PlacedPiece& placed) const {
    if (placed.piece->kind != Piece::Kind::solid) return 0;
    const Vec3 point = placed.frame.to_body(place_.point);
    return std::ranges::count_if(placed.piece->facets.of(placed.shape->facets), [&](const Facet& facet) {
      return facet.height_of(point) >= placed.piece->radius - near_distance();
    });
  }

  /// Whether a point just outside a face of `owner` is in something else.
  [[nodiscard]] bool is_covered(Vec3 point, const PlacedPiece& owner) const {
    const PieceSet* last_mesh = nullptr;
    return std::ranges::any_of(pieces_, [&](const PlacedPiece& other) {
      if (!other.piece->bounds_a_solid)
        return &other != &owner && other.piece->thickness > 0 && other.is_within(point, surface_.seam_width);
      const bool is_new =
          std::exchange(last_mesh, other.shape) != other.shape || other.body != (&other - 1)->body;
      return is_new && in_solid_mesh(*other.shape, other.frame.to_body(point), surface_.seam_width / 64) ==
                           Containment::inside;
    });
  }

  /// It tries a point near the hit in the direction of each of the face's corners.
  [[nodiscard]] bool is_open(const PlacedPiece& placed, const Facet& facet) const {
    if (placed.piece->kind == Piece::Kind::half_space) return true;
    boost::container::small_vector<Vec3, 8> corners;
    Vec3 sum;
    for (const Vec3 vertex : placed.vertices()) {
      if (placed.piece->kind == Piece::Kind::solid && facet.height_of(vertex) < -surface_.seam_width)
        continue;
      corners.push_back(vertex);
      sum = sum + vertex;
    }
    const Vec3 point = placed.frame.to_body(place_.point);
    const Vec3 foot = point - facet.height_of(point) * facet.normal;
    return std::ranges::any_of(corners, [&](Vec3 corner) {
      const Vec3 inward = 0.75 * corner + 0.25 / static_cast<double>(corners.size()) * sum - foot;
      const double step = std::min(length(inward), 4 * place_.radius + 4096 * surface_.seam_width);
      const Vec3 sample =
          foot + step * unit(inward) + (placed.piece->radius + 4 * surface_.seam_width) * facet.normal;
      return !is_covered(placed.frame.to_world(sample), placed);
    });
  }

  /// Of a flat piece's two sides, only the one that was approached counts.
  [[nodiscard]] bool faces_the_mover(Vec3 normal) const {
    const double towards = dot(normal, place_.mover - place_.point);
    const double along = dot(normal, place_.normal);
    return std::abs(along) > 0x1p-4 ? along > 0 : towards > 0;
  }

  void add_open_faces(const PlacedPiece& placed) {
    const Vec3 point = placed.frame.to_body(place_.point);
    const bool has_two_sides = !placed.piece->has_interior() && !placed.piece->bounds_a_solid;
    std::array<Facet, 2> room;
    for (const Facet& facet : placed.shape->facets_of(*placed.piece, room)) {
      const Vec3 normal = placed.frame.turned(facet.normal);
      if (facet.height_of(point) >= placed.piece->radius - near_distance() && !has_normal(normal) &&
          (!has_two_sides || faces_the_mover(normal)) && is_open(placed, facet))
        surface_.normals.push_back(normal);
    }
  }

  const SceneIndex& scene_;
  const HitPlace& place_;
  boost::container::small_vector<PlacedPiece, 4> pieces_;  ///< Those of one body are together.
  LocalSurface surface_;
};

}  // namespace

Vec3 LocalSurface::way_out() const {
  Vec3 sum;
  for (const Vec3 normal : normals) sum = sum + normal;
  return length(sum) > same_direction ? unit(sum) : Vec3{};
}

LocalSurface surface_at(const SceneIndex& scene, const BodyFilter& filter, const HitPlace& place) {
  return SurfaceFinder(scene, place).run(filter);
}

}  // namespace osculate::detail::scene
