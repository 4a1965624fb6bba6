// Writes what Bullet, FCL and osculate make of tangencies in space, as JSON Lines.
// usage: osculate_space_study COUNT, of cases to draw

#include "benchmarks/bullet_peer.hpp"
#include "benchmarks/fcl_peer.hpp"
#include "ccd/rigid3d/shape/shape_data.hpp"

#include <osculate/generate_space.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace osculate::study {
namespace {

/// Twice the distance at which Bullet stops. Neither peer is meant for bodies that start in contact.
constexpr double least_start = 0.002;

const detail::rigid3d::Polytope& hull_of(const space::Body& body) {
  return detail::rigid3d::ShapeData::of(body.shape).convex_pieces()[0];
}

/// The same motion in the window from 0 to 1, which is how both peers take a step. It is rounded.
space::Body in_one_step(const space::Body& body, Interval window) {
  const space::Pose start = pose_at(body.motion, window.lo);
  const double length = window.hi - window.lo;
  return {body.shape,
          {start.position,
           length * body.motion.velocity,
           {},
           start.orientation,
           length * body.motion.angular_velocity}};
}

space::Body as_mesh(const space::Body& body) {
  const detail::rigid3d::Polytope& hull = hull_of(body);
  std::vector<space::Triangle> triangles;
  for (std::uint32_t face = 0; face < hull.faces.size(); ++face) {
    const auto corners = hull.corners_of(face);
    for (std::size_t i = 2; i < corners.size(); ++i)
      triangles.push_back({corners[0], corners[i - 1], corners[i]});
  }
  return {space::Shape::mesh({hull.vertices.begin(), hull.vertices.end()}, std::move(triangles)),
          body.motion};
}

/// How far the spin of a body can move one of its vertices in a step.
double swing_of(const space::Body& body) {
  double radius = 0;
  for (const Vec3 v : hull_of(body).vertices) radius = std::max(radius, std::sqrt(dot(v, v)));
  return radius * std::sqrt(dot(body.motion.angular_velocity, body.motion.angular_velocity));
}

double share_by(const benchmark::Peer& peer) {
  double share = 0;
  peer.run({&share, 1});
  return share;
}

/// False if osculate is wrong. A case is left out unless its bodies are solids that start well apart.
bool measure_in_space(const space::Case& generated, double distance) {
  space::Query query = generated.query;
  const Interval window = query.settings.window;
  const auto gap = [&query](double t) { return gap_at(query.a, query.b, t).value.lo; };
  if (hull_of(query.a).dimension < 3 || hull_of(query.b).dimension < 3 || gap(window.lo) < least_start)
    return true;

  const space::Query step{in_one_step(query.a, window), in_one_step(query.b, window)};
  const space::Query of_meshes{as_mesh(step.a), as_mesh(step.b)};
  const benchmark::FclPeers fcl = benchmark::make_fcl({&of_meshes, 1});
  query.settings.first = First::penetration;
  query.settings.tolerance = 0;
  const space::Impact impact = time_of_impact(query);

  const double length = window.hi - window.lo;
  const auto stop_at = [&](double t) { return std::isinf(t) ? "null" : fmt::format("[{},{}]", t, gap(t)); };
  const auto stop_of = [&](const benchmark::Peer& peer) {
    return stop_at(window.lo + length * share_by(peer));
  };
  const ExpectedImpact& want = generated.penetration;
  std::size_t failures = 0;
  const std::string by_bullet = stop_of(benchmark::make_bullet({&step, 1}, &failures));
  // The gap is monotone on each side of the tangency, so it is least there or at the window's end.
  fmt::print(R"({{"order":{},"distance":{},"window":{},"truth":{},"least_gap":{},"start_gap":{},)"
             R"("swing":{},"bullet_gave_up":{},"stops":)"
             R"({{"bullet":{},"advancement":{},"oriented":{},"sampling":{},"osculate":{}}}}})"
             "\n",
             generated.order, distance, length,
             want.status == Status::hit ? fmt::format("{}", want.touch.t) : "null",
             std::min(generated.distance, gap(window.hi)), gap(window.lo),
             swing_of(step.a) + swing_of(step.b), failures > 0, by_bullet, stop_of(fcl.advancement),
             stop_of(fcl.oriented), stop_of(fcl.sampling),
             stop_at(impact.status == Status::hit ? impact.t.lo : HUGE_VAL));
  return impact.status == want.status &&
         (want.status == Status::miss || (impact.t.lo <= want.touch.t && want.touch.t <= impact.t.hi));
}

}  // namespace
}  // namespace osculate::study

int main(int argc, char** argv) {
  using namespace osculate;
  constexpr std::array distances{0.0, -1e-2, 1e-2, -1e-4, 1e-4, -1e-8, 1e-8};
  const EngineSupport support{.shapes = {ShapeKind::polygon},
                              .acceleration = false,
                              .separation = false,
                              .largest_turn = std::numbers::pi / 4};
  const int count = argc > 1 ? std::atoi(argv[1]) : 1000;
  bool right = true;
  for (int i = 0; i < count; ++i) {
    const double distance = distances[i % distances.size()];
    const CaseKind kind{distance == 0 ? Family::tangent : Family::near_graze, 1 + i % 4, distance, support};
    right = study::measure_in_space(space::generate_case(1, i, kind), distance) && right;
  }
  return right ? 0 : 1;
}
