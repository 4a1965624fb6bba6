#include "level_peers.hpp"

#include <box2d/b2_time_of_impact.h>
#include <box2d/box2d.h>

#include <array>
#include <memory>

namespace osculate::benchmark {
namespace {

b2Vec2 in_floats(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

b2AABB box_around(b2Vec2 from, b2Vec2 to, b2Vec2 half) {
  return {b2Min(from, to) - half, b2Max(from, to) + half};
}

/// The tiles in a tree of their own, which is quicker than a world.
struct TileTree {
  explicit TileTree(const TileLevel& level) {
    tile.SetAsBox(0.5F, 0.5F);
    centres.reserve(level.tiles.size());
    for (const Vec2 centre : level.tiles) {
      b2Vec2& stored = centres.emplace_back(in_floats(centre));
      tree.CreateProxy(box_around(stored, stored, {0.5F, 0.5F}), &stored);
    }
  }

  template <class Visit>
  void query(const b2AABB& box, Visit visit) const {
    struct Callback {
      bool QueryCallback(int proxy) {
        each(*static_cast<const b2Vec2*>(in.GetUserData(proxy)));
        return true;
      }
      const b2DynamicTree& in;
      Visit& each;
    } callback{tree, visit};
    tree.Query(&callback, box);
  }

  b2PolygonShape tile;
  std::vector<b2Vec2> centres;
  b2DynamicTree tree;
};

struct ClosestRayHit final : b2RayCastCallback {
  float ReportFixture(b2Fixture* /*fixture*/, const b2Vec2& /*point*/, const b2Vec2& /*normal*/,
                      float at) override {
    fraction = at;
    return at;
  }
  std::optional<double> fraction;
};

/// The time of impact has no normal, so a hit asks for the distance too.
bool cast_by_time_of_impact(const b2ShapeCastInput& input, double limit, b2ShapeCastOutput& hit) {
  const b2Vec2 tile = input.transformA.p;
  const b2Vec2 from = input.transformB.p;
  const b2TOIInput sweep{input.proxyA,
                         input.proxyB,
                         {{0, 0}, tile, tile, 0, 0, 0},
                         {{0, 0}, from, from + input.translationB, 0, 0, 0},
                         static_cast<float>(limit)};
  b2TOIOutput impact{};
  b2TimeOfImpact(&impact, &sweep);
  if (impact.state != b2TOIOutput::e_touching) return false;
  const b2DistanceInput then{
      input.proxyA, input.proxyB, input.transformA, {from + impact.t * input.translationB, b2Rot(0)}, false};
  b2SimplexCache cache{};
  b2DistanceOutput nearest{};
  b2Distance(&nearest, &cache, &then);
  hit.lambda = impact.t;
  hit.normal = nearest.pointB - nearest.pointA;
  hit.normal.Normalize();
  return b2Dot(hit.normal, input.translationB) < 0;
}

}  // namespace

Caster<Vec2> box2d_bullets(const TileLevel& level) {
  return [tiles = std::make_shared<TileTree>(level)](const Line<Vec2>& path) {
    constexpr auto radius = static_cast<float>(bullet_radius);
    const b2Vec2 centre(0, 0);
    b2TOIInput input;
    input.proxyA.Set(&tiles->tile, 0);
    input.proxyB.Set(&centre, 1, radius);
    input.sweepB = {centre, in_floats(path.from), in_floats(path.to), 0, 0, 0};
    input.tMax = 1;
    std::optional<double> first;
    tiles->query(box_around(input.sweepB.c0, input.sweepB.c, {radius, radius}), [&](b2Vec2 tile) {
      input.sweepA = {centre, tile, tile, 0, 0, 0};
      b2TOIOutput output{};
      b2TimeOfImpact(&output, &input);
      if (output.state != b2TOIOutput::e_separated) first = input.tMax = output.t;
    });
    return first;
  };
}

Caster<Vec2> box2d_rays(const TileLevel& level) {
  const auto world = std::make_shared<b2World>(b2Vec2(0, 0));
  const b2BodyDef still;
  b2Body* const ground = world->CreateBody(&still);
  for (const Vec2 centre : level.tiles) {
    b2PolygonShape tile;
    tile.SetAsBox(0.5F, 0.5F, in_floats(centre), 0);
    ground->CreateFixture(&tile, 0);
  }
  return [world](const Line<Vec2>& ray) {
    ClosestRayHit closest;
    world->RayCast(&closest, in_floats(ray.from), in_floats(ray.to));
    return closest.fraction;
  };
}

Controller<Vec2> box2d_controller(const TileLevel& level, bool is_box, Box2dSweep kind) {
  const b2Vec2 half = in_floats({character_radius, character_half_height});
  const std::vector<b2Vec2> corners =
      is_box ? std::vector<b2Vec2>{-half, {half.x, -half.y}, half, {-half.x, half.y}}
             : std::vector<b2Vec2>{{0, half.x - half.y}, {0, half.y - half.x}};
  return [=, tiles = std::make_shared<TileTree>(level)](Walker<Vec2>& walker) {
    b2ShapeCastInput input;
    input.proxyA.Set(&tiles->tile, 0);
    input.proxyB.Set(corners.data(), static_cast<int>(corners.size()), is_box ? b2_polygonRadius : half.x);
    input.transformA.SetIdentity();
    input.transformB.SetIdentity();
    sweep_and_slide(walker, {0, 1}, [&](Vec2 from, Vec2 move, Vec2& normal) {
      input.transformB.p = in_floats(from);
      input.translationB = in_floats(move);
      std::optional<double> first;
      tiles->query(box_around(in_floats(from), in_floats(from + move), half), [&](b2Vec2 tile) {
        input.transformA.p = tile;
        b2ShapeCastOutput output;
        const bool hits = kind == Box2dSweep::shape_cast
                              ? b2ShapeCast(&output, &input)
                              : cast_by_time_of_impact(input, first.value_or(1), output);
        if (!hits || output.lambda >= first.value_or(2)) return;
        first = output.lambda;
        normal = {output.normal.x, output.normal.y};
      });
      return first;
    });
  };
}

std::function<void()> box2d_crowd(const TileLevel& level, const std::vector<std::vector<Vec2>>& positions) {
  const auto tiles = std::make_shared<TileTree>(level);
  std::vector<int> proxies;
  for (const Vec2 at : positions[0])
    proxies.push_back(
        tiles->tree.CreateProxy(box_around(in_floats(at), in_floats(at), {0.5F, 0.5F}), nullptr));
  return [tiles, proxies, &positions] {
    for (std::size_t frame = 0; frame + 1 < positions.size(); ++frame) {
      for (std::size_t i = 0; i < proxies.size(); ++i) {
        std::array<b2AABB, 2> ends{};
        for (std::size_t end = 0; end < 2; ++end)
          tiles->tile.ComputeAABB(&ends[end], {in_floats(positions[frame + end][i]), b2Rot(0)}, 0);
        b2AABB swept{};
        swept.Combine(ends[0], ends[1]);
        tiles->tree.MoveProxy(proxies[i], swept, ends[1].GetCenter() - ends[0].GetCenter());
      }
    }
  };
}

}  // namespace osculate::benchmark
