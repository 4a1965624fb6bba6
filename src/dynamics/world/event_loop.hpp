#pragma once

// The event loop. Every body has a path, which is valid until some time. For every pair of bodies whose paths
// come near, one of two things holds. Either the pair is proved to stay within its allowed depth until one of
// the paths ends, or the queue has an event for it before that proof runs out.

#include "dynamics/world/island_builder.hpp"
#include "dynamics/world/plan.hpp"

#include <deque>

namespace osculate::world::detail {

struct QueuedEvent {
  enum class Kind : std::uint8_t {
    contact,
    step_end,
    renewal,  ///< It extends a path of free flight when its predictions run out.
    meeting,  ///< A body enters a sensor.
    parting,  ///< Two bodies that pass through each other are apart again.
  };

  friend bool operator>(const QueuedEvent& x, const QueuedEvent& y) {
    return std::pair(x.prediction.time, x.number) > std::pair(y.prediction.time, y.number);
  }

  Kind kind = Kind::contact;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Prediction prediction;
  std::uint64_t version_a = 0;
  std::uint64_t version_b = 0;
  std::uint64_t number = 0;  ///< Orders the events of one instant.
};

/// All that a snapshot holds of the loop, beside the bodies and joints.
struct Schedule {
  std::vector<QueuedEvent> queue;  ///< A heap, with the earliest event first.
  std::uint64_t events_queued = 0;
  std::deque<ContactEvent> log;  ///< The events that the caller has not been given yet.
  std::string failure;           ///< Why the world cannot go on, if it cannot.
  Tally tally;
};

class EventLoop {
 public:
  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop(EventLoop&&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  EventLoop& operator=(EventLoop&&) = delete;
  ~EventLoop();

  void advance_to(double time, const std::function<void(const ContactEvent&)>& on_event);

  /// Ends a body's path now, so that it gets a new one before any time passes. It must be called for a body
  /// that is new or was changed. If the world had failed, it tries again.
  void replan(std::uint32_t id);
  /// The same for the bodies that may rest on this one or are joined to it.
  void wake_around(std::uint32_t id);
  /// Marks two bodies as overlapping or not, and logs the change if one is a sensor. Returns false if they
  /// were so already.
  bool change_overlap(std::uint32_t a, std::uint32_t b, bool overlaps);

  WorldState state;
  BroadPhase broad;
  Schedule schedule;
  unsigned threads = 1;

 private:
  using Kind = QueuedEvent::Kind;
  struct Solvers;

  void check_budget();
  void push(QueuedEvent event);
  QueuedEvent pop();
  [[nodiscard]] bool is_current(const QueuedEvent& event) const;
  void process(const QueuedEvent& event);
  /// Resolves the impacts around this event and around the next ones of the same instant, and gives new paths
  /// to all the bodies of their islands.
  void replan_islands(QueuedEvent event);
  void count_stalls(const Island& island);
  [[nodiscard]] std::vector<Plan> plan_all(std::span<Island> islands);
  void follow(const Island& island, const Plan& plan);
  /// Extends a path of free flight by about the body's `lookahead`.
  void look_ahead(std::uint32_t id);
  /// Queues the next event of every pair that includes a changed body, unless a step has proved the pair
  /// already.
  void predict(std::span<const std::uint32_t> changed);
  void predict_neighbours(std::uint32_t id);
  void predict_pair(std::uint32_t a, std::uint32_t b);

  IslandBuilder island_builder_{state, broad};
  std::unique_ptr<Solvers> solvers_;
  double frame_start_ = 0;
  std::size_t work_before_frame_ = 0;
  bool is_advancing_ = false;

  // These only keep their memory between events.
  std::vector<std::uint32_t> seeds_;
  std::vector<PredictedContact> predicted_;
  std::vector<std::uint32_t> changed_;
  std::vector<std::uint32_t> neighbours_;
  std::vector<bool> is_predicted_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> proved_;
};

}  // namespace osculate::world::detail
