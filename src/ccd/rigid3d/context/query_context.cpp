#include "ccd/rigid3d/context/query_context.hpp"

#include "ccd/rigid3d/classify/interior.hpp"
#include "ccd/rigid3d/depth/depth.hpp"

#include <algorithm>

namespace osculate::detail::rigid3d {
namespace {

const Settings& checked(const space::Body& a, const space::Body& b, const Settings& settings) {
  check_query(a, b, settings);
  return settings;
}

/// The radius of a sphere about a piece's centre that lies in its core, or 0.
double inner_radius(const Polytope& piece) {
  if (piece.dimension < 3) return 0;
  if (piece.half_space) return limits::magnitude;
  double least = infinity;
  for (const Polytope::Face& face : piece.faces)
    least = std::min(least, face.offset - dot(face.normal, piece.centre));
  return std::max(0.0, least - 32 * roundoff * piece.reach);
}

/// A slop limits the depth of each pair of pieces. A piece that is no thicker than that depth could go down a
/// seam or through a triangle, and never be too deep in any one piece.
bool could_slip_through(const BodyPair& bodies, int body) {
  const ShapeData& other = bodies.shape(1 - body);
  const auto is_too_thin = [&](double core, double radius) {
    return Dyadic(core) + radius + other.least_rounding() + bodies.separation() <= bodies.allowed_depth();
  };
  if (other.piece_count() == 1) return false;
  return std::ranges::any_of(
             bodies.shape(body).convex_pieces(),
             [&](const Polytope& piece) { return is_too_thin(inner_radius(piece), piece.radius); }) ||
         std::ranges::any_of(bodies.shape(body).meshes(),
                             [&](const TriangleMesh& mesh) { return is_too_thin(0, mesh.radius); });
}

/// Whether the middle of a piece is inside a solid mesh, where no triangle measures its depth.
bool starts_inside_mesh(BodyPair& bodies, Instant start) {
  if (!bodies.has_solid_mesh()) return false;
  Snapshot now(bodies, start);
  MeshInterior interior(now);
  return std::ranges::any_of(std::array{0, 1}, [&](int body) {
    const auto is_inside = [&](Vec3 point) {
      return interior.contains(1 - body, {Location::of(body, point)}, Side::at);
    };
    return std::ranges::any_of(bodies.shape(body).one_point_of_each_part(PointOfPart::centre), is_inside);
  });
}

}  // namespace

QueryContext::QueryContext(const space::Body& a, const space::Body& b, const Settings& settings,
                           double clear_until, BudgetMeter& budget, TraceRecorder* recorder,
                           Threshold threshold)
    : settings_(checked(a, b, settings)),
      bodies_(a, b, settings, budget),
      recorder_(recorder),
      start_(bodies_.local_time().local(clear_until)),
      end_(bodies_.local_time().local(settings.window.hi)),
      start_pending_(clear_until == settings.window.lo) {
  if (settings.first == First::penetration && settings.slop > 0) apply_slop(threshold);
}

void QueryContext::apply_slop(Threshold threshold) {
  // The threshold is rounded to far less than the slop, so that even a root of a high order hardly moves.
  const double size = 0x1p46 * bodies_.pose_margin(settings_.window.lo);
  const int bits = 400 + std::max(0, Dyadic(size).top_bit() - Dyadic(settings_.slop).top_bit());
  const std::optional<PairDepth> deepest =
      deepest_pair(bodies_, bodies_.local_time().local(settings_.window.lo), bits);
  const Enclosure<Dyadic> depth = deepest ? deepest->depth : 0.0;
  if (depth.lo != depth.hi) threshold_error_ = (depth.hi - depth.lo).enclosure().hi;
  bodies_.allow_depth(threshold == Threshold::deep ? depth.hi : depth.lo, settings_.slop);
  if (could_slip_through(bodies_, 0) || could_slip_through(bodies_, 1)) {
    throw Error(
        "against a mesh or a body of several parts, every part needs a radius or a half-thickness that is "
        "larger than the slop plus the starting depth");
  }
  if (starts_inside_mesh(bodies_, Instant(bodies_.local_time().local(settings_.window.lo))))
    throw Error("a slop cannot be applied to a part whose middle starts inside a solid mesh");
}

Instant* QueryContext::next() {
  if (std::exchange(start_pending_, false)) return &start_;
  if (!search_) search_.emplace(bodies_, start_, Interval{start_.bounds().lo, end_.bounds().hi}, recorder_);
  Instant* instant = search_->next();
  if (instant == nullptr || compare(*instant, end_, bodies_.budget()) > 0) return nullptr;
  ++instants_;
  return instant;
}

Interval QueryContext::bracket(Instant& instant) {
  return bracket_to_report(instant, bodies_.local_time(), settings_, threshold_error_.has_value(),
                           bodies_.budget());
}

double QueryContext::searched_until() const {
  return search_ ? world_time_searched(search_->searched_until(), bodies_.local_time(), settings_.window)
                 : settings_.window.lo;
}

std::string QueryContext::main_cost() const {
  constexpr std::size_t many = 16;
  if (instants_ < many) return "so many features touch, or pass close to each other";
  return "features touch at so many instants (" + std::to_string(instants_) + " so far)";
}

}  // namespace osculate::detail::rigid3d
