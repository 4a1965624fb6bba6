// Writes only what differs from a default, so that a shrunk case is short and an adapter meets few keys.

#include <osculate/generate.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace osculate {
namespace {

std::string json(double x) {
  if (!std::isfinite(x)) throw Error("JSON cannot hold a number that is not finite");
  std::array<char, 32> digits{};
  char* const end = digits.data() + digits.size();
  // Some readers take no more than 64 bits of a number that has no exponent.
  return {digits.data(),
          (-1e15 < x && x < 1e15 ? std::to_chars(digits.data(), end, x + 0.0)
                                 : std::to_chars(digits.data(), end, x, std::chars_format::scientific))
              .ptr};
}

std::string quoted(std::string_view word) { return std::string("\"").append(word).append("\""); }

template <class Items, class Write>
std::string list(const Items& items, Write write) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? "," : "").append(write(item));
  return text + ']';
}

std::string pair(Vec2 v) { return list(std::array{v.x, v.y}, json); }

class Object {
 public:
  Object& add(std::string_view key, std::string_view value) {
    text_.append(text_.size() > 1 ? "," : "").append(quoted(key)).append(":").append(value);
    return *this;
  }
  Object& unless_zero(std::string_view key, double x) { return x == 0 ? *this : add(key, json(x)); }
  Object& unless_zero(std::string_view key, Vec2 v) { return v == Vec2{} ? *this : add(key, pair(v)); }
  [[nodiscard]] std::string text() const { return text_ + '}'; }

 private:
  std::string text_ = "{";
};

Object of_part(const Part& part) {
  Object object;
  object.add("vertices", list(part.vertices, pair)).unless_zero("radius", part.radius);
  return part.half_plane ? object.add("half_plane", "true") : object;
}

std::string of_body(const Body& body) {
  const std::span<const Part> parts = body.shape.parts();
  const Motion& m = body.motion;
  Object object =
      parts.size() == 1
          ? of_part(parts[0])
          : Object().add("parts", list(parts, [](const Part& part) { return of_part(part).text(); }));
  return object.unless_zero("position", m.position)
      .unless_zero("velocity", m.velocity)
      .unless_zero("acceleration", m.acceleration)
      .unless_zero("angle", m.angle)
      .unless_zero("angular_velocity", m.angular_velocity)
      .unless_zero("centre", m.centre)
      .text();
}

Object of_query(const Query& query) {
  const Settings& s = query.settings;
  Object object;
  object.add("window", pair({s.window.lo, s.window.hi}))
      .add("a", of_body(query.a))
      .add("b", of_body(query.b));
  object.unless_zero("separation", s.separation).unless_zero("slop", s.slop);
  if (s.first == First::penetration) object.add("first", quoted("penetration"));
  if (s.tolerance) object.add("tolerance", json(*s.tolerance));
  if (s.max_precision != limits::precision) object.add("max_precision", json(s.max_precision));
  return object;
}

std::string of_touch(Object object, const ExpectedTouch& touch) {
  return object.add("t", json(touch.t))
      .add("before", quoted(name(touch.before)))
      .add("after", quoted(name(touch.after)))
      .add("transition", quoted(name(touch.transition)))
      .add("order", json(touch.order))
      .add("sign", json(touch.sign))
      .text();
}

std::string of_impact(const ExpectedImpact& impact) {
  const Object object = Object().add("status", quoted(name(impact.status)));
  return impact.status == Status::hit ? of_touch(object, impact.touch) : object.text();
}

}  // namespace

std::string to_json(const Query& query) { return of_query(query).text(); }

std::string to_json(const Case& generated) {
  Object expect;
  expect.add("contact", of_impact(generated.contact)).add("penetration", of_impact(generated.penetration));
  if (generated.events)
    expect.add("events",
               list(*generated.events, [](const ExpectedTouch& touch) { return of_touch({}, touch); }));
  return of_query(generated.query)
      .add("_family", quoted(name(generated.family)))
      .unless_zero("_order", generated.order)
      .add("_time", json(generated.time))
      .add("_distance", json(generated.distance))
      .add("expect", expect.text())
      .text();
}

}  // namespace osculate
