#include "io/replay/recording.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

namespace osculate::io {
namespace {

/// Places are rounded to the first of these shares of a body's size that gives at most `wanted_characters`,
/// or else to the last.
constexpr std::array place_precisions{0x1p-24, 0x1p-19, 0x1p-14, 0x1p-9};
constexpr std::size_t wanted_characters = 1'000'000;
/// Events past `least_packed_events` are left out when the text is this long. The rest of a page of 200
/// bodies then fits in 3 MB.
constexpr std::size_t most_characters = 2'700'000;
constexpr std::size_t least_packed_events = 5000;

/// The units of an event, which replay.html has too. An impulse is counted by its logarithm.
constexpr std::int64_t ticks_per_frame = std::int64_t{1} << 29;
constexpr double normal_steps_per_radian = 128;
constexpr double impulse_steps_per_doubling = 16384;

/// JavaScript's numbers hold the differences of counts up to this size exactly.
constexpr double largest_count = 0x1p48;

/// Whole numbers as text that JSON and HTML need not escape. A number's sign goes into its lowest bit. Each
/// digit of base 64 then has five of the bits, lowest first, and 32 is added if more digits follow. A "*"
/// before a number stands for that many zeros.
class PackedNumbers {
 public:
  void add(std::int64_t number) {
    if (number == 0) {
      ++zeros_;
      return;
    }
    write_zeros();
    write(number);
  }

  [[nodiscard]] std::size_t characters() const { return text_.size(); }

  [[nodiscard]] std::string text() && {
    write_zeros();
    return std::move(text_);
  }

 private:
  void write(std::int64_t number) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    auto bits = static_cast<std::uint64_t>(number < 0 ? -2 * number - 1 : 2 * number);
    for (; bits >= 32; bits /= 32) text_ += digits[32 + bits % 32];
    text_ += digits[bits];
  }

  void write_zeros() {
    if (zeros_ > 2) {
      text_ += '*';
      write(zeros_);
    } else {
      for (std::int64_t k = 0; k < zeros_; ++k) write(0);
    }
    zeros_ = 0;
  }

  std::string text_;
  std::int64_t zeros_ = 0;
};

std::int64_t count_of(double steps) { return std::llround(std::clamp(steps, -largest_count, largest_count)); }

/// The median reach of the bodies that have a size.
double usual_reach(const Recording& recording) {
  std::vector<double> reaches;
  for (const Recording::Body& body : recording.bodies) {
    if (body.reach > 0 && std::isfinite(body.reach)) reaches.push_back(body.reach);
  }
  if (reaches.empty()) return 1;
  const auto middle = reaches.begin() + (std::ssize(reaches) - 1) / 2;
  std::ranges::nth_element(reaches, middle);
  return *middle;
}

/// For each body, steps that move its outline by `precision` of its size. A body that is larger than usual
/// gets the usual step, because small bodies lie on it.
std::vector<Recording::Place> steps_of(const Recording& recording, double precision) {
  const double usual = usual_reach(recording);
  std::vector<Recording::Place> all;
  all.reserve(recording.bodies.size());
  for (const Recording::Body& body : recording.bodies) {
    const double reach = body.reach > 0 ? std::min(body.reach, 1e4 * usual) : usual;
    const double step = precision * std::min(reach, usual);
    all.push_back({step, step, step / reach});
  }

  const auto make_room_for = [&](std::size_t body, const Recording::Place& place) {
    const Recording::Place& start = recording.bodies[body].places.front();
    for (std::size_t k = 0; k < 3; ++k)
      all[body][k] = std::max(all[body][k], std::abs(place[k] - start[k]) / largest_count);
  };
  for (std::size_t body = 0; body < all.size(); ++body) {
    for (const Recording::Place& place : recording.bodies[body].places) make_room_for(body, place);
  }
  for (const Recording::Event& event : recording.events) {
    make_room_for(event.contact.a, event.places[0]);
    make_room_for(event.contact.b, event.places[1]);
  }
  return all;
}

class RecordingPacker {
 public:
  RecordingPacker(const Recording& recording, double precision)
      : recording_(recording), packed_{.steps = steps_of(recording, precision)} {}

