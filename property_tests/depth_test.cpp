// The depth of whole bodies against brute force, and slop queries against that depth and against themselves.

#include "ccd/rigid2d/slop/witness.hpp"
#include "depth_judge.hpp"
#include "generators.hpp"

#include <osculate/osculate.hpp>

#include <algorithm>
#include <cmath>

namespace osculate::test {
namespace {

std::vector<Part> parts_of(const Body& body) {
  return {body.shape.parts().begin(), body.shape.parts().end()};
}

/// The overlap's depth at `t`, or 0.
double depth_then(Query query, double t) {
  query.settings = {.window = {t, t}, .separation = query.settings.separation};
  const Impact impact = time_of_impact(query);
  RC_ASSERT(impact.status != Status::error);
  return impact.status == Status::overlap ? impact.depth : 0;
}

/// Bodies that are often deep in each other at the start. The first has several parts.
Query draw_crowded_query(bool lattice) {
  const auto draw = lattice ? draw_grid_query : draw_general_query;
  Query query = draw();
  std::vector<Part> parts = parts_of(query.a);
  const Vec2 aside = lattice ? draw_grid_points(1, 2)[0] : Vec2{draw_real(1), draw_real(1)};
  Part more = parts_of(draw().b).front();
  for (Vec2& vertex : more.vertices) vertex = vertex + aside;
  parts.push_back(more);
  query.a.shape = Shape(std::move(parts));
  query.b.motion.position = lattice ? draw_grid_points(1, 2)[0] : Vec2{draw_real(1.5), draw_real(1.5)};
  return query;
}

Query draw_slop_query() {
  Query query = draw_int(0, 3) == 0 ? (draw_int(0, 1) == 0 ? draw_grid_query() : draw_general_query())
                                    : draw_crowded_query(draw_int(0, 1) == 0);
  query.settings.first = First::penetration;
  query.settings.slop = std::array{1.0, 0.5, 0.125, 1e-3, 1e-9}[draw_int(0, 4)];
  if (draw_int(0, 1) == 0) {
    // Here the rounding of a pose is more than the bodies move within a bracket.
    query.settings.tolerance = 0;
    for (Body* body : {&query.a, &query.b}) body->motion.position = body->motion.position + Vec2{4096, 4096};
  }
  RC_LOG() << to_json(query) << '\n';
  return query;
}

/// Cuts a triangle off a polygon, unless no corner allows it.
void add_cut_part(const Part& part, std::vector<Part>& parts) {
  const std::vector<Vec2>& ring = part.vertices;
  const std::size_t n = ring.size();
  double area = 0;
  for (std::size_t i = 0; i < n; ++i) area += detail::cross(ring[i], ring[(i + 1) % n]);
  const int winding = area > 0 ? 1 : -1;
  const auto first = static_cast<std::size_t>(draw_int(0, 8));
  for (std::size_t i = first; i < first + n && n > 3; ++i) {
    const Part ear{{ring[i % n], ring[(i + 1) % n], ring[(i + 2) % n]}, part.radius};
    const auto side = [&](std::size_t k, Vec2 v) {
      return winding * detail::orientation(ear.vertices[k], ear.vertices[(k + 1) % 3], v);
    };
    const auto is_in_ear = [&](Vec2 v) { return side(0, v) >= 0 && side(1, v) >= 0 && side(2, v) >= 0; };
    if (side(0, ear.vertices[2]) <= 0 || std::ranges::count_if(ring, is_in_ear) > 3) continue;
    Part rest = part;
    rest.vertices.erase(rest.vertices.begin() + static_cast<std::ptrdiff_t>((i + 1) % n));
    try {
      (void)Shape({rest});
    } catch (const Error&) {
      continue;
    }
    parts.insert(parts.end(), {ear, rest});
    return;
  }
  parts.push_back(part);
}

/// The same bodies, perhaps mirrored and swapped, with their parts cut up and numbered anew.
Query disguised(Query query) {
  const bool mirrored = draw_int(0, 1) == 0;
  for (Body* body : {&query.a, &query.b}) {
    std::vector<Part> parts;
    for (const Part& part : body->shape.parts()) add_cut_part(part, parts);
    std::ranges::reverse(parts);
    for (Part& part : parts) {
      if (!part.half_plane)
        std::rotate(part.vertices.begin(), part.vertices.begin() + 1, part.vertices.end());
      if (!mirrored) continue;
      std::ranges::reverse(part.vertices);
      for (Vec2& vertex : part.vertices) vertex.x = -vertex.x;
    }
    body->shape = Shape(std::move(parts));
    Motion& m = body->motion;
    for (double* x :
         {&m.position.x, &m.velocity.x, &m.acceleration.x, &m.centre.x, &m.angle, &m.angular_velocity})
      *x = mirrored ? -*x : *x;
  }
  if (draw_int(0, 1) == 0) std::swap(query.a, query.b);
  RC_LOG() << to_json(query) << '\n';
  return query;
}

bool has_thin_part(const Body& body) {
  return detail::ShapeData::of(body.shape).convex_pieces().has_thin_piece;
}

TEST(WholeDepth, IsThatOfBruteForceOnALattice) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_crowded_query(true);
    for (Body* body : {&query.a, &query.b}) {
      std::vector<Part> parts = parts_of(*body);
      for (Part& part : parts) part.radius = 0;
      body->shape = Shape(std::move(parts));
    }
    RC_LOG() << to_json(query) << '\n';
    const double depth = depth_then(query, 0);
    RC_ASSERT(std::abs(oracle::lattice_depth(query, depth + 1e-9) - depth) <= 1e-15 * depth);
  }));
}

