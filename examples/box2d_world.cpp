// A Box2D world that asks osculate about its fast, spinning bodies. Box2D takes its whole step and does all
// the physics. If such a body passed into something on the way, it is then put back to where they met. It
// keeps its velocity, so Box2D's solver finds the contact in the next step.
//
// Do not cut the step at the hit instead. Box2D starts its solver from the last step's impulses, scaled by
// the ratio of the two steps, so a long step after a short one throws resting stacks and chains apart.
//
// One-sided edges are guarded on both sides. If you have a contact filter of your own, call it in
// `can_collide`.

#include <osculate/toi.hpp>

#include <box2d/box2d.h>

#include <algorithm>
#include <iostream>
#include <vector>

namespace {

osculate::Vec2 widened(b2Vec2 v) { return {v.x, v.y}; }

/// Without the skin that Box2D gives polygons and edges, so that its contacts exist by the time of a hit.
osculate::Shape shape_of(const b2Shape& shape) {
  std::vector<osculate::Part> parts;
  const auto add_edge = [&](const b2EdgeShape& edge) {
    parts.push_back({{widened(edge.m_vertex1), widened(edge.m_vertex2)}});
  };
  if (shape.GetType() == b2Shape::e_circle) {
    parts.push_back({{widened(static_cast<const b2CircleShape&>(shape).m_p)}, shape.m_radius});
  } else if (shape.GetType() == b2Shape::e_polygon) {
    const auto& polygon = static_cast<const b2PolygonShape&>(shape);
    parts.emplace_back();
    for (int i = 0; i < polygon.m_count; ++i) parts[0].vertices.push_back(widened(polygon.m_vertices[i]));
  } else if (shape.GetType() == b2Shape::e_edge) {
    add_edge(static_cast<const b2EdgeShape&>(shape));
  } else {
    b2EdgeShape link;
    for (int i = 0; i < shape.GetChildCount(); ++i) {
      static_cast<const b2ChainShape&>(shape).GetChildEdge(&link, i);
      add_edge(link);
    }
  }
  return osculate::Shape(std::move(parts));
}

bool can_collide(b2Fixture& a, b2Fixture& b) {
  for (b2JointEdge* edge = a.GetBody()->GetJointList(); edge != nullptr; edge = edge->next) {
    if (edge->other == b.GetBody() && !edge->joint->GetCollideConnected()) return false;
  }
  return a.GetBody() != b.GetBody() && a.GetBody()->IsEnabled() && b.GetBody()->IsEnabled() &&
         b2ContactFilter().ShouldCollide(&a, &b);
}

osculate::Pose pose_of(const b2Body& body) { return {widened(body.GetWorldCenter()), body.GetAngle()}; }

/// Steps a world whose fixtures do not change. It guards the dynamic bodies that are marked as bullets.
class GuardedWorld {
 public:
  explicit GuardedWorld(b2World& world) : world_(world) {
    for (b2Body* body = world.GetBodyList(); body != nullptr; body = body->GetNext()) {
      for (b2Fixture* fixture = body->GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        if (!fixture->IsSensor()) pieces_.push_back({fixture, shape_of(*fixture->GetShape())});
      }
    }
  }

  void step(float duration) {
    for (Piece& piece : pieces_) piece.start = pose_of(*piece.fixture->GetBody());
    world_.Step(duration, 8, 3);
    for (const Piece& piece : pieces_) {
      const b2Body& body = *piece.fixture->GetBody();
      if (body.IsBullet() && body.GetType() == b2_dynamicBody) stop_at_first_hit(piece);
    }
  }

 private:
  struct Piece {
    b2Fixture* fixture;
    osculate::Shape shape;
    osculate::Pose start{};

    /// Its motion in the step, which lasts from t = 0 to t = 1.
    [[nodiscard]] osculate::Body swept() const {
      const b2Body& body = *fixture->GetBody();
      return {shape, osculate::sweep(start, pose_of(body), widened(body.GetLocalCenter()))};
    }
  };

