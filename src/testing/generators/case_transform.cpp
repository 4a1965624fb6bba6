#include "testing/generators/case_transform.hpp"

#include "numeric/rounding.hpp"

#include <array>
#include <cmath>

namespace osculate::detail {
namespace {

/// Maps the query's time t to the scenario's time h = rate t - shift, and back.
struct TimeMap {
  Dyadic rate = 1;
  Dyadic shift;

  [[nodiscard]] Dyadic local(double t) const { return rate * t - shift; }
  [[nodiscard]] Dyadic world(const Dyadic& h) const { return quotient(h + shift, rate, 160); }
};

/// The changes that disguise a scenario without altering what happens in it.
struct CaseTransform {
  Interval span;  ///< The window, in the scenario's time.
  /// Where the window starts, if it is to have a length of 1. If unset, the query keeps the scenario's time.
  std::optional<double> start;
  double own_rate = 1;  ///< The speed of the scenario's time, if there is no `start`.
  int quarter_turns = 0;
  /// The real part, imaginary part and length of a complex number that multiplies all vectors.
  std::array<double, 3> similarity{1, 0, 1};
  std::array<Vec2, 3> common{};  ///< Position, velocity and acceleration, added to both bodies.
  bool mirrored = false;
  bool swapped = false;
  std::array<int, 2> first_vertex{};
  std::array<bool, 2> clockwise{};
  // These are exponents of two. They scale lengths and times, and move the case far from the origin and late
  // in time.
  int length_scale = 0;
  int time_scale = 0;
  int far = 0;
  int late = 0;

  [[nodiscard]] TimeMap time_map() const {
    const Dyadic rate = start ? span.hi - span.lo : own_rate;
    const Dyadic delay = Dyadic(start.value_or(0)) + (late > 0 ? power_of_two(late) : Dyadic());
    return {rate.scaled(-time_scale), rate * delay - (start ? span.lo : 0)};
  }

  /// Drops or weakens one of the changes that can round. With all of them gone, the numbers are the
  /// scenario's own.
  void simplify() {
    if (similarity[2] != 1) {
      similarity = {1, 0, 1};
    } else if (common != std::array<Vec2, 3>{}) {
      common = {};
    } else if (length_scale != 0 || time_scale != 0 || far != 0 || late != 0) {
      for (int* exponent : {&length_scale, &time_scale, &far, &late}) *exponent = *exponent * 3 / 4;
    } else if (start) {
      start.reset();
    } else if (own_rate != 1) {
      own_rate = 1;
    } else {
      throw std::logic_error("a scenario's own numbers are not exact");
    }
  }
};

void draw_extreme(CaseTransform& transform, ChoiceSequence& draw) {
  switch (draw.below(6)) {
    case 0: transform.length_scale = -20 - draw.below(1000); break;
    case 1: transform.length_scale = 20 + draw.below(280); break;
    case 2: transform.far = 10 + draw.below(40); break;
    case 3: transform.late = 8 + draw.below(36); break;
    case 4: transform.time_scale = draw.within(300); break;
    default:
      transform.length_scale = draw.within(200);
      transform.time_scale = draw.within(100);
      transform.far = draw.below(20);
      transform.late = draw.below(12);
  }
}

CaseTransform draw_transform(const Scenario& scenario, Family family, bool keep_size, ChoiceSequence& draw) {
  CaseTransform transform;
  if (family == Family::extreme_scale) draw_extreme(transform, draw);
  transform.span = draw_span(scenario, draw);
  transform.start = draw.pick<std::optional<double>>({0, 0, 0, std::nullopt, -1, 3});
  transform.quarter_turns = draw.below(4);
  // Pythagorean triples, so that radii stay exact.
  const auto similarity = draw.pick<std::array<double, 3>>(
      {{1, 0, 1}, {1, 0, 1}, {1, 0.75, 1.25}, {0.75, 0.3125, 0.8125}, {0.5, 0.9375, 1.0625}});
  if (!keep_size) transform.similarity = similarity;
  for (std::size_t i = 0, count = draw.pick({0, 0, 1, 2, 2, 3}); i < transform.common.size(); ++i) {
    const Vec2 v{draw.within(12) / 4.0, draw.within(12) / 4.0};
    if (i < count) transform.common[i] = v;
  }
  transform.mirrored = draw.one_in(2);
  transform.swapped = draw.one_in(2);
  transform.first_vertex = {draw.below(6), draw.below(6)};
  transform.clockwise = {draw.one_in(2), draw.one_in(2)};
  return transform;
}

/// Applies a transform in exact arithmetic, and notes whether every result is a double within the limits.
class ExactTransformer {
 public:
  explicit ExactTransformer(const CaseTransform& transform)
      : transform_(transform),
        time_map_(transform.time_map()),
        turn_{transform.similarity[0], transform.similarity[1]} {
    for (int i = 0; i < transform.quarter_turns; ++i) turn_ = {-turn_.im, turn_.re};
  }