TEST(WholeDepth, IsThatOfBruteForceInGeneral) {
  EXPECT_TRUE(check_fewer(6, [] {
    const Query query = draw_crowded_query(false);
    RC_LOG() << to_json(query) << '\n';
    const double depth = depth_then(query, 0);
    RC_ASSERT(std::abs(oracle::general_depth(query, depth + 1e-5) - depth) <= 1e-5);
  }));
}

TEST(WholeDepth, FreesTheBodiesHoweverTheyAreGiven) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_crowded_query(draw_int(0, 1) == 0);
    query.settings.window = {0, 0};
    RC_LOG() << to_json(query) << '\n';
    const Impact impact = time_of_impact(query);
    const double depth = impact.status == Status::overlap ? impact.depth : 0;
    RC_ASSERT(std::abs(depth_then(disguised(query), 0) - depth) <= 1e-15 * depth);
    query.b.motion.position = query.b.motion.position + depth * impact.normal;
    RC_ASSERT(depth_then(query, 0) <= 1e-14);
  }));
}

TEST(WholeSlop, StopsWhereTheDepthPassesIt) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_slop_query();
    const Impact impact = time_of_impact(query);
    RC_ASSERT(impact.status == Status::hit || impact.status == Status::miss);
    RC_ASSERT(impact.depth_bound.value_or(0) < 1e-40);
    const double threshold = depth_then(query, 0) + query.settings.slop;
    const double last = impact.status == Status::hit ? impact.t.lo : 1;
    for (int i = 1; i <= 16; ++i) RC_ASSERT(depth_then(query, last * i / 16) <= threshold * (1 + 1e-15));
    if (impact.status == Status::miss) return;
    // Points and segments also stop where they would pass through each other.
    if (!has_thin_part(query.a) || !has_thin_part(query.b))
      RC_ASSERT(depth_then(query, impact.t.hi + 1e-13) >= threshold * (1 - 1e-15));
    Query moved = query;
    for (Body* body : {&moved.a, &moved.b}) {
      const Pose pose = pose_at(body->motion, impact.t_safe);
      body->motion = {.position = pose.position, .angle = pose.angle, .centre = body->motion.centre};
    }
    RC_ASSERT(depth_then(moved, 0) <= threshold * (1 + 1e-15));
  }));
}

TEST(WholeSlop, DoesNotDependOnHowTheBodiesAreGiven) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_slop_query();
    const Impact one = time_of_impact(query);
    const Impact other = time_of_impact(disguised(query));
    RC_ASSERT(name(one.status) == name(other.status));
    RC_ASSERT(one.t.lo <= other.t.hi && other.t.lo <= one.t.hi);
  }));
}

TEST(Witnesses, AreNoLongerThanTheirRadius) {
  EXPECT_TRUE(rc::check([] {
    using namespace detail;
    const Body point;
    BudgetMeter budget;
    const detail::BodyPair bodies(point, point, {}, 1, budget);
    const WitnessLimit limit{1, 64};
    const auto draw_move = [] { return Complex{draw_real(0.9), draw_real(0.9)}; };
    DepthSample sample;
    sample.way.first = FeaturePair();
    sample.way.move.heading = draw_move();
    const Complex stretched = stretched_witness(bodies, sample, limit).fixed[0];
    RC_ASSERT(dot(stretched, stretched) <= 1);

    const std::optional<Shift> curve =
        curved_witness(bodies, 0.25, 1, {draw_move(), draw_move(), draw_move()}, limit);
    for (int i = 8; i <= 32 && curve; ++i) {
      const Dyadic u = i / 32.0;
      const Complex move = curve->path[0] + u * (curve->path[1] + u * curve->path[2]);
      RC_ASSERT(dot(move, move) <= 1);
    }
  }));
}

}  // namespace
}  // namespace osculate::test