  /// A large world would take the other fixtures from `b2World::QueryAABB`.
  void stop_at_first_hit(const Piece& fast) {
    std::vector<osculate::Body> others;
    for (const Piece& other : pieces_) {
      if (can_collide(*fast.fixture, *other.fixture)) others.push_back(other.swept());
    }
    // With a slop, bodies that rest on each other may slide or leave.
    const osculate::FirstImpact impact = osculate::first_impact(
        fast.swept(), others, {.first = osculate::First::penetration, .slop = b2_linearSlop});
    if (impact.status == osculate::Status::error) throw osculate::Error(impact.message);
    if (impact.status == osculate::Status::hit)
      put_back(*fast.fixture->GetBody(), fast.swept().motion, others[impact.body.value()].motion,
               impact.t_safe);
  }

  /// Moves a body to where it was at time `t`, and from there along with the obstacle to the step's end.
  static void put_back(b2Body& body, const osculate::Motion& own, const osculate::Motion& obstacle,
                       double t) {
    const osculate::Vec2 offset = point_at(own, {0, 0}, t) - pose_at(obstacle, t).position;
    const double turn = obstacle.angular_velocity * (1 - t);
    const osculate::Vec2 origin =
        point_at({.position = pose_at(obstacle, 1).position, .angle = turn}, offset, 0);
    body.SetTransform({static_cast<float>(origin.x), static_cast<float>(origin.y)},
                      static_cast<float>(pose_at(own, t).angle + turn));
  }

  b2World& world_;
  std::vector<Piece> pieces_;
};

constexpr float time_step = 1.0F / 60;

b2Body& add_box(b2World& world, b2BodyType type, b2Vec2 position, b2Vec2 half_size) {
  b2BodyDef definition;
  definition.type = type;
  definition.position = position;
  b2PolygonShape box;
  box.SetAsBox(half_size.x, half_size.y);
  b2Body& body = *world.CreateBody(&definition);
  body.CreateFixture(&box, 1);
  return body;
}

struct Outcome {
  int bounces = 0;
  float tower_speed = 0;  ///< The highest of any of its boxes.
};

/// A tower rests on the ground. Some way off, a blade is set spinning between two walls, twenty times. It
/// turns 1.5 radians in a frame, so its tips would sweep 0.2 deep through the walls and out again.
Outcome spin_blade(bool is_guarded) {
  b2World world({0, -10});
  world.SetAllowSleeping(false);
  add_box(world, b2_staticBody, {0, -1}, {50, 1});
  for (const float x : {-2.8F, 2.8F}) add_box(world, b2_staticBody, {x, 5}, {1, 5});
  std::vector<b2Body*> tower;
  for (float height = 0.515F; tower.size() < 10; height += 1.015F)
    tower.push_back(&add_box(world, b2_dynamicBody, {20, height}, {0.5F, 0.5F}));
  for (int frame = 0; frame < 120; ++frame) world.Step(time_step, 8, 3);

  b2Body& blade = add_box(world, b2_dynamicBody, {0, 5}, {2, 0.02F});
  blade.SetBullet(true);
  blade.GetFixtureList()->SetRestitution(0.9F);
  GuardedWorld guarded(world);
  Outcome outcome;
  for (int attempt = 0; attempt < 20; ++attempt) {
    blade.SetTransform({0, 5}, -0.75F);
    blade.SetLinearVelocity({0, 0});
    blade.SetAngularVelocity(90);
    for (int frame = 0; frame < 30; ++frame) {
      is_guarded ? guarded.step(time_step) : world.Step(time_step, 8, 3);
      for (const b2Body* box : tower)
        outcome.tower_speed = std::max(outcome.tower_speed, box->GetLinearVelocity().Length());
      if (frame == 1 && blade.GetAngularVelocity() < 60) ++outcome.bounces;
    }
  }
  return outcome;
}

}  // namespace

int main() {
  const Outcome alone = spin_blade(false);
  const Outcome guarded = spin_blade(true);
  std::cout << "bounces of the blade: " << alone.bounces << " with Box2D alone, " << guarded.bounces
            << " with osculate\nthe tower's highest speed: " << alone.tower_speed << " with Box2D alone, "
            << guarded.tower_speed << " with osculate\n";
  return alone.bounces == 0 && guarded.bounces == 20 && guarded.tower_speed < 1e-3 ? 0 : 1;
}
