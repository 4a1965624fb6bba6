// The event loop. Every body has a path, which holds until some time. Every pair whose paths come near is
// either proved to stay within its bound until one of them ends, or has an event in the queue before it would
// not.

#include "core/budget.hpp"
#include "core/environment.hpp"
#include "dynamics/world/gather.hpp"
#include "dynamics/world/impact.hpp"
#include "dynamics/world/log.hpp"
#include "dynamics/world/step.hpp"

#include <queue>

namespace osculate::world {

using namespace detail;

class World::Engine {
 public:
  explicit Engine(const Scene& scene)
      : cast(scene), broad_(cast.actors.size()), gatherer_(cast, broad_), marked_(cast.actors.size()) {
    for (std::uint32_t i = 0; i < cast.actors.size(); ++i) {
      Actor& actor = cast.actors[i];
      actor.until = actor.fixed && actor.is_still() ? never : 0;
      broad_.set(i, actor.box(0, 0, actor.bound));
      if (actor.until == 0)
        push({.kind = actor.fixed ? Kind::renewal : Kind::step_end, .a = i, .b = i, .meeting = {0}});
    }
    for (std::uint32_t i = 0; i < cast.actors.size(); ++i) {
      if (cast.actors[i].fixed) continue;
      for (const std::uint32_t other : broad_.meeting(cast.actors[i].box(0, 0, cast.actors[i].bound))) {
        if ((other > i || cast.actors[other].fixed) && cast.collide(i, other))
          prepare_start(cast, std::min(i, other), std::max(i, other));
      }
    }
  }

  void advance_to(double time, const std::function<void(const ContactEvent&)>& on_event) {
    if (failure_) throw Error(*failure_);
    if (!(time >= cast.now && time <= limits::magnitude))
      throw Error("a world goes only forwards, to a finite time");
    for (;;) {
      while (!log_.empty()) {
        const ContactEvent event = log_.front();
        log_.pop_front();
        if (on_event) on_event(event);
      }
      if (queue_.empty() || queue_.top().meeting.time >= time) break;
      // The world stops only between events, so that it can go on afterwards.
      check_budget();
      const Budget caller = osculate::detail::current_budget;
      const BudgetScope within_event(
          {std::max(caller.work, limits::work), std::max(caller.memory, limits::memory)});
      const Event event = queue_.top();
      queue_.pop();
      if (event.version_a == cast.actors[event.a].version && event.version_b == cast.actors[event.b].version)
        take(event);
    }
    cast.now = time;
  }

  [[nodiscard]] const Actor& actor(std::size_t body) const {
    if (body >= cast.actors.size()) throw Error("there is no body " + std::to_string(body));
    return cast.actors[body];
  }

  Cast cast;

 private:
  enum class Kind : std::uint8_t { meeting, step_end, renewal };

  struct Event {
    friend bool operator>(const Event& x, const Event& y) {
      return std::pair(x.meeting.time, x.number) > std::pair(y.meeting.time, y.number);
    }

    Kind kind;
    std::uint32_t a;
    std::uint32_t b;
    Meeting meeting;
    std::uint64_t version_a = 0;
    std::uint64_t version_b = 0;
    std::uint64_t number = 0;
  };

  /// Events in a row at one instant, after which a body takes a step, and after which it is given up on.
  static constexpr int stalls_to_step = 8;
  static constexpr int most_stalls = 10'000;

  /// A long run needs much work, so what is limited is the work for each frame of simulated time. Large
  /// scenes get more in proportion.
  void check_budget() {
    constexpr std::size_t work_per_query = 20;
    constexpr std::size_t bodies_per_budget = 100;
    osculate::detail::stop_if_asked();
    const std::size_t work = cast.work + work_per_query * cast.statistics.queries;
    const double frame = std::min(cast.max_step, 1.0 / 60);
    const bool is_over = (work - work_before_frame_) / (1 + cast.actors.size() / bodies_per_budget) >
                         osculate::detail::current_budget.work;
    if (!is_over && cast.now < frame_start_ + frame) return;
    const double covered = cast.now - std::exchange(frame_start_, cast.now);
    work_before_frame_ = work;
    if (!is_over) return;
    const Event& next = queue_.top();
    throw Error(
        "at t = " + rounded(cast.now) + ", the last " + rounded(covered) +
        " of simulated time needed more work than the budget allows, since impacts or steps follow each "
        "other so fast; the next is that of " +
        (next.a == next.b ? "body " + std::to_string(next.a) : name_pair(next.a, next.b)));
  }

  void push(Event event) {
    event.version_a = cast.actors[event.a].version;
    event.version_b = cast.actors[event.b].version;
    event.number = events_++;
    queue_.push(event);
  }

  void take(const Event& event) {
    const osculate::detail::DefaultEnvironment environment;
    cast.now = event.meeting.time;
    try {
      if (event.kind != Kind::renewal) return settle(event);
      look_ahead(event.a);
      predict({&event.a, 1}, {});
    } catch (const Error& error) {
      failure_ = "at t = " + rounded(cast.now) + ", " + error.what();
      throw Error(*failure_);
    }
  }

  /// Gives new paths to all the bodies around an event.
  void settle(const Event& event) {
    std::vector<std::uint32_t> changed;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> proved;
    for (Group& group : gatherer_.groups_around(std::array{event.a, event.b})) {
      cast.work += 20 * (group.members + group.points.size());
      const int stalls = count_stalls(group);
      if (stalls > most_stalls) group.fail();
      log_impacts(group, resolve_impacts(group), {event.a, event.b}, event.meeting, log_);
      const std::span members = std::span(group.bodies).first(group.members);
      changed.insert(changed.end(), members.begin(), members.end());
      const bool told = event.meeting.lasting && (std::ranges::binary_search(members, event.a) ||
                                                  std::ranges::binary_search(members, event.b));
      if (!told && stalls < stalls_to_step && !is_lasting(group)) {
        set_flying(group);
        continue;
      }
      set_stepping(group, plan_step(group));
      for (const Group::Point& point : group.points) proved.emplace_back(point.key.a, point.key.b);
    }
    std::ranges::sort(proved);
    predict(changed, proved);
  }

