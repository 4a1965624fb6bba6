// A snapshot is a signature and a list of little-endian 64-bit words. The first is the format's version, and
// the last is the CRC-32 of all before it. A number is one word, and a list is its length and then its items.
// The functions `transfer` list the members of each type once, for both directions. Stored snapshots must
// stay readable, so any change to those lists needs a new version and a reader for the old one.

#include "dynamics/world/snapshot.hpp"

#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

#include <bit>
#include <map>

namespace osculate::world::detail {
namespace {

constexpr std::string_view signature = "osculate world\r\n";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t word_size = 8;
constexpr std::uint64_t no_cache = UINT64_MAX;

/// Each island's cache is stored once, and its bodies give its number.
struct SavedBody {
  std::vector<Part> parts;
  SceneBody description;
  Mass mass;
  std::vector<std::uint32_t> joints;
  std::vector<std::uint32_t> overlaps;
  Path path;
  std::array<double, 4> numbers{};  ///< `valid_until`, `lookahead`, `step` and `energy_gain`.
  std::uint64_t version = 0;
  int stalls = 0;
  int rattles = 0;
  std::uint64_t cache = no_cache;
  Box box;
};

struct SavedWorld {
  Scene settings;
  double now = 0;
  std::vector<SavedBody> bodies;
  std::vector<WorldJoint> joints;
  Handles body_handles;
  Handles joint_handles;
  std::vector<IslandCache> caches;
  Schedule schedule;
};

// clang-format off
void transfer(auto& io, Vec2& x) { io(x.x, x.y); }
void transfer(auto& io, Twist& x) { io(x.velocity, x.spin); }
void transfer(auto& io, Part& x) { io(x.vertices, x.radius, x.half_plane); }
void transfer(auto& io, Handles& x) { io(x.changes, x.vacant); }
void transfer(auto& io, IslandCache& x) { io(x.members, x.contacts, x.asleep, x.is_stressed, x.accuracy); }
void transfer(auto& io, Schedule& x) { io(x.queue, x.events_queued, x.log, x.failure, x.tally); }
// clang-format on

void transfer(auto& io, Path& x) {
  Motion& m = x.motion;
  io(x.start, m.position, m.velocity, m.acceleration, m.angle, m.angular_velocity, m.centre, x.step, x.twists,
     x.disc_acceleration);
}

void transfer(auto& io, SavedBody& x) {
  SceneBody& d = x.description;
  io(x.parts, d.fixed, d.sensor, d.friction, d.restitution, d.force, d.torque, d.surface_speed, d.category,
     d.mask, d.one_way);
  io(x.mass.mass, x.mass.inertia, x.mass.centre, x.joints, x.overlaps, x.path, x.numbers, x.version, x.stalls,
     x.rattles, x.cache, x.box.least, x.box.most);
}

void transfer(auto& io, WorldJoint& x) {
  io(x.kind, x.a, x.b, x.arm_a, x.arm_b, x.axis, x.angle, x.lower, x.upper, x.length, x.stiffness, x.damping,
     x.motor.speed, x.motor.max_force, x.forces);
}

void transfer(auto& io, IslandCache::Contact& x) {
  io(x.key.a, x.key.b, x.key.piece_a, x.key.piece_b, x.key.end, x.touched, x.point, x.normal, x.force);
}

void transfer(auto& io, QueuedEvent& x) {
  Prediction& p = x.prediction;
  io(x.kind, x.a, x.b, p.time, p.lasting, p.classified, p.features, p.order, x.version_a, x.version_b,
     x.number);
}

void transfer(auto& io, ContactEvent& x) {
  io(x.time, x.a, x.b, x.point, x.normal, x.features, x.transition, x.order, x.impulse, x.sensor);
}

void transfer(auto& io, Tally& x) {
  io(x.impacts, x.steps, x.rejected_steps, x.queries, x.depenetrations, x.depenetration_distance,
     x.depenetration_energy, x.deepest, x.joint_error, x.work);
}

void transfer(auto& io, SavedWorld& x) {
  io(x.settings.gravity, x.settings.max_penetration, x.settings.max_step, x.now);
  io(x.bodies, x.joints, x.body_handles, x.joint_handles, x.caches, x.schedule);
}

void require_intact(bool condition) {
  if (!condition) throw Error("the snapshot is damaged");
}

std::uint64_t checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

/// Writes values to `written`, or else reads them from `unread`.
template <bool writes>
struct Archive {
  void operator()(auto&... values) { (item(values), ...); }

  std::uint64_t word(std::uint64_t value) {
    std::array<unsigned char, word_size> bytes{};
    if constexpr (writes) {
      boost::endian::store_little_u64(bytes.data(), value);
      written.append(bytes.begin(), bytes.end());
      return value;
    }
    require_intact(unread.size() >= word_size);
    std::copy_n(unread.begin(), word_size, bytes.begin());
    unread.remove_prefix(word_size);
    return boost::endian::load_little_u64(bytes.data());
  }

  template <class Value>
  void item(Value& value) {
    if constexpr (std::is_same_v<Value, double>) {
      value = std::bit_cast<double>(word(std::bit_cast<std::uint64_t>(value)));
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(word(static_cast<std::uint64_t>(value)));
    } else if constexpr (requires { value.resize(0); }) {
      // A list grows only as its items are read, so a false length costs nothing.
      for (std::uint64_t i = 0, count = word(value.size()); i < count; ++i) {
        if (i == value.size()) value.resize(i + 1);
        item(value[i]);
      }
    } else if constexpr (std::ranges::range<Value>) {
      for (auto& element : value) item(element);
    } else {
      transfer(*this, value);
    }
  }

