#include "ccd/rigid3d/shape/shape_data.hpp"

#include <osculate/limits.hpp>

#include <gtest/gtest.h>

#include <numbers>
#include <string>

namespace osculate::space::shape_test {
namespace {

using detail::rigid3d::Polytope;
using Numbers = std::vector<std::uint32_t>;

Polytope hull_of(std::vector<Vec3> points) { return {Part{std::move(points)}, 0}; }

/// The dimension, and the numbers of vertices, edges and faces.
using Counts = std::array<std::size_t, 4>;
Counts counts_of(const Polytope& hull) {
  return {static_cast<std::size_t>(hull.dimension), hull.vertices.size(), hull.edges.size(),
          hull.faces.size()};
}

std::string why_refused(std::vector<Part> parts) {
  try {
    const Shape shape(std::move(parts));
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

std::vector<Vec3> lattice(int side, double step) {
  std::vector<Vec3> points;
  for (int z = 0; z < side; ++z) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) points.push_back({x * step, y * step, z * step});
    }
  }
  return points;
}

void add_circle(std::vector<Vec3>& points, int count, double z) {
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * i / count;
    points.push_back({std::cos(angle), std::sin(angle), z});
  }
}

TEST(SpaceShape, NamesWhatIsWrong) {
  EXPECT_EQ(why_refused({}), "a shape needs at least one part");
  EXPECT_EQ(why_refused({Part{}}), "a part needs at least one vertex");
  EXPECT_EQ(why_refused({Part{{{0, 0, NAN}}}}), "a coordinate is not a finite number");
  EXPECT_EQ(why_refused({Part{{{0, 0, 1e101}}}}), "a coordinate is beyond the limit of 1e100");
  EXPECT_EQ(why_refused({Part{{Vec3{}}}, Part{{Vec3{}}, -1}}), "part 1: the radius is negative");
  EXPECT_EQ(why_refused({Part{{Vec3{}}, 0, HalfSpace{}}}), "a half-space cannot have vertices");
  EXPECT_EQ(why_refused({Part{{}, 0, HalfSpace{{0, 0, 0}, 1}}}), "the normal of the half-space is zero");
  EXPECT_EQ(why_refused({Part{{}, 0, HalfSpace{{0, 1e-300, 0}, -1}}}),
            "the distance of the half-space from the origin is beyond the limit of 1e100");
  EXPECT_EQ(why_refused({Part{{}, 0, HalfSpace{{0, 1, 0}, 1e100}}}), "accepted");
  EXPECT_EQ(why_refused({Part{std::vector<Vec3>(limits::vertices)}, Part{{Vec3{}}}}),
            "the shape has 1000001 vertices, beyond the limit of 1000000");
  EXPECT_THROW((void)Shape::box({1, -1, 1}), Error);
}

TEST(SpaceShape, ABoxLosesADimensionForEachExtentOfZero) {
  EXPECT_EQ(counts_of(hull_of(box_vertices({1, 2, 3}))), (Counts{3, 8, 12, 6}));
  EXPECT_EQ(counts_of(hull_of(box_vertices({1, 0, 3}))), (Counts{2, 4, 4, 2}));
  EXPECT_EQ(counts_of(hull_of(box_vertices({0, 0, 3}))), (Counts{1, 2, 1, 0}));
  EXPECT_EQ(counts_of(hull_of(box_vertices({0, 0, 0}))), (Counts{0, 1, 0, 0}));
  EXPECT_EQ(hull_of(box_vertices({1, 0, 3})).input_numbers, (Numbers{0, 1, 4, 5}));
}

TEST(SpaceShape, NamesFeaturesByTheNumbersOfTheInput) {
  const Polytope hull(Part{{{1, 1, 1}, {0, 0, 0}, {8, 0, 0}, {0, 0, 0}, {4, 0, 0}, {0, 8, 0}, {0, 0, 8}}}, 7);
  EXPECT_EQ(hull.vertex_feature(2), (Feature{7, Feature::Kind::vertex, {5, 0, 0}}));
  EXPECT_EQ(hull.edge_feature(0), (Feature{7, Feature::Kind::edge, {1, 2, 0}}));
  EXPECT_EQ(hull.face_feature(0), (Feature{7, Feature::Kind::face, {1, 2, 6}}));
  EXPECT_EQ(hull.faces[0].normal, (Vec3{0, -1, 0}));
}

TEST(SpaceShape, AHalfSpaceIsOneFaceWithAUnitNormal) {
  const Shape shape = Shape::half_space({0, 0x3p-1070, 0x4p-1070}, -0xAp-1070);
  const auto& data = detail::rigid3d::ShapeData::of(shape);
  EXPECT_TRUE(data.has_half_space());
  const Polytope& piece = data.convex_pieces()[0];
  EXPECT_EQ(counts_of(piece), (Counts{3, 0, 0, 1}));
  EXPECT_EQ(piece.faces[0].normal, (Vec3{0, 0.6, 0.8}));
  EXPECT_EQ(piece.faces[0].offset, -2);
  EXPECT_EQ(piece.face_feature(0), (Feature{0, Feature::Kind::face, {}}));
}

TEST(SpaceShape, TheHullIsExactAtEveryScale) {
  for (const double step : {5e-324, 0x1p-600, 1.0, 0x1p330}) {
    const Polytope cube = hull_of(lattice(4, step));
    EXPECT_EQ(cube.input_numbers, (Numbers{0, 3, 12, 15, 48, 51, 60, 63}));
    EXPECT_EQ(counts_of(cube), (Counts{3, 8, 12, 6}));
    EXPECT_EQ(cube.faces.back().offset, 3 * step);
    EXPECT_GT(cube.reach / step, std::sqrt(27));
  }
  // The least double decides between two dimensions, even beside the largest coordinates.
  std::vector<Vec3> points = box_vertices({1e100, 1e100, 0});
  points.push_back({0, 0, 5e-324});
  EXPECT_EQ(counts_of(hull_of(points)), (Counts{3, 5, 8, 5}));
  EXPECT_EQ(hull_of({{-1e100, -1e100, 0}, {1e100, 1e100, 0}, {5e-324, 0, 0}}).dimension, 2);
}

TEST(SpaceShape, LargeDegenerateHullsHaveMergedFaces) {
  constexpr std::size_t n = 5000;
  EXPECT_EQ(counts_of(hull_of(lattice(20, 0.25))), (Counts{3, 8, 12, 6}));
  std::vector<Vec3> points;
  add_circle(points, n, 0);
  EXPECT_EQ(counts_of(hull_of(points)), (Counts{2, n, n, 2}));
  points.push_back({0, 0, 1});
  EXPECT_EQ(counts_of(hull_of(points)), (Counts{3, n + 1, 2 * n, n + 1}));
  add_circle(points, n, 1);
  EXPECT_EQ(counts_of(hull_of(points)), (Counts{3, 2 * n, 3 * n, n + 2}));
}

}  // namespace
}  // namespace osculate::space::shape_test