  int count_stalls(const Group& group) {
    int most = 0;
    for (std::size_t i = 0; i < group.members; ++i) {
      Actor& member = cast.actors[group.bodies[i]];
      const bool moved = cast.now - member.path.start > std::max(1e-12 * cast.max_step, 0x1p-48 * cast.now);
      member.stalls = moved ? 0 : member.stalls + 1;
      most = std::max(most, member.stalls);
    }
    return most;
  }

  void set_flying(const Group& group) {
    for (std::size_t i = 0; i < group.members; ++i) {
      Actor& member = cast.actors[group.bodies[i]];
      const Twist twist = group.twists[i];
      member.path = {cast.now,
                     {group.frames[i].position, twist.velocity, cast.gravity, group.frames[i].angle,
                      twist.spin, member.mass.centre}};
      member.step = cast.max_step;
      member.island.reset();
      ++member.version;
      look_ahead(group.bodies[i]);
    }
  }

  void set_stepping(const Group& group, const Step& step) {
    log_rests(group, *step.island, log_);
    for (std::size_t i = 0; i < group.members; ++i) {
      Actor& member = cast.actors[group.bodies[i]];
      member.path = step.paths[i];
      member.step = step.next;
      member.island = step.island;
      member.until = step.end;
      ++member.version;
      broad_.set(group.bodies[i], member.box(cast.now, step.end, member.bound));
    }
    if (step.end < never) push({Kind::step_end, group.bodies[0], group.bodies[0], {step.end}});
  }

  /// Extends a path that is no step by about one stride.
  void look_ahead(std::uint32_t body) {
    Actor& mover = cast.actors[body];
    const Twist twist = mover.path.twist(cast.now);
    const double pace =
        length(twist.velocity) + std::sqrt(length(mover.path.motion.acceleration) * mover.stride);
    const double time =
        std::min({mover.stride / pace, most_radians / std::abs(twist.spin), 1024 * cast.max_step});
    mover.until = mover.is_still() ? never : std::max(cast.now + time, cast.now * (1 + 0x1p-40));
    broad_.set(body, mover.box(cast.now, mover.until, mover.bound));
    if (mover.until < never) push({Kind::renewal, body, body, {mover.until}});
  }

  /// For every pair that has one of these bodies and is not proved already.
  void predict(std::span<const std::uint32_t> changed,
               const std::vector<std::pair<std::uint32_t, std::uint32_t>>& proved) {
    for (const std::uint32_t body : changed) {
      Actor& mover = cast.actors[body];
      marked_[body] = true;
      std::size_t near = 0;
      for (const std::uint32_t other : broad_.meeting(mover.box(cast.now, mover.until, mover.bound))) {
        near += cast.actors[other].endless ? 0 : 1;
        const std::pair pair(std::min(body, other), std::max(body, other));
        if (marked_[other] || !cast.collide(body, other) || std::ranges::binary_search(proved, pair))
          continue;
        if (const Meeting meeting = next_meeting(cast, pair.first, pair.second); meeting.time < never)
          push({Kind::meeting, pair.first, pair.second, meeting});
      }
      // Long strides in the open, and short ones among others.
      if (!mover.island)
        mover.stride = std::clamp(mover.stride * (near <= 3  ? 2
                                                  : near > 8 ? 0.5
                                                             : 1),
                                  std::max(mover.reach / 2, 1e3 * mover.bound),
                                  std::max(mover.reach, 1e7 * mover.bound));
    }
    for (const std::uint32_t body : changed) marked_[body] = false;
  }

  BroadPhase broad_;
  Gatherer gatherer_;
  std::vector<bool> marked_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> queue_;
  std::uint64_t events_ = 0;
  double frame_start_ = 0;
  std::size_t work_before_frame_ = 0;
  Log log_;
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

double World::time() const { return engine_->cast.now; }

BodyState World::state(std::size_t body) const {
  const osculate::detail::DefaultEnvironment environment;
  const Actor& actor = engine_->actor(body);
  const Frame frame(actor.path.pose(time()));
  const Twist twist = actor.path.twist(time());
  const Vec2 arm = -rotated(actor.mass.centre, frame.turn);
  return {frame.position + arm, frame.angle, twist.at(arm), twist.spin};
}

bool World::is_asleep(std::size_t body) const {
  const Actor& actor = engine_->actor(body);
  return actor.island && actor.island->asleep;
}

double World::energy() const {
  const osculate::detail::DefaultEnvironment environment;
  double sum = 0;
  for (const Actor& actor : engine_->cast.actors) {
    if (actor.fixed) continue;
    const Twist twist = actor.path.twist(time());
    sum += actor.mass.mass * (dot(twist.velocity, twist.velocity) / 2 -
                              dot(engine_->cast.gravity, actor.path.pose(time()).position)) +
           actor.mass.inertia * twist.spin * twist.spin / 2;
  }
  return sum;
}

std::vector<RestingContact> World::resting_contacts() const {
  std::vector<RestingContact> contacts;
  for (std::size_t i = 0; i < engine_->cast.actors.size(); ++i) {
    if (!is_asleep(i) || engine_->actor(i).island->members[0] != i) continue;
    for (const Island::Load& load : engine_->actor(i).island->loads) contacts.push_back(load.contact);
  }
  return contacts;
}

const Statistics& World::statistics() const { return engine_->cast.statistics; }

}  // namespace osculate::world
