// On a small grid, plain doubles are exact, so they can judge the sweep and the decomposition.

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "generators.hpp"

#include <osculate/limits.hpp>

#include <algorithm>

namespace osculate::test {
namespace {

using namespace detail;

double turn(Vec2 a, Vec2 b, Vec2 c) { return cross(b - a, c - a); }

bool lies_on(Vec2 p, Vec2 a, Vec2 b) { return turn(a, b, p) == 0 && dot(a - p, b - p) <= 0; }

/// Two sides that cross, if there are any; or else whether a vertex lies on a side that it does not end.
struct Faults {
  std::optional<std::pair<std::size_t, std::size_t>> crossing;
  bool touches = false;
};

Faults faults_of(const std::vector<Vec2>& ring) {
  Faults faults;
  const std::size_t n = ring.size();
  for (std::size_t i = 0; i < n; ++i) {
    const Vec2 a = ring[i];
    const Vec2 b = ring[(i + 1) % n];
    for (std::size_t j = 0; j < n; ++j) {
      const Vec2 c = ring[j];
      const Vec2 d = ring[(j + 1) % n];
      if (j != i && j != (i + 1) % n && lies_on(c, a, b)) faults.touches = true;
      if (i < j && turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
        faults.crossing = {i, j};
    }
  }
  return faults;
}

/// Distinct points, with some or all of their ring's crossings undone.
std::vector<Vec2> draw_ring() {
  std::vector<Vec2> ring;
  for (const Vec2 p : draw_grid_points(draw_int(4, 24), draw_int(2, 12))) {
    if (std::ranges::find(ring, p) == ring.end()) ring.push_back(p);
  }
  RC_PRE(ring.size() >= 3U);
  for (int left = draw_int(0, 3) == 0 ? 8 : 1000; left > 0; --left) {
    const auto crossing = faults_of(ring).crossing;
    if (!crossing) break;
    std::reverse(&ring[crossing->first] + 1, &ring[crossing->second] + 1);
  }
  return ring;
}

TEST(Polygons, AreAcceptedExactlyWhenSimpleAndThenTiledByConvexPieces) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<Vec2> ring = draw_ring();
    if (const Faults faults = faults_of(ring); faults.crossing || faults.touches) {
      RC_ASSERT_THROWS_AS((void)Shape::polygon(ring), Error);
      return;
    }
    const Shape shape = Shape::polygon(ring);
    const ConvexPieces& model = ShapeData::of(shape).convex_pieces();
    double area = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) area += cross(ring[i], ring[(i + 1) % ring.size()]);
    double pieces_area = 0;
    for (const Face& face : model.faces) {
      pieces_area += cross(face.from, face.to);
      const auto same_piece = [&](const Face& other) { return other.piece == face.piece; };
      RC_ASSERT(std::ranges::none_of(
          model.faces, [&](const Face& f) { return same_piece(f) && turn(face.from, face.to, f.from) < 0; }));
      RC_ASSERT(std::ranges::any_of(
          model.faces, [&](const Face& f) { return same_piece(f) && turn(face.from, face.to, f.from) > 0; }));
      RC_ASSERT(std::ranges::count_if(model.faces, [&](const Face& f) {
                  return same_piece(f) && turn(face.from, face.to, f.from) == 0;
                }) == 2);
      const auto twins = std::ranges::count_if(
          model.faces, [&](const Face& f) { return f.from == face.to && f.to == face.from; });
      RC_ASSERT(twins == (face.seam ? 1 : 0));
    }
    RC_ASSERT(pieces_area == std::abs(area));
  }));
}

}  // namespace
}  // namespace osculate::test
