// The event loop. Every body has a path, which is valid until some time. For every pair of bodies whose paths
// come near, one of two things holds. Either the pair is proved to stay within its allowed depth until one of
// the paths ends, or the queue has an event for it before that proof runs out.

#include "core/budget.hpp"
#include "core/environment.hpp"
#include "dynamics/world/event_log.hpp"
#include "dynamics/world/impact.hpp"
#include "dynamics/world/island_builder.hpp"
#include "dynamics/world/step.hpp"

#include <queue>

namespace osculate::world {

using namespace detail;

class World::Engine {
 public:
  explicit Engine(const Scene& scene)
      : state(scene),
        broad_(state.bodies.size()),
        island_builder_(state, broad_),
        marked_(state.bodies.size()) {
    for (std::uint32_t i = 0; i < state.bodies.size(); ++i) {
      WorldBody& body = state.bodies[i];
      body.valid_until = body.fixed && body.is_still() ? never : 0;
      broad_.set(i, body.box(0, 0, body.max_depth));
      if (body.valid_until == 0)
        push({.kind = body.fixed ? Kind::renewal : Kind::step_end, .a = i, .b = i, .prediction = {0}});
    }
    for (std::uint32_t i = 0; i < state.bodies.size(); ++i) {
      if (state.bodies[i].fixed) continue;
      for (const std::uint32_t other :
           broad_.overlapping(state.bodies[i].box(0, 0, state.bodies[i].max_depth))) {
        if ((other > i || state.bodies[other].fixed) && state.collide(i, other))
          prepare_start(state, std::min(i, other), std::max(i, other));
      }
    }
  }

  void advance_to(double time, const std::function<void(const ContactEvent&)>& on_event) {
    if (failure_) throw Error(*failure_);
    if (!(time >= state.now && time <= limits::magnitude))
      throw Error("a world goes only forwards, to a finite time");
    for (;;) {
      while (!log_.empty()) {
        const ContactEvent event = log_.front();
        log_.pop_front();
        if (on_event) on_event(event);
      }
      if (queue_.empty() || queue_.top().prediction.time >= time) break;
      // The world stops only between events, so that it can go on afterwards.
      check_budget();
      const Budget caller = osculate::detail::current_budget;
      const BudgetScope within_event(
          {std::max(caller.work, limits::work), std::max(caller.memory, limits::memory)});
      const Event event = queue_.top();
      queue_.pop();
      if (event.version_a == state.bodies[event.a].version &&
          event.version_b == state.bodies[event.b].version)
        process(event);
    }
    state.now = time;
  }

  [[nodiscard]] const WorldBody& body(std::size_t id) const {
    if (id >= state.bodies.size()) throw Error("there is no body " + std::to_string(id));
    return state.bodies[id];
  }

  WorldState state;

 private:
  /// A `renewal` extends a path of free flight when its predictions run out.
  enum class Kind : std::uint8_t { contact, step_end, renewal };

  struct Event {
    friend bool operator>(const Event& x, const Event& y) {
      return std::pair(x.prediction.time, x.number) > std::pair(y.prediction.time, y.number);
    }

    Kind kind;
    std::uint32_t a;
    std::uint32_t b;
    Prediction prediction;
    std::uint64_t version_a = 0;
    std::uint64_t version_b = 0;
    std::uint64_t number = 0;  ///< Orders the events of one instant.
  };

  /// The numbers of events in a row at one instant after which a body takes a step, and after which the world
  /// fails.
  static constexpr int stalls_to_step = 8;
  static constexpr int most_stalls = 10'000;

  /// A long run needs much work, so the budget limits the work for each frame of simulated time. Large scenes
  /// get more in proportion.
  void check_budget() {
    constexpr std::size_t work_per_query = 20;
    constexpr std::size_t bodies_per_budget = 100;
    osculate::detail::stop_if_asked();
    const std::size_t work = state.work + work_per_query * state.statistics.queries;
    const double frame = std::min(state.max_step, 1.0 / 60);
    const bool is_over = (work - work_before_frame_) / (1 + state.bodies.size() / bodies_per_budget) >
                         osculate::detail::current_budget.work;
    if (!is_over && state.now < frame_start_ + frame) return;
    const double covered = state.now - std::exchange(frame_start_, state.now);
    work_before_frame_ = work;
    if (!is_over) return;
    const Event& next = queue_.top();
    throw Error(
        "at t = " + format_number(state.now) + ", the last " + format_number(covered) +
        " of simulated time needed more work than the budget allows, since impacts or steps follow each "
        "other so fast; the next is that of " +
        (next.a == next.b ? "body " + std::to_string(next.a) : name_pair(next.a, next.b)));
  }

