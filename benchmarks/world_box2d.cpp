#include "world_box2d.hpp"

#include <cmath>

namespace osculate::benchmark::worlds {
namespace {

b2Vec2 in_floats(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

}  // namespace

Box2dWorld::Box2dWorld(const world::Scene& scene) : world_(in_floats(scene.gravity)) {
  for (const world::SceneBody& body : scene.bodies) add_body(body, scene.gravity != Vec2{});
  for (const world::SceneJoint& joint : scene.joints) add_hinge(joint);
}

void Box2dWorld::advance_to(double time) {
  for (; steps_ < std::lround(60 * time); ++steps_) world_.Step(1.0F / 60, 8, 3);
}

world::BodyState Box2dWorld::state(std::size_t body) const {
  const b2Body& peer = *bodies_[body];
  const b2Vec2 velocity = peer.GetLinearVelocityFromLocalPoint({0, 0});
  return {{peer.GetPosition().x, peer.GetPosition().y},
          peer.GetAngle(),
          {velocity.x, velocity.y},
          peer.GetAngularVelocity()};
}

void Box2dWorld::add_body(const world::SceneBody& body, bool has_gravity) {
  b2BodyDef definition;
  definition.type = body.fixed ? b2_staticBody : b2_dynamicBody;
  definition.position = in_floats(body.state.position);
  definition.angle = static_cast<float>(body.state.angle);
  definition.linearVelocity = in_floats(body.state.velocity);
  definition.angularVelocity = static_cast<float>(body.state.angular_velocity);

  const Part& part = body.shape.parts()[0];
  b2CircleShape disc;
  b2PolygonShape polygon;
  b2FixtureDef fixture;
  if (part.vertices.size() == 1) {
    disc.m_p = in_floats(part.vertices[0]);
    disc.m_radius = static_cast<float>(part.radius);
    fixture.shape = &disc;
  } else {
    std::vector<b2Vec2> vertices;
    vertices.reserve(part.vertices.size());
    for (const Vec2 vertex : part.vertices) vertices.push_back(in_floats(vertex));
    polygon.Set(vertices.data(), static_cast<int>(vertices.size()));
    fixture.shape = &polygon;
  }
  fixture.density = static_cast<float>(body.density);
  fixture.friction = static_cast<float>(body.friction);
  fixture.restitution = static_cast<float>(body.restitution);
  // A gas has no resting contacts for the threshold to protect.
  if (!has_gravity) fixture.restitutionThreshold = 0;
  bodies_.emplace_back(world_.CreateBody(&definition))->CreateFixture(&fixture);
}

void Box2dWorld::add_hinge(const world::SceneJoint& joint) {
  b2RevoluteJointDef definition;
  definition.Initialize(bodies_[joint.a], bodies_[joint.b], in_floats(joint.anchor));
  if (std::isfinite(joint.lower) && std::isfinite(joint.upper)) {
    definition.enableLimit = true;
    definition.lowerAngle = static_cast<float>(joint.lower);
    definition.upperAngle = static_cast<float>(joint.upper);
  }
  world_.CreateJoint(&definition);
}

}  // namespace osculate::benchmark::worlds
