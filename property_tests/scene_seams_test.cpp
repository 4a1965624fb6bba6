// A floor of tiles that abut to within rounding must answer as one slab does.

#include "random_bodies.hpp"

namespace osculate::test::scene_seams {
namespace {

/// Tiles whose top is at y = 0 in the floor's own frame. Each is placed in doubles, as a game would place it.
template <class In>
class TiledFloor {
 public:
  using Random = RandomBodies<In>;
  using Vector = typename In::Vector;
  using Body = typename In::Body;

  explicit TiledFloor(Random& random) : random_(random) {
    if (random.one_in(2)) frame_.position = random.vector(1000);
    if (random.one_in(2)) random.turn(frame_);
    const int layers = random.one_in(2) ? 1 : 2;
    for (int x = -4; x < 4; ++x) {
      for (int z = Random::is_plane ? 0 : -2; z < (Random::is_plane ? 1 : 2); ++z) {
        // Tiles of different heights round their tops differently.
        const double half = size / 2 * (layers == 1 ? random.between(0.5, 1.5) : 1);
        for (int y = 0; y < layers; ++y) {
          const Body tile = placed(Random::box(size / 2, half, size / 2),
                                   Random::at((x + 0.5) * size, -half - y * size, (z + 0.5) * size), {});
          scene.add({tile.shape, tile.motion});
        }
      }
    }
  }

  [[nodiscard]] Vector direction(Vector local) const {
    typename In::Motion turned = frame_;
    turned.position = {};
    return point_at(turned, local, 0);
  }

  [[nodiscard]] Body placed(const typename In::Shape& shape, Vector position, Vector velocity) const {
    Body body{shape, frame_};
    body.motion.position = point_at(frame_, position, 0);
    body.motion.velocity = direction(velocity);
    return body;
  }

  /// A point of the top, on a seam or where four tiles meet.
  Vector seam_point() {
    const double z = random_.one_in(2) ? 0 : random_.between(-size, size);
    return Random::at((static_cast<double>(random_.below(3)) - 1) * size, 0, z);
  }

 private:
  Random& random_;
  typename In::Motion frame_;

 public:
  double size = random_.one_in(3) ? 1 : random_.one_in(2) ? 0.1 : random_.between(0.05, 3);
  detail::BasicCollisionScene<In> scene;
};

/// A shape whose lowest point is the origin.
template <class In>
typename In::Shape standing_shape(RandomBodies<In>& random, double size) {
  using Random = RandomBodies<In>;
  using Shape = typename In::Shape;
  const double r = size * random.between(0.1, 0.4);
  switch (random.below(5)) {
    case 0: return Shape();
    case 1: return Shape::segment({}, Random::at(0, r));
    case 2: return Shape::segment(Random::at(0, r), Random::at(0, r), r);
    case 3: return Shape({Random::prism({{0, 0}, {r, r}, {0, 2 * r}, {-r, r}}, r)});
    default: return Shape({Random::prism({{0, 0}, {r, 0}, {r, r}, {0, r}}, r)});
  }
}

template <class In>
void lands_on_the_surface() {
  using Random = RandomBodies<In>;
  Random random;
  TiledFloor<In> floor(random);
  const double size = floor.size;
  const auto velocity =
      Random::at(0, -size) + (random.one_in(2) ? 0.0 : 1.0) *
                                 Random::at(random.between(-size, size), 0, random.between(-size, size));
  const auto body = floor.placed(standing_shape(random, size), floor.seam_point() - 0.5 * velocity, velocity);
  Settings settings{.first = random.one_in(3) ? First::contact : First::penetration};
  if (settings.first == First::penetration && random.one_in(2)) settings.slop = 1e-4 * size;

  const auto hit = floor.scene.cast(body, settings);
  RC_LOG() << hit.message << " at " << hit.t.lo - 0.5 << " with " << body.shape.parts()[0].vertices.size()
           << " vertices and the slop " << settings.slop;
  RC_ASSERT(hit.status == Status::hit);
  RC_ASSERT(std::abs(hit.t.lo - (0.5 + settings.slop / size)) < 1e-8);
  RC_ASSERT(norm(hit.normal - floor.direction(Random::at(0, -1))) < 1e-5);
  RC_ASSERT(hit.transition == Transition::entering);
  RC_ASSERT(hit.face_normals.empty());
  RC_ASSERT(floor.scene.cast_any(body, settings).status == Status::hit);
}

template <class In>
void slides_over_the_seams() {
  using Random = RandomBodies<In>;
  Random random;
  TiledFloor<In> floor(random);
  const double size = floor.size;
  const Settings settings{.first = First::penetration, .slop = random.one_in(2) ? 0 : 1e-4 * size};
  const auto shape = standing_shape(random, size);
  const double sunk = settings.slop * random.between(0, 5);
  const auto velocity = Random::at(6 * size, 0, random.one_in(2) ? 0 : random.between(-size, size));
  const auto body = floor.placed(shape, Random::at(-3.5 * size, -sunk, size / 2), velocity);

  const auto result = floor.scene.cast(body, settings);
  RC_LOG() << result.message << " at " << result.t.lo << " with " << shape.parts()[0].vertices.size()
           << " vertices, sunk by " << sunk;
  // Without a slop, rounding can put the body or its path into the top of a tile, as it could into one slab.
  const bool is_from_above = norm(result.normal - floor.direction(Random::at(0, -1))) < 1e-5;
  RC_ASSERT((result.status == Status::miss || (settings.slop == 0 && is_from_above)));

  const auto moved = floor.scene.move_and_slide(body, {.slop = settings.slop});
  RC_ASSERT((!moved.crushed && norm(moved.velocity - body.motion.velocity) < 1e-9 * size));
}

TEST(Seams, LetNothingThroughInThePlane) { EXPECT_TRUE(rc::check(lands_on_the_surface<Plane>)); }
TEST(Seams, LetNothingThroughInSpace) { EXPECT_TRUE(check_fewer(3, lands_on_the_surface<Space>)); }
TEST(Seams, StopNothingInThePlane) { EXPECT_TRUE(rc::check(slides_over_the_seams<Plane>)); }
TEST(Seams, StopNothingInSpace) { EXPECT_TRUE(check_fewer(3, slides_over_the_seams<Space>)); }

}  // namespace
}  // namespace osculate::test::scene_seams