  [[nodiscard]] PackedRecording pack() && {
    for (std::size_t body = 0; body < recording_.bodies.size(); ++body) {
      for (std::size_t coordinate = 0; coordinate < 3; ++coordinate) add_places(body, coordinate);
    }
    for (std::size_t k = 0; k < recording_.events.size(); ++k) {
      if (k >= least_packed_events && places_.characters() + events_.characters() > most_characters) break;
      add_event(recording_.events[k]);
    }
    packed_.places = std::move(places_).text();
    packed_.events = std::move(events_).text();
    return std::move(packed_);
  }

 private:
  [[nodiscard]] std::int64_t count(std::size_t body, std::size_t coordinate, double value) const {
    const double start = recording_.bodies[body].places.front()[coordinate];
    return count_of((value - start) / packed_.steps[body][coordinate]);
  }

  void add_places(std::size_t body, std::size_t coordinate) {
    std::int64_t last = 0;
    std::int64_t last_change = 0;
    for (const Recording::Place& place : recording_.bodies[body].places) {
      const std::int64_t change = count(body, coordinate, place[coordinate]) - last;
      places_.add(change - last_change);
      last += change;
      last_change = change;
    }
  }

  [[nodiscard]] std::int64_t tick_of(const Recording::Event& event) const {
    const std::int64_t first = static_cast<std::int64_t>(event.frame) * ticks_per_frame;
    if (event.frame + 1 == recording_.frames.size()) return first;
    const double from = recording_.frames[event.frame].time;
    const double share = (event.contact.time - from) / (recording_.frames[event.frame + 1].time - from);
    return first + std::clamp<std::int64_t>(count_of(share * ticks_per_frame), 0, ticks_per_frame - 1);
  }

  std::int64_t kind_of(const world::ContactEvent& contact) {
    const EventKind kind{contact.transition, contact.features, contact.order, contact.sensor};
    const std::int64_t index = std::ranges::find(packed_.kinds, kind) - packed_.kinds.begin();
    if (index == std::ssize(packed_.kinds)) packed_.kinds.push_back(kind);
    return index;
  }

  void add_event(const Recording::Event& event) {
    const world::ContactEvent& contact = event.contact;
    const std::array pair{contact.a, contact.b};
    const std::int64_t tick = tick_of(event);
    events_.add(tick - std::exchange(last_tick_, tick));
    for (const std::size_t body : pair) events_.add(static_cast<std::int64_t>(body));
    events_.add(kind_of(contact));
    for (std::size_t side = 0; side < 2; ++side) {
      const std::size_t body = pair[side];
      const Recording::Place& before = recording_.bodies[body].places[event.frame];
      for (std::size_t k = 0; k < 3; ++k)
        events_.add(count(body, k, event.places[side][k]) - count(body, k, before[k]));
    }
    if (contact.sensor) return;

    const std::array point{contact.point.x, contact.point.y};
    for (std::size_t k = 0; k < 2; ++k)
      events_.add(count(contact.b, k, point[k]) - count(contact.b, k, event.places[1][k]));
    events_.add(count_of(std::atan2(contact.normal.y, contact.normal.x) * normal_steps_per_radian));
    // An impulse of 0 is written as a power of 2 that underflows.
    const double doublings = std::log2(std::hypot(contact.impulse.x, contact.impulse.y));
    events_.add(count_of(std::max(doublings, -1100.0) * impulse_steps_per_doubling));
  }

  const Recording& recording_;
  PackedRecording packed_;
  PackedNumbers places_;
  PackedNumbers events_;
  std::int64_t last_tick_ = 0;
};

}  // namespace

PackedRecording pack(const Recording& recording) {
  PackedRecording packed;
  for (const double precision : place_precisions) {
    packed = RecordingPacker(recording, precision).pack();
    if (packed.places.size() + packed.events.size() <= wanted_characters) break;
  }
  return packed;
}

}  // namespace osculate::io
