#include "testing/generators/staging.hpp"

#include "numeric/rounding.hpp"

#include <array>
#include <cmath>

namespace osculate::detail {
namespace {

/// The story's time is h = rate t - shift.
struct Timing {
  Dyadic rate = 1;
  Dyadic shift;

  [[nodiscard]] Dyadic local(double t) const { return rate * t - shift; }
  [[nodiscard]] Dyadic world(const Dyadic& h) const { return quotient(h + shift, rate, 160); }
};

struct Staging {
  Interval span;  ///< Of the window, in the story's time.
  /// Where the window starts, if it is to have a length of 1. Otherwise time is the story's.
  std::optional<double> start;
  int quarter_turns = 0;
  std::array<double, 3> slant{1, 0, 1};  ///< A complex number that multiplies all vectors, and its length.
  std::array<Vec2, 3> common{};          ///< Position, velocity and acceleration, added to both bodies.
  bool mirrored = false;
  bool swapped = false;
  std::array<int, 2> first_vertex{};
  std::array<bool, 2> clockwise{};
  // Powers of two.
  int length_scale = 0;
  int time_scale = 0;
  int far = 0;
  int late = 0;

  [[nodiscard]] Timing timing() const {
    const Dyadic rate = start ? span.hi - span.lo : 1;
    const Dyadic delay = Dyadic(start.value_or(0)) + (late > 0 ? power_of_two(late) : Dyadic());
    return {rate.scaled(-time_scale), rate * delay - (start ? span.lo : 0)};
  }

  /// Gives up one of the things that can round. With all of them gone, the numbers are the story's.
  void simplify() {
    if (slant[2] != 1) {
      slant = {1, 0, 1};
    } else if (common != std::array<Vec2, 3>{}) {
      common = {};
    } else if (length_scale != 0 || time_scale != 0 || far != 0 || late != 0) {
      for (int* exponent : {&length_scale, &time_scale, &far, &late}) *exponent = *exponent * 3 / 4;
    } else if (start) {
      start.reset();
    } else {
      throw std::logic_error("a story's own numbers are not exact");
    }
  }
};

void draw_extreme(Staging& staging, Dice& dice) {
  switch (dice.below(6)) {
    case 0: staging.length_scale = -20 - dice.below(1000); break;
    case 1: staging.length_scale = 20 + dice.below(280); break;
    case 2: staging.far = 10 + dice.below(40); break;
    case 3: staging.late = 8 + dice.below(36); break;
    case 4: staging.time_scale = dice.within(300); break;
    default:
      staging.length_scale = dice.within(200);
      staging.time_scale = dice.within(100);
      staging.far = dice.below(20);
      staging.late = dice.below(12);
  }
}

Staging draw_staging(const Story& story, Family family, bool keep_size, Dice& dice) {
  Staging staging;
  if (family == Family::extreme_scale) draw_extreme(staging, dice);
  staging.span = {story.reach.lo * (8 - dice.below(8)) / 8, story.reach.hi * (8 - dice.below(8)) / 8};
  staging.start = dice.pick<std::optional<double>>({0, 0, 0, std::nullopt, -1, 3});
  staging.quarter_turns = dice.below(4);
  // Pythagorean triples, so that radii stay exact.
  const auto slant = dice.pick<std::array<double, 3>>(
      {{1, 0, 1}, {1, 0, 1}, {1, 0.75, 1.25}, {0.75, 0.3125, 0.8125}, {0.5, 0.9375, 1.0625}});
  if (!keep_size) staging.slant = slant;
  for (std::size_t i = 0, count = dice.pick({0, 0, 1, 2, 2, 3}); i < staging.common.size(); ++i) {
    const Vec2 v{dice.within(12) / 4.0, dice.within(12) / 4.0};
    if (i < count) staging.common[i] = v;
  }
  staging.mirrored = dice.one_in(2);
  staging.swapped = dice.one_in(2);
  staging.first_vertex = {dice.below(6), dice.below(6)};
  staging.clockwise = {dice.one_in(2), dice.one_in(2)};
  return staging;
}

/// Applies a staging in exact arithmetic, and notes whether every result is a double within the limits.
class Transform {
 public:
  explicit Transform(const Staging& staging)
      : staging_(staging), timing_(staging.timing()), turn_{staging.slant[0], staging.slant[1]} {
    for (int i = 0; i < staging.quarter_turns; ++i) turn_ = {-turn_.im, turn_.re};
  }

  [[nodiscard]] std::optional<Query> query(const Story& story) {
    std::array<std::vector<Part>, 2> parts{story.a.parts, story.b.parts};
    for (const int body : {0, 1}) {
      for (Part& part : parts[body]) place(part, body);
    }
    Query query{{{}, motion(story.a.motion)}, {{}, motion(story.b.motion)}};
    query.settings.window = {number(timing_.world(staging_.span.lo)),
                             number(timing_.world(staging_.span.hi))};
    query.settings.separation = number(length(story.separation));
    if (!exact_) return std::nullopt;
    query.a.shape = Shape(std::move(parts[0]));
    query.b.shape = Shape(std::move(parts[1]));
    if (staging_.swapped) std::swap(query.a, query.b);
    return query;
  }

