#include "ccd/rigid2d/shape/shape_data.hpp"
#include "support.hpp"

namespace osculate::test {
namespace {

using namespace detail;

std::string why_refused(std::vector<Part> parts) {
  try {
    const Shape shape(std::move(parts));
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Shape, NamesWhatIsWrong) {
  EXPECT_TRUE(contains(why_refused({}), "at least one part"));
  EXPECT_TRUE(contains(why_refused({Part{}}), "at least one vertex"));
  EXPECT_TRUE(contains(why_refused({Part{{{0, NAN}}}}), "not a finite number"));
  EXPECT_TRUE(contains(why_refused({Part{{{0, 1e101}}}}), "limit of 1e100"));
  EXPECT_TRUE(
      contains(why_refused({tile(0, 1, 0, 1), Part{{{0, 0}}, -1}}), "part 1: the radius is negative"));
  EXPECT_TRUE(contains(why_refused({Part{{{1, 1}, {1, 1}}, 0, true}}), "two different vertices"));
  EXPECT_TRUE(contains(why_refused({Part{{{0, 0}, {3, 3}, {1, 1}}}}), "no area"));
  EXPECT_TRUE(contains(why_refused({Part{std::vector<Vec2>(limits::vertices + 1)}}), "limit of 1000000"));
}

TEST(Shape, RefusesPolygonsThatMeetThemselves) {
  EXPECT_TRUE(contains(why_refused({Part{{{0, 0}, {2, 2}, {2, 0}, {0, 2}}}}), "vertices 0 and 2 cross"));
  EXPECT_TRUE(contains(why_refused({Part{{{0, 0}, {4, 0}, {4, 2}, {2, 0}, {0, 2}}}}), "not simple"));
  EXPECT_TRUE(contains(why_refused({Part{{{0, 0}, {4, 0}, {2, 0}, {0, 2}}}}), "doubles back at vertex 1"));
  // A pentagram turns one way at every corner.
  EXPECT_TRUE(contains(why_refused({Part{{{0, 3}, {2, -3}, {-3, 1}, {3, 1}, {-2, -3}}}}), "not simple"));
}

TEST(Shape, AcceptsAPolygonThatMissesItselfByTheLeastDouble) {
  EXPECT_EQ(why_refused({Part{{{0, 0}, {4, 0}, {4, 2}, {2, 5e-324}, {0, 2}}}}), "accepted");
}

TEST(Shape, KeepsItsPartsAsGiven) {
  const std::vector<Vec2> ring{{0, 0}, {0, 1}, {0, 1}, {1, 1}, {2, 1}, {2, 0}, {0, 0}};
  const Shape shape = Shape::polygon(ring, 0.5);
  EXPECT_EQ(shape.parts()[0].vertices, ring);
  EXPECT_EQ(ShapeData::of(shape).outlines()[0].corners, (std::vector<std::uint32_t>{5, 4, 1, 0}));
  EXPECT_EQ(Shape().parts()[0].vertices, std::vector<Vec2>(1));
}

TEST(Orientation, IsExactWhereDoublesRound) {
  EXPECT_EQ(orientation({0, 0}, {3, 1}, {1, 1.0 / 3}), -1);
  EXPECT_EQ(orientation({1e-200, 1e-200}, {2e-200, 2e-200}, {1e100, 1e100}), 0);
  EXPECT_EQ(orientation({0, 0}, {1e-200, 0}, {0, 1e-200}), 1);
}

TEST(ConvexPieces, CutsASawIntoFewPieces) {
  const Shape shape = saw(100);
  const std::size_t pieces = ShapeData::of(shape).convex_pieces().pieces.size();
  EXPECT_TRUE(pieces >= 100 && pieces <= 202) << pieces;
}

TEST(ConvexPieces, FindsTheFurthestVertexInEveryDirection) {
  const Shape shape = regular(1000, 1);
  const ConvexPieces& model = ShapeData::of(shape).convex_pieces();
  for (std::uint32_t i = 0; i < 1000; ++i) {
    const Vec2 way = shape.parts()[0].vertices[i];
    const VertexRun run = model.support_vertices(model.pieces[0], way, 1e-12);
    EXPECT_TRUE(run.count == 1 && model.faces[run.first].vertex == i) << i;
  }
}

TEST(Motion, SweepsBetweenPosesAboutACentre) {
  const Motion motion = sweep({{1, 2}, 0}, {{5, 2}, pi}, {1, 0});
  EXPECT_TRUE(near(point_at(motion, {2, 0}, 0), {2, 2}));
  EXPECT_TRUE(near(point_at(motion, {2, 0}, 0.5), {3, 3}));
  EXPECT_EQ(pose_at(motion, 1).position, (Vec2{5, 2}));
  EXPECT_EQ(pose_at({.acceleration = {0, -2}}, 3).position, (Vec2{0, -9}));
}

}  // namespace
}  // namespace osculate::test
