#include "dynamics/world/world_state.hpp"

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/rigid2d/shape/surface.hpp"
#include "ccd/search/input_checks.hpp"

#include <numbers>
#include <string>

namespace osculate::world::detail {
namespace {

using namespace osculate::detail;

void check_positive(double x, std::string_view what) {
  check_number(x, "", what);
  if (!(x >= 1 / limits::magnitude))
    throw Error(std::string(what).append(" must be positive, and at least 1e-100"));
}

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

/// Builds each body or joint from its description. An error gets the `name` and the index in front.
template <class Built, class Given, class Context>
std::vector<Built> build_all(const std::vector<Given>& all, const Context& context, std::string_view name) {
  std::vector<Built> built;
  built.reserve(all.size());
  try {
    for (const Given& given : all) built.emplace_back(given, context);
  } catch (const Error& error) {
    throw Error(std::string(name).append(std::to_string(built.size())).append(": ").append(error.what()));
  }
  return built;
}

}  // namespace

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

WorldBody::WorldBody(const SceneBody& body, const Scene& scene)
    : shape(body.shape),
      fixed(body.fixed),
      friction(body.friction),
      restitution(body.restitution),
      extent(no_box),
      step(scene.max_step) {
  const BodyState& state = body.state;
  check_number(state.position, "", "the position");
  check_number(state.velocity, "", "the velocity");
  check_number({state.angle, state.angular_velocity}, "", "the angle or its velocity");
  check_size(friction, "", "the friction");
  if (!(restitution >= 0 && restitution <= 1)) throw Error("the restitution must be from 0 to 1");
  const ShapeData& data = ShapeData::of(shape);
  unbounded = data.has_half_plane();
  if (!fixed) {
    mass = body.mass && !unbounded ? *body.mass : mass_of(shape, body.density);
    check_positive(mass.mass, "the mass");
    check_positive(mass.inertia, "the inertia");
    check_number(mass.centre, "", "the centre of mass");
  }

  for (const Part& part : data.parts()) {
    for (const Vec2 vertex : part.vertices) {
      widen(extent, vertex - mass.centre, part.radius);
      bounding_radius = std::max(bounding_radius, length(vertex - mass.centre) + part.radius);
    }
  }
  const double size = length(extent.most - extent.least);
  max_depth = scene.max_penetration * (unbounded || size == 0 ? 1 : std::min(1.0, 100 * size));
  lookahead = std::max(bounding_radius, 1e3 * max_depth);
  has_thin_piece = std::ranges::any_of(data.convex_pieces().pieces, [&](const Piece& piece) {
    return piece.is_thin() && piece.radius < max_depth;
  });
  exposed = exposed_faces(data.convex_pieces());
  if (data.convex_pieces().pieces.size() > 1) pieces = pieces_of(data.convex_pieces());

  const Vec2 arm = rotated(mass.centre, Frame({{}, state.angle}).rotation);
  path.motion = {state.position + arm,           Twist{state.velocity, state.angular_velocity}.at(arm),
                 fixed ? Vec2{} : scene.gravity, state.angle,
                 state.angular_velocity,         mass.centre};
}

std::optional<Box> WorldBody::box(double from, double to, double pad) const {
  if (unbounded) return std::nullopt;
  const Motion motion = path.from(from);
  const double time = is_still() ? 0 : to - from;
  // A parabola lies within the triangle of its ends and the point where their tangents meet.
  Box centres = no_box;
  for (const Vec2 point :
       {motion.position, motion.position + time / 2 * motion.velocity, pose_at(motion, time).position})
    widen(centres, point, pad);
  // A body that turns little stays near its rotated box. One that turns more gets its bounding circle.
  Box around{{-bounding_radius, -bounding_radius}, {bounding_radius, bounding_radius}};
  if (const double swing = std::abs(motion.angular_velocity) * time; swing < 0.25) {
    around = no_box;
    const Vec2 rotation = Frame({{}, motion.angle}).rotation;
    for (const Vec2 corner : {extent.least, extent.most, Vec2{extent.least.x, extent.most.y},
                              Vec2{extent.most.x, extent.least.y}})
      widen(around, rotated(corner, rotation), swing * bounding_radius);
  }
  return Box{centres.least + around.least, centres.most + around.most};
}

bool WorldBody::is_still() const {
  return path.motion.velocity == Vec2{} && path.motion.acceleration == Vec2{} &&
         path.motion.angular_velocity == 0;
}

WorldJoint::WorldJoint(const SceneJoint& joint, const std::vector<WorldBody>& bodies)
    : kind(joint.kind),
      a(static_cast<std::uint32_t>(joint.a)),
      b(static_cast<std::uint32_t>(joint.b)),
      lower(joint.lower),
      upper(joint.upper) {
  if (std::max(joint.a, joint.b) >= bodies.size())
    throw Error("there are only " + std::to_string(bodies.size()) + " bodies, counted from 0");
  if (a == b || (bodies[a].fixed && bodies[b].fixed))
    throw Error("it needs two different bodies, of which one is not fixed");
  if (kind > SceneJoint::Kind::prismatic) throw Error("it is of no known kind");
  check_number(joint.anchor, "", "the anchor");
  check_number(joint.axis, "", "the axis");
  if (joint.axis == Vec2{}) throw Error("the axis has no length");
  if (!(lower <= 0 && upper >= 0)) throw Error("its limits must allow 0, where it starts");
  const Frame on_a(bodies[a].path.pose(0));
  const Frame on_b(bodies[b].path.pose(0));
  arm_a = unrotated(joint.anchor - on_a.position, on_a.rotation);
  arm_b = unrotated(joint.anchor - on_b.position, on_b.rotation);
  axis = unrotated(unit(joint.axis), on_a.rotation);
  angle = on_b.angle - on_a.angle;
}

WorldState::WorldState(const Scene& scene) : gravity(scene.gravity), max_step(scene.max_step) {
  check_number(gravity, "", "the gravity");
  check_positive(scene.max_penetration, "max_penetration");
  check_positive(scene.max_step, "max_step");
  if (std::max(scene.bodies.size(), scene.joints.size()) > limits::bodies)
    throw Error("the scene is beyond the limit of " + std::to_string(limits::bodies) + " bodies or joints");
  bodies = build_all<WorldBody>(scene.bodies, scene, "body ");
  joints = build_all<WorldJoint>(scene.joints, bodies, "joint ");
  for (std::uint32_t i = 0; i < joints.size(); ++i) {
    for (const std::uint32_t body : {joints[i].a, joints[i].b}) bodies[body].joints.push_back(i);
  }
}

bool WorldState::collide(std::uint32_t a, std::uint32_t b) const {
  if (a == b || (bodies[a].fixed && bodies[b].fixed)) return false;
  if (bodies[b].joints.size() < bodies[a].joints.size()) std::swap(a, b);
  return std::ranges::none_of(bodies[a].joints,
                              [&](std::uint32_t i) { return joints[i].a == b || joints[i].b == b; });
}

}  // namespace osculate::world::detail