  void push(Event event) {
    event.version_a = state.bodies[event.a].version;
    event.version_b = state.bodies[event.b].version;
    event.number = events_++;
    queue_.push(event);
  }

  void process(const Event& event) {
    const osculate::detail::DefaultEnvironment environment;
    state.now = event.prediction.time;
    try {
      if (event.kind != Kind::renewal) return replan_around(event);
      look_ahead(event.a);
      predict({&event.a, 1}, {});
    } catch (const Error& error) {
      failure_ = "at t = " + format_number(state.now) + ", " + error.what();
      throw Error(*failure_);
    }
  }

  /// Resolves the impacts around an event, and gives new paths to all the bodies of its islands.
  void replan_around(const Event& event) {
    std::vector<std::uint32_t> changed;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> proved;
    for (Island& island : island_builder_.islands_around(std::array{event.a, event.b})) {
      state.work += 20 * (island.free_count + island.points.size());
      const int stalls = count_stalls(island);
      if (stalls > most_stalls) island.fail();
      log_impacts(island, resolve_impacts(island), {event.a, event.b}, event.prediction, log_);
      const std::span members = std::span(island.ids).first(island.free_count);
      changed.insert(changed.end(), members.begin(), members.end());
      const bool must_step = event.prediction.lasting && (std::ranges::binary_search(members, event.a) ||
                                                          std::ranges::binary_search(members, event.b));
      if (!must_step && stalls < stalls_to_step && !is_lasting(island)) {
        set_flying(island);
        continue;
      }
      set_stepping(island, plan_step(island));
      for (const Island::Point& point : island.points) proved.emplace_back(point.key.a, point.key.b);
    }
    std::ranges::sort(proved);
    predict(changed, proved);
  }

  int count_stalls(const Island& island) {
    int most = 0;
    for (std::size_t i = 0; i < island.free_count; ++i) {
      WorldBody& member = state.bodies[island.ids[i]];
      const bool moved =
          state.now - member.path.start > std::max(1e-12 * state.max_step, 0x1p-48 * state.now);
      member.stalls = moved ? 0 : member.stalls + 1;
      most = std::max(most, member.stalls);
    }
    return most;
  }

  void set_flying(const Island& island) {
    for (std::size_t i = 0; i < island.free_count; ++i) {
      WorldBody& member = state.bodies[island.ids[i]];
      const Twist twist = island.twists[i];
      member.path = {state.now,
                     {island.frames[i].position, twist.velocity, state.gravity, island.frames[i].angle,
                      twist.spin, member.mass.centre}};
      member.step = state.max_step;
      member.island_cache.reset();
      ++member.version;
      look_ahead(island.ids[i]);
    }
  }

  void set_stepping(const Island& island, const Step& step) {
    log_rests(island, *step.island_cache, log_);
    for (std::size_t i = 0; i < island.free_count; ++i) {
      WorldBody& member = state.bodies[island.ids[i]];
      member.path = step.paths[i];
      member.step = step.next;
      member.island_cache = step.island_cache;
      member.valid_until = step.end;
      ++member.version;
      broad_.set(island.ids[i], member.box(state.now, step.end, member.max_depth));
    }
    if (step.end < never) push({Kind::step_end, island.ids[0], island.ids[0], {step.end}});
  }

