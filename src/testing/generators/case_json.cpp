// Writes only what differs from a default, so that a shrunk case is short and an adapter meets few keys.

#include "io/json/json_writer.hpp"

#include <osculate/generate_space.hpp>

#include <charconv>
#include <cmath>

namespace osculate {
namespace {

using io::JsonWriter;

char* format_input(char* to, double x) {
  if (!std::isfinite(x)) throw Error("JSON cannot hold a number that is not finite");
  // Some readers take no more than 64 bits of a number that has no exponent.
  return std::abs(x) < 1e15 ? std::to_chars(to, to + 32, x + 0.0).ptr
                            : std::to_chars(to, to + 32, x, std::chars_format::scientific).ptr;
}

template <class Value>
void write_unless_zero(JsonWriter& json, std::string_view key, Value x) {
  if (x != Value{}) json.members(key, x);
}

void write_part(JsonWriter& json, const Part& part) {
  json.members("vertices", part.vertices);
  write_unless_zero(json, "radius", part.radius);
  if (part.half_plane) json.members("half_plane", true);
}

void write_part(JsonWriter& json, const space::Part& part) {
  if (part.half_space) {
    json.object("half_space",
                [&] { json.members("normal", part.half_space->normal, "offset", part.half_space->offset); });
  } else {
    json.members("vertices", part.vertices);
  }
  if (!part.triangles.empty()) json.members("triangles", part.triangles, "solid", part.solid);
  write_unless_zero(json, "radius", part.radius);
}

void write_turn(JsonWriter& json, const Motion& m) { write_unless_zero(json, "angle", m.angle); }

void write_turn(JsonWriter& json, const space::Motion& m) {
  const space::Quaternion q = m.orientation;
  if (q != space::Quaternion()) json.members("orientation", std::array{q.w, q.x, q.y, q.z});
}

template <class AnyBody>
void write_body(JsonWriter& json, const AnyBody& body) {
  if (const std::span parts = body.shape.parts(); parts.size() == 1) {
    write_part(json, parts[0]);
  } else {
    json.objects("parts", parts, [&](const auto& part) { write_part(json, part); });
  }
  const auto& m = body.motion;
  write_unless_zero(json, "position", m.position);
  write_unless_zero(json, "velocity", m.velocity);
  write_unless_zero(json, "acceleration", m.acceleration);
  write_turn(json, m);
  write_unless_zero(json, "angular_velocity", m.angular_velocity);
  write_unless_zero(json, "centre", m.centre);
}

template <class AnyQuery>
void write_query(JsonWriter& json, const AnyQuery& query) {
  const Settings& s = query.settings;
  json.members("window", s.window);
  json.object("a", [&] { write_body(json, query.a); });
  json.object("b", [&] { write_body(json, query.b); });
  write_unless_zero(json, "separation", s.separation);
  write_unless_zero(json, "slop", s.slop);
  if (s.first == First::penetration) json.members("first", "penetration");
  json.members("tolerance", s.tolerance);
  if (s.max_precision != limits::precision) json.members("max_precision", s.max_precision);
}

void write_touch(JsonWriter& json, const ExpectedTouch& touch) {
  json.members("t", touch.t, "before", name(touch.before), "after", name(touch.after));
  json.members("transition", name(touch.transition), "order", touch.order, "sign", touch.sign);
}

void write_impact(JsonWriter& json, const ExpectedImpact& impact) {
  json.members("status", name(impact.status));
  if (impact.status == Status::hit) write_touch(json, impact.touch);
}

template <class AnyCase>
void write_case(JsonWriter& json, const AnyCase& generated) {
  write_query(json, generated.query);
  json.members("_family", name(generated.family));
  write_unless_zero(json, "_order", generated.order);
  json.members("_time", generated.time, "_distance", generated.distance);
  json.object("expect", [&] {
    json.object("contact", [&] { write_impact(json, generated.contact); });
    json.object("penetration", [&] { write_impact(json, generated.penetration); });
    if (generated.events)
      json.objects("events", *generated.events,
                   [&](const ExpectedTouch& touch) { write_touch(json, touch); });
  });
}

template <class Value>
std::string text_of(const Value& value, void (*write)(JsonWriter&, const Value&)) {
  JsonWriter json(format_input);
  json.object([&] { write(json, value); });
  return std::string(json.text());
}

}  // namespace

std::string to_json(const Query& query) { return text_of(query, write_query<Query>); }

std::string to_json(const Case& generated) { return text_of(generated, write_case<Case>); }

std::string space::to_json(const Query& query) { return text_of(query, write_query<Query>); }

std::string space::to_json(const Case& generated) { return text_of(generated, write_case<Case>); }

}  // namespace osculate
