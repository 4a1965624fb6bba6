// A Box2D world that asks osculate about its fast, spinning bodies. Box2D still does all the physics: its
// step is only cut where such a body is about to hit, so that its solver sees the contact.
//
// Only the velocities at the start of each part are guarded, not those that a torque, a motor or another hit
// gives within it. Each part steps the whole world, with Box2D's cap on movement anew. Disabled bodies,
// one-sided edges and pairs that a joint or your own filter exempts are not left out, and cost needless
// parts.

#include <osculate/toi.hpp>

#include <box2d/box2d.h>

#include <algorithm>
#include <iostream>
#include <unordered_map>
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

/// Steps a world whose fixtures do not change. It guards the bodies that are marked as bullets.
class GuardedWorld {
 public:
  explicit GuardedWorld(b2World& world) : world_(world) {
    world.SetAutoClearForces(false);  // They act in all the parts of a step.
    for (b2Body* body = world.GetBodyList(); body != nullptr; body = body->GetNext()) {
      for (b2Fixture* fixture = body->GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        if (!fixture->IsSensor()) shapes_.emplace(fixture, shape_of(*fixture->GetShape()));
      }
    }
  }

  void step(float duration) {
    for (float left = duration; left > 0;) {
      // A hit is resolved in the step after it, so that one is short, and never empty.
      const float part = std::min(left, std::max(static_cast<float>(free_time(left)), duration / 256));
      world_.Step(part, 8, 3);
      left -= part;
    }
    world_.ClearForces();
  }

 private:
  [[nodiscard]] osculate::Body moving(b2Fixture* fixture) const {
    const b2Body& body = *fixture->GetBody();
    const float weight = body.GetType() == b2_dynamicBody && body.IsAwake() ? body.GetGravityScale() : 0;
    // Box2D adds a step's gravity first, so it ends the step where twice that acceleration would.
    return {shapes_.at(fixture),
            {widened(body.GetWorldCenter()), widened(body.GetLinearVelocity()),
             widened(2 * weight * world_.GetGravity()), body.GetAngle(), body.GetAngularVelocity(),
             widened(body.GetLocalCenter())}};
  }

  /// A large world would take the other fixtures from `b2World::QueryAABB`.
  [[nodiscard]] double free_time(double most) const {
    for (const auto& [fast, shape] : shapes_) {
      if (!fast->GetBody()->IsBullet()) continue;
      std::vector<osculate::Body> others;
      for (const auto& [other, its_shape] : shapes_) {
        if (other->GetBody() != fast->GetBody() && b2ContactFilter().ShouldCollide(fast, other))
          others.push_back(moving(other));
      }
      // With a slop, bodies that rest on each other may slide or leave.
      const osculate::FirstImpact impact = osculate::first_impact(
          moving(fast), others, {.window = {0, most}, .first = osculate::First::penetration, .slop = 1e-3});
      if (impact.status == osculate::Status::error) throw osculate::Error(impact.message);
      most = impact.t_safe;
    }
    return most;
  }

  b2World& world_;
  std::unordered_map<b2Fixture*, osculate::Shape> shapes_;
};

/// In one frame a blade turns 1.5 radians, and its tip would sweep 0.2 deep through a wall. Returns its spin
/// after.
float spin_of_the_blade(bool guarded) {
  b2World world({0, 0});
  b2BodyDef definition;
  definition.position = {2.8F, 0};
  b2PolygonShape box;
  box.SetAsBox(1, 5);
  world.CreateBody(&definition)->CreateFixture(&box, 0);

  definition.type = b2_dynamicBody;
  definition.position = {0, 0};
  definition.angle = -0.75F;
  definition.angularVelocity = 90;
  definition.bullet = true;
  box.SetAsBox(2, 0.02F);
  b2Body& blade = *world.CreateBody(&definition);
  blade.CreateFixture(&box, 1);

  guarded ? GuardedWorld(world).step(1.0F / 60) : world.Step(1.0F / 60, 8, 3);
  return blade.GetAngularVelocity();
}

}  // namespace

int main() {
  const float alone = spin_of_the_blade(false);
  const float guarded = spin_of_the_blade(true);
  std::cout << "the blade's spin: " << alone << " with Box2D alone, " << guarded << " with osculate\n";
  return alone == 90 && guarded < 60 ? 0 : 1;
}