  [[nodiscard]] std::optional<Query> query(const Scenario& scenario) {
    std::array<std::vector<Part>, 2> parts{scenario.a.parts, scenario.b.parts};
    for (const int body : {0, 1}) {
      for (Part& part : parts[body]) place(part, body);
    }
    Query query{{{}, motion(scenario.a.motion)}, {{}, motion(scenario.b.motion)}};
    query.settings.window = {number(time_map_.world(transform_.span.lo)),
                             number(time_map_.world(transform_.span.hi))};
    query.settings.separation = number(length(scenario.separation));
    if (!exact_) return std::nullopt;
    query.a.shape = Shape(std::move(parts[0]));
    query.b.shape = Shape(std::move(parts[1]));
    if (transform_.swapped) std::swap(query.a, query.b);
    return query;
  }

  [[nodiscard]] Dyadic length(const Dyadic& x) const {
    return (x * transform_.similarity[2]).scaled(transform_.length_scale);
  }

 private:
  double number(const Dyadic& x) {
    const Interval nearest = x.enclosure();
    exact_ = exact_ && nearest.lo == nearest.hi && std::abs(nearest.lo) < limits::magnitude / 1024;
    return nearest.lo;
  }

  [[nodiscard]] Complex turned(Vec2 v) const {
    return turn_ * Complex{v.x, transform_.mirrored ? -v.y : v.y};
  }
  Vec2 vector(const Complex& z) {
    return {number(z.re.scaled(transform_.length_scale)), number(z.im.scaled(transform_.length_scale))};
  }

  void place(Part& part, int body) {
    std::vector<Vec2>& vertices = part.vertices;
    for (Vec2& v : vertices) v = vector(turned(v));
    part.radius = number(length(part.radius));
    if (part.half_plane ? transform_.mirrored : transform_.clockwise[body]) std::ranges::reverse(vertices);
    if (!part.half_plane)
      std::rotate(vertices.begin(), vertices.begin() + transform_.first_vertex[body] % std::ssize(vertices),
                  vertices.end());
  }

  Motion motion(const Motion& m) {
    const auto shared = [this](int i) { return Complex{transform_.common[i].x, transform_.common[i].y}; };
    const Dyadic far = transform_.far > 0 ? power_of_two(transform_.far) : Dyadic();
    const Complex position = turned(m.position) + shared(0) + Complex{far, -far};
    const Complex velocity = turned(m.velocity) + shared(1);
    const Complex acceleration = turned(m.acceleration) + shared(2);
    const Dyadic h = time_map_.local(0);
    const Dyadic& rate = time_map_.rate;
    const Dyadic way = transform_.mirrored ? -1 : 1;
    return {vector(position + h * (velocity + h.scaled(-1) * acceleration)),
            vector(rate * (velocity + h * acceleration)), vector(rate * rate * acceleration),
            number(way * (h * m.angular_velocity + m.angle)), number(way * rate * m.angular_velocity)};
  }