  [[nodiscard]] Dyadic length(const Dyadic& x) const {
    return (x * staging_.slant[2]).scaled(staging_.length_scale);
  }

 private:
  double number(const Dyadic& x) {
    const Interval nearest = x.enclosure();
    exact_ = exact_ && nearest.lo == nearest.hi && std::abs(nearest.lo) < limits::magnitude / 1024;
    return nearest.lo;
  }

  [[nodiscard]] Complex turned(Vec2 v) const { return turn_ * Complex{v.x, staging_.mirrored ? -v.y : v.y}; }
  Vec2 vector(const Complex& z) {
    return {number(z.re.scaled(staging_.length_scale)), number(z.im.scaled(staging_.length_scale))};
  }

  void place(Part& part, int body) {
    std::vector<Vec2>& vertices = part.vertices;
    for (Vec2& v : vertices) v = vector(turned(v));
    part.radius = number(length(part.radius));
    if (part.half_plane ? staging_.mirrored : staging_.clockwise[body]) std::ranges::reverse(vertices);
    if (!part.half_plane)
      std::rotate(vertices.begin(), vertices.begin() + staging_.first_vertex[body] % std::ssize(vertices),
                  vertices.end());
  }

  Motion motion(const Motion& m) {
    const auto shared = [this](int i) { return Complex{staging_.common[i].x, staging_.common[i].y}; };
    const Dyadic far = staging_.far > 0 ? power_of_two(staging_.far) : Dyadic();
    const Complex position = turned(m.position) + shared(0) + Complex{far, -far};
    const Complex velocity = turned(m.velocity) + shared(1);
    const Complex acceleration = turned(m.acceleration) + shared(2);
    const Dyadic h = timing_.local(0);
    const Dyadic& rate = timing_.rate;
    const Dyadic way = staging_.mirrored ? -1 : 1;
    return {vector(position + h * (velocity + h.scaled(-1) * acceleration)),
            vector(rate * (velocity + h * acceleration)), vector(rate * rate * acceleration),
            number(way * (h * m.angular_velocity + m.angle)), number(way * rate * m.angular_velocity)};
  }

  const Staging& staging_;
  Timing timing_;
  Complex turn_;
  bool exact_ = true;
};

/// Moves one end of the window, or both, to a double beside `time` or at it.
void end_at(const Dyadic& time, Interval& window, Dice& dice) {
  const Interval around = time.enclosure();
  const bool is_double = around.lo == around.hi;
  const double end =
      dice.pick({around.hi, around.lo, is_double ? std::nextafter(around.lo, -infinity) : around.lo,
                 is_double ? std::nextafter(around.hi, infinity) : around.hi});
  const int which = dice.below(5);
  if (which % 2 == 0) window.hi = end;
  if (which % 2 == 1 || which == 4) window.lo = end;
}

ExpectedTouch touch_at(double t, State before, State after, int order) {
  if (after == State::touching) return {t, before, after, Transition::resting, 0, 0};
  if (after == State::apart)
    return {t, before, after, before == after ? Transition::glancing_outside : Transition::exiting, order, 1};
  return {t, before, after, before == after ? Transition::glancing_inside : Transition::entering, order, -1};
}

/// Reads the answers off the part of the story that is in the window.
void fill_answers(const Story& story, const Timing& timing, Case& result) {
  const Interval window = result.query.settings.window;
  const Dyadic lo = timing.local(window.lo);
  State initial = story.beats.empty() ? story.throughout : story.beats.front().before;
  std::vector<ExpectedTouch> events;
  bool starts_on_beat = false;
  for (const Beat& beat : story.beats) {
    starts_on_beat = starts_on_beat || beat.h == lo;
    if (beat.h < lo) {
      initial = beat.after;
    } else if (beat.h <= timing.local(window.hi)) {
      events.push_back(touch_at(timing.world(beat.h).nearest(), beat.before, beat.after, beat.order));
    }
  }
  if (initial == State::touching && !starts_on_beat)
    events.insert(events.begin(), touch_at(window.lo, initial, initial, 0));

  if (!events.empty()) result.contact = {Status::hit, events.front()};
  const auto entry = std::ranges::find(events, State::penetrating, &ExpectedTouch::after);
  if (entry != events.end()) result.penetration = {Status::hit, *entry};
  if (initial == State::penetrating && !starts_on_beat)
    result.contact = result.penetration = {Status::overlap, {}};
  if (!story.ends_untold) result.events = std::move(events);
}

}  // namespace

Case stage(const Story& story, Family family, bool keep_size, Dice& dice) {
  Staging staging = draw_staging(story, family, keep_size, dice);
  std::optional<Query> query;
  while (!(query = Transform(staging).query(story))) staging.simplify();

  const Timing timing = staging.timing();
  Case result;
  result.query = std::move(*query);
  result.family = family;
  result.time = timing.world(0).nearest();
  result.distance = Transform(staging).length(story.distance).nearest();
  if (family == Family::window_end) end_at(timing.world(0), result.query.settings.window, dice);
  fill_answers(story, timing, result);
  return result;
}

}  // namespace osculate::detail