  std::string written;
  std::string_view unread;
};

SavedBody saved_body(const WorldBody& body) {
  const std::span parts = body.shape.parts();
  return {{parts.begin(), parts.end()},
          {{},
           {},
           body.fixed,
           1,
           {},
           body.friction,
           body.restitution,
           body.force,
           body.torque,
           body.surface_speed,
           body.category,
           body.mask,
           body.one_way,
           body.sensor},
          body.mass,
          body.joints,
          body.overlaps,
          body.path,
          {body.valid_until, body.lookahead, body.step, body.energy_gain},
          body.version,
          body.stalls,
          body.rattles,
          no_cache,
          {}};
}

WorldBody restored_body(SavedBody& saved, const Scene& settings) {
  saved.description.shape = Shape(std::move(saved.parts));
  saved.description.mass = saved.mass;
  WorldBody body(saved.description, settings, 0);
  body.joints = std::move(saved.joints);
  body.overlaps = std::move(saved.overlaps);
  body.path = saved.path;
  std::tie(body.valid_until, body.lookahead, body.step, body.energy_gain) = std::tuple_cat(saved.numbers);
  std::tie(body.version, body.stalls, body.rattles) = std::tuple(saved.version, saved.stalls, saved.rattles);
  return body;
}

/// The checksum finds accidents. This makes sure that no index leads outside its array in any case.
void check_indices(const SavedWorld& saved) {
  const auto all_below = [](const std::vector<std::uint32_t>& indices, std::size_t count) {
    require_intact(std::ranges::all_of(indices, [&](std::uint32_t i) { return i < count; }));
  };
  const std::size_t count = saved.bodies.size();
  require_intact(saved.body_handles.changes.size() == count &&
                 saved.joint_handles.changes.size() == saved.joints.size());
  all_below(saved.body_handles.vacant, count);
  all_below(saved.joint_handles.vacant, saved.joints.size());
  for (const SavedBody& body : saved.bodies) {
    all_below(body.joints, saved.joints.size());
    all_below(body.overlaps, count);
    require_intact(body.cache == no_cache || body.cache < saved.caches.size());
  }
  for (const WorldJoint& joint : saved.joints) all_below({joint.a, joint.b}, count);
  for (const QueuedEvent& event : saved.schedule.queue) all_below({event.a, event.b}, count);
  for (const IslandCache& cache : saved.caches) {
    all_below(cache.members, count);
    for (const IslandCache::Contact& contact : cache.contacts)
      all_below({contact.key.a, contact.key.b}, count);
  }
}

}  // namespace

std::string save_snapshot(const EventLoop& world) {
  const WorldState& state = world.state;
  SavedWorld saved{state.settings,     state.now,           {}, state.joints,
                   state.body_handles, state.joint_handles, {}, world.schedule};
  std::map<const IslandCache*, std::uint64_t> numbers;
  for (std::uint32_t id = 0; id < state.bodies.size(); ++id) {
    SavedBody& body = saved.bodies.emplace_back(saved_body(state.bodies[id]));
    body.box = world.broad.box_of(id).value_or(Box());
    const IslandCache* cache = state.bodies[id].island_cache.get();
    if (cache == nullptr) continue;
    const auto [place, is_new] = numbers.emplace(cache, saved.caches.size());
    if (is_new) saved.caches.push_back(*cache);
    body.cache = place->second;
  }
  Archive<true> archive{std::string(signature), {}};
  archive.word(format_version);
  archive(saved);
  archive.word(checksum_of(archive.written));
  return std::move(archive.written);
}

void load_snapshot(std::string_view bytes, EventLoop& world) {
  if (!bytes.starts_with(signature)) throw Error("that is not a snapshot of a world");
  Archive<false> archive{{}, bytes.substr(signature.size())};
  const std::uint64_t version = archive.word(0);
  const std::size_t size = bytes.size() - word_size;
  require_intact(Archive<false>{{}, bytes.substr(size)}.word(0) == checksum_of(bytes.substr(0, size)));
  if (version != format_version)
    throw Error("the snapshot is of format " + std::to_string(version) + ", which needs a later release");
  SavedWorld saved;
  archive(saved);
  require_intact(archive.unread.size() == word_size);
  check_indices(saved);

  std::vector<std::shared_ptr<const IslandCache>> caches;
  caches.reserve(saved.caches.size());
  for (IslandCache& cache : saved.caches) caches.push_back(std::make_shared<IslandCache>(std::move(cache)));
  WorldState& state = world.state;
  state = {saved.settings, {}, std::move(saved.joints), saved.body_handles, saved.joint_handles, saved.now};
  for (std::uint32_t id = 0; id < saved.bodies.size(); ++id) {
    WorldBody& body = state.bodies.emplace_back(restored_body(saved.bodies[id], state.settings));
    if (saved.bodies[id].cache != no_cache) body.island_cache = caches[saved.bodies[id].cache];
    world.broad.set(id, body.unbounded ? std::nullopt : std::optional(saved.bodies[id].box));
    if (!state.body_handles.is_used(id)) world.broad.remove(id);
  }
  for (WorldJoint& joint : state.joints) joint.set_rules(state.bodies);
  world.schedule = std::move(saved.schedule);
}

}  // namespace osculate::world::detail
