#include "peer.hpp"

#include <box2d/b2_common.h>
#include <box2d/b2_time_of_impact.h>

#include <array>
#include <limits>
#include <memory>
#include <vector>

namespace osculate::benchmark {
namespace {

struct Prepared {
  b2TOIInput input;
  std::array<std::vector<b2Vec2>, 2> vertices;
};

b2Vec2 narrowed(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

/// Box2D has no acceleration in a sweep, so it gets the chord of an arc.
b2Sweep sweep_of(const Motion& motion) {
  const Pose end = pose_at(motion, 1);
  return {{0, 0},
          narrowed(motion.position),
          narrowed(end.position),
          static_cast<float>(motion.angle),
          static_cast<float>(end.angle),
          0};
}

void set_proxy(const Shape& shape, std::vector<b2Vec2>& storage, b2DistanceProxy& proxy) {
  for (const Vec2 v : shape.parts()[0].vertices) storage.push_back(narrowed(v));
  proxy.Set(storage.data(), static_cast<int>(storage.size()),
            b2_polygonRadius + static_cast<float>(shape.parts()[0].radius));
}

}  // namespace

std::optional<Peer> make_peer(std::span<const Query> queries) {
  auto all = std::make_shared<std::vector<Prepared>>(queries.size());
  for (std::size_t i = 0; i < queries.size(); ++i) {
    auto& [input, vertices] = (*all)[i];
    set_proxy(queries[i].a.shape, vertices[0], input.proxyA);
    set_proxy(queries[i].b.shape, vertices[1], input.proxyB);
    input.sweepA = sweep_of(queries[i].a.motion);
    input.sweepB = sweep_of(queries[i].b.motion);
    input.tMax = 1;
  }
  const auto run = [all](std::span<double> times) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      b2TOIOutput output{};
      b2TimeOfImpact(&output, &(*all)[i].input);
      // A search that gave up counts in Box2D's favour, as a stop at the time it reached.
      times[i] =
          output.state == b2TOIOutput::e_separated ? std::numeric_limits<double>::infinity() : output.t;
    }
  };
  return Peer{"Box2D", run};
}

}  // namespace osculate::benchmark
