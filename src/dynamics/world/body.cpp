#include "dynamics/world/body.hpp"

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/rigid2d/shape/surface.hpp"
#include "ccd/search/input_checks.hpp"

#include <string>

namespace osculate::world::detail {
namespace {

using namespace osculate::detail;

void widen(Box& box, Vec2 point, double radius) {
  box.least = {std::min(box.least.x, point.x - radius), std::min(box.least.y, point.y - radius)};
  box.most = {std::max(box.most.x, point.x + radius), std::max(box.most.y, point.y + radius)};
}

constexpr Box no_box{{never, never}, {-never, -never}};

/// For each face, whether any of it lies on the body's surface, and not inside another piece.
std::vector<bool> exposed_faces(const ConvexPieces& model) {
  std::vector<bool> exposed(model.faces.size());
  std::vector<SurfaceSegment> surface;
  BudgetMeter budget;
  for (std::uint32_t i = 0; i < exposed.size(); ++i) {
    const Face& face = model.faces[i];
    const bool may_be_covered =
        model.parts.size() > 1 && !face.seam && model.pieces[face.piece].form == Form::polygon;
    surface.clear();
    if (may_be_covered) append_surface(model, i, {0, face.length}, surface, budget);
    exposed[i] = may_be_covered ? !surface.empty() : !face.seam;
  }
  return exposed;
}

/// Each convex piece as a shape of its own.
std::vector<Shape> pieces_of(const ConvexPieces& model) {
  std::vector<Shape> shapes;
  for (const Piece& piece : model.pieces) {
    Part part{{}, piece.radius, piece.form == Form::half_plane};
    for (const Face& face : model.faces_of(piece)) part.vertices.push_back(face.from);
    if (part.half_plane) part.vertices.push_back(model.faces[piece.first].to);
    shapes.emplace_back(std::vector{std::move(part)});
  }
  return shapes;
}

/// The box around a body's extent at a rotation, relative to its centre, if it turns by up to `swing` more.
Box box_about_centre(const WorldBody& body, Vec2 rotation, double swing) {
  const Vec2 middle = rotated(0.5 * (body.extent.least + body.extent.most), rotation);
  const Vec2 half = 0.5 * (body.extent.most - body.extent.least);
  const double pad = swing * body.core_radius;
  const Vec2 reach{std::abs(rotation.x) * half.x + std::abs(rotation.y) * half.y + pad,
                   std::abs(rotation.y) * half.x + std::abs(rotation.x) * half.y + pad};
  const double r = body.bounding_radius;
  return {{std::max(middle.x - reach.x, -r), std::max(middle.y - reach.y, -r)},
          {std::min(middle.x + reach.x, r), std::min(middle.y + reach.y, r)}};
}

void check_description(const SceneBody& body) {
  check_number(body.state.position, "", "the position");
  check_number(body.state.velocity, "", "the velocity");
  check_number({body.state.angle, body.state.angular_velocity}, "", "the angle or its velocity");
  check_size(body.friction, "", "the friction");
  if (!(body.restitution >= 0 && body.restitution <= 1)) throw Error("the restitution must be from 0 to 1");
  check_number(body.force, "", "the force");
  check_number(body.torque, "", "the torque");
  check_number(body.surface_speed, "", "the surface speed");
  check_number(body.one_way, "", "the one-way direction");
}

}  // namespace

void check_positive(double x, std::string_view what) {
  check_number(x, "", what);
  if (!(x >= 1 / limits::magnitude))
    throw Error(std::string(what).append(" must be positive, and at least 1e-100"));
}

Twist Path::twist(double t) const {
  if (step == 0) return {motion.velocity + (t - start) * motion.acceleration, motion.angular_velocity};
  const double halves = std::min(2 * (t - start) / step, 2.0);
  return halves < 1 ? twists[0] + halves * (twists[1] - twists[0])
                    : twists[2] + (2 - halves) * (twists[1] - twists[2]);
}

Motion Path::from(double t) const {
  const Pose then = pose(t);
  const double angle =
      std::abs(then.angle) < 64 ? then.angle : std::atan2(std::sin(then.angle), std::cos(then.angle));
  return {then.position,           motion.velocity + (t - start) * motion.acceleration,
          motion.acceleration,     angle,
          motion.angular_velocity, motion.centre};
}

WorldBody::WorldBody(const SceneBody& body, const Scene& settings, double now)
    : shape(body.shape),
      fixed(body.fixed),
      sensor(body.sensor),
      friction(body.friction),
      restitution(body.restitution),
      force(body.force),
      torque(body.torque),
      surface_speed(body.surface_speed),
      category(body.category),
      mask(body.mask),
      one_way(body.one_way),
      model(&ShapeData::of(shape).convex_pieces()),
      extent(no_box),
      unbounded(ShapeData::of(shape).has_half_plane()),
      valid_until(now),
      step(settings.max_step) {
  check_description(body);
  if (!fixed) {
    mass = body.mass && !unbounded ? *body.mass : mass_of(shape, body.density);
    check_positive(mass.mass, "the mass");
    check_positive(mass.inertia, "the inertia");
    check_number(mass.centre, "", "the centre of mass");
    inverse_mass = {1 / mass.mass, 1 / mass.inertia};
  }

  for (const Part& part : model->parts) {
    for (const Vec2 vertex : part.vertices) {
      widen(extent, vertex - mass.centre, part.radius);
      core_radius = std::max(core_radius, length(vertex - mass.centre));
      bounding_radius = std::max(bounding_radius, length(vertex - mass.centre) + part.radius);
    }
  }
  const double size = length(extent.most - extent.least);
  max_depth = settings.max_penetration * (unbounded || size == 0 ? 1 : std::min(1.0, 100 * size));
  lookahead = std::max(bounding_radius, 1e3 * max_depth);
  has_thin_piece = std::ranges::any_of(
      model->pieces, [&](const Piece& piece) { return piece.is_thin() && piece.radius < max_depth; });
  is_rounded =
      std::ranges::all_of(model->pieces, [&](const Piece& piece) { return piece.radius > 2 * max_depth; });
  exposed = exposed_faces(*model);
  if (model->pieces.size() > 1) pieces = pieces_of(*model);
  fly(now, body.state, settings.gravity);
}

std::optional<Box> WorldBody::box(double from, double to, double pad) const {
  if (unbounded) return std::nullopt;
  const Motion motion = path.from(from);
  const double time = is_still() ? 0 : to - from;
  // A parabola lies within the triangle of its ends and the point where their tangents meet.
  Box centres = no_box;
  for (const double share : {0.0, 0.5, 1.0}) {
    const Vec2 fall = share == 1 ? time * time / 2 * motion.acceleration : Vec2{};
    widen(centres, motion.position + share * time * motion.velocity + fall, pad);
  }
  const Frame frame({{}, core_radius == 0 ? 0 : motion.angle});
  const Box around = box_about_centre(*this, frame.rotation, std::abs(motion.angular_velocity) * time);
  return Box{centres.least + around.least, centres.most + around.most};
}

std::optional<Box> WorldBody::box(const Frame& frame, double pad) const {
  if (unbounded) return std::nullopt;
  const Box around = box_about_centre(*this, frame.rotation, 0);
  return Box{frame.position + around.least - Vec2{pad, pad}, frame.position + around.most + Vec2{pad, pad}};
}

bool WorldBody::is_still() const {
  return path.motion.velocity == Vec2{} && path.motion.acceleration == Vec2{} &&
         path.motion.angular_velocity == 0;
}

BodyState WorldBody::state(double t) const {
  const Frame frame(path.pose(t));
  const Twist twist = path.twist(t);
  const Vec2 arm = -rotated(mass.centre, frame.rotation);
  return {frame.position + arm, frame.angle, twist.at(arm), twist.spin};
}

void WorldBody::fly(double t, Pose pose, Twist twist, Vec2 gravity) {
  path = {
      t,
      {pose.position, twist.velocity, acceleration(gravity).velocity, pose.angle, twist.spin, mass.centre}};
}

void WorldBody::fly(double t, const BodyState& state, Vec2 gravity) {
  const Vec2 arm = rotated(mass.centre, Frame({{}, state.angle}).rotation);
  fly(t, {state.position + arm, state.angle},
      {Twist{state.velocity, state.angular_velocity}.at(arm), state.angular_velocity}, gravity);
}

}  // namespace osculate::world::detail