  const CaseTransform& transform_;
  TimeMap time_map_;
  Complex turn_;
  bool exact_ = true;
};

/// Moves one end of the window, or both, to a double beside `time` or at it.
void end_at(const Dyadic& time, Interval& window, ChoiceSequence& draw) {
  const Interval around = time.enclosure();
  const bool is_double = around.lo == around.hi;
  const double end =
      draw.pick({around.hi, around.lo, is_double ? std::nextafter(around.lo, -infinity) : around.lo,
                 is_double ? std::nextafter(around.hi, infinity) : around.hi});
  const int which = draw.below(5);
  if (which % 2 == 0) window.hi = end;
  if (which % 2 == 1 || which == 4) window.lo = end;
}

ExpectedTouch touch_at(double t, State before, State after, int order) {
  if (after == State::touching) return {t, before, after, Transition::resting, 0, 0};
  if (after == State::apart)
    return {t, before, after, before == after ? Transition::glancing_outside : Transition::exiting, order, 1};
  return {t, before, after, before == after ? Transition::glancing_inside : Transition::entering, order, -1};
}

/// Fills in the expected answers from those events of the scenario that are in the window.
void fill_answers(const Scenario& scenario, const TimeMap& time_map, Case& result) {
  const Interval window = result.query.settings.window;
  const Dyadic lo = time_map.local(window.lo);
  State initial = scenario.events.empty() ? scenario.throughout : scenario.events.front().before;
  std::vector<ExpectedTouch> events;
  bool starts_at_event = false;
  for (const ScenarioEvent& event : scenario.events) {
    starts_at_event = starts_at_event || event.h == lo;
    if (event.h < lo) {
      initial = event.after;
    } else if (event.h <= time_map.local(window.hi)) {
      events.push_back(touch_at(time_map.world(event.h).nearest(), event.before, event.after, event.order));
    }
  }
  if (initial == State::touching && !starts_at_event)
    events.insert(events.begin(), touch_at(window.lo, initial, initial, 0));

  if (!events.empty()) result.contact = {Status::hit, events.front()};
  const auto entry = std::ranges::find(events, State::penetrating, &ExpectedTouch::after);
  if (entry != events.end()) result.penetration = {Status::hit, *entry};
  if (initial == State::penetrating && !starts_at_event)
    result.contact = result.penetration = {Status::overlap, {}};
  if (!scenario.has_unlisted_events) result.events = std::move(events);
}

}  // namespace

Interval draw_span(const Scenario& scenario, ChoiceSequence& draw) {
  return {scenario.valid_times.lo * (8 - draw.below(8)) / 8,
          scenario.valid_times.hi * (8 - draw.below(8)) / 8};
}

Case answers_of(const Scenario& scenario, Family family, Interval window, const Dyadic& rate,
                ChoiceSequence& draw) {
  Case result;
  result.query.settings.window = window;
  if (family == Family::window_end) end_at(0, result.query.settings.window, draw);
  fill_answers(scenario, {rate, 0}, result);
  return result;
}

Case transformed_case(const Scenario& scenario, Family family, bool keep_size,
                      std::optional<double> rate_in_space, ChoiceSequence& draw) {
  CaseTransform transform = draw_transform(scenario, family, keep_size, draw);
  if (rate_in_space && (scenario.a.motion.angular_velocity != 0 || scenario.b.motion.angular_velocity != 0)) {
    transform.start.reset();
    transform.late = 0;
    transform.own_rate = *rate_in_space;
    transform.span = {transform.span.lo * *rate_in_space, transform.span.hi * *rate_in_space};
  }
  std::optional<Query> query;
  while (!(query = ExactTransformer(transform).query(scenario))) transform.simplify();

  const TimeMap time_map = transform.time_map();
  Case result;
  result.query = std::move(*query);
  result.family = family;
  result.time = time_map.world(0).nearest();
  result.distance = ExactTransformer(transform).length(scenario.distance).nearest();
  if (family == Family::window_end) end_at(time_map.world(0), result.query.settings.window, draw);
  fill_answers(scenario, time_map, result);
  return result;
}

}  // namespace osculate::detail