  /// Extends a path of free flight by about the body's `lookahead`.
  void look_ahead(std::uint32_t id) {
    WorldBody& mover = state.bodies[id];
    const Twist twist = mover.path.twist(state.now);
    const double speed =
        length(twist.velocity) + std::sqrt(length(mover.path.motion.acceleration) * mover.lookahead);
    const double time =
        std::min({mover.lookahead / speed, most_radians / std::abs(twist.spin), 1024 * state.max_step});
    mover.valid_until = mover.is_still() ? never : std::max(state.now + time, state.now * (1 + 0x1p-40));
    broad_.set(id, mover.box(state.now, mover.valid_until, mover.max_depth));
    if (mover.valid_until < never) push({Kind::renewal, id, id, {mover.valid_until}});
  }

  /// Queues the next contact of every pair that includes a changed body, unless a step has proved the pair
  /// already.
  void predict(std::span<const std::uint32_t> changed,
               const std::vector<std::pair<std::uint32_t, std::uint32_t>>& proved) {
    for (const std::uint32_t id : changed) {
      WorldBody& mover = state.bodies[id];
      marked_[id] = true;
      std::size_t near = 0;
      for (const std::uint32_t other :
           broad_.overlapping(mover.box(state.now, mover.valid_until, mover.max_depth))) {
        near += state.bodies[other].unbounded ? 0 : 1;
        const std::pair pair(std::min(id, other), std::max(id, other));
        if (marked_[other] || !state.collide(id, other) || std::ranges::binary_search(proved, pair)) continue;
        if (const Prediction prediction = predict_contact(state, pair.first, pair.second);
            prediction.time < never)
          push({Kind::contact, pair.first, pair.second, prediction});
      }
      // Look far ahead in open space, and less far among other bodies.
      if (!mover.island_cache)
        mover.lookahead = std::clamp(mover.lookahead * (near <= 3  ? 2
                                                        : near > 8 ? 0.5
                                                                   : 1),
                                     std::max(mover.bounding_radius / 2, 1e3 * mover.max_depth),
                                     std::max(mover.bounding_radius, 1e7 * mover.max_depth));
    }
    for (const std::uint32_t id : changed) marked_[id] = false;
  }

  BroadPhase broad_;
  IslandBuilder island_builder_;
  std::vector<bool> marked_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> queue_;
  std::uint64_t events_ = 0;
  double frame_start_ = 0;
  std::size_t work_before_frame_ = 0;
  EventLog log_;
  std::optional<std::string> failure_;
};

World::World(const Scene& scene) {
  const osculate::detail::DefaultEnvironment environment;
  engine_ = std::make_unique<Engine>(scene);
}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::advance_to(double time, const std::function<void(const ContactEvent&)>& on_event) {
  engine_->advance_to(time, on_event);
}

double World::time() const { return engine_->state.now; }

BodyState World::state(std::size_t body) const {
  const osculate::detail::DefaultEnvironment environment;
  const WorldBody& simulated = engine_->body(body);
  const Frame frame(simulated.path.pose(time()));
  const Twist twist = simulated.path.twist(time());
  const Vec2 arm = -rotated(simulated.mass.centre, frame.rotation);
  return {frame.position + arm, frame.angle, twist.at(arm), twist.spin};
}

bool World::is_asleep(std::size_t body) const {
  const WorldBody& simulated = engine_->body(body);
  return simulated.island_cache && simulated.island_cache->asleep;
}

double World::energy() const {
  const osculate::detail::DefaultEnvironment environment;
  double sum = 0;
  for (const WorldBody& simulated : engine_->state.bodies) {
    if (simulated.fixed) continue;
    const Twist twist = simulated.path.twist(time());
    sum += simulated.mass.mass * (dot(twist.velocity, twist.velocity) / 2 -
                                  dot(engine_->state.gravity, simulated.path.pose(time()).position)) +
           simulated.mass.inertia * twist.spin * twist.spin / 2;
  }
  return sum;
}

std::vector<RestingContact> World::resting_contacts() const {
  std::vector<RestingContact> contacts;
  for (std::size_t i = 0; i < engine_->state.bodies.size(); ++i) {
    if (!is_asleep(i) || engine_->body(i).island_cache->members[0] != i) continue;
    for (const IslandCache::CachedContact& cached : engine_->body(i).island_cache->contacts)
      contacts.push_back(cached.contact);
  }
  return contacts;
}

const Statistics& World::statistics() const { return engine_->state.statistics; }

}  // namespace osculate::world
