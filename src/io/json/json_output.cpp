#include "io/json/json_writer.hpp"
#include "io/text/result_format.hpp"
#include "io/text/text.hpp"

namespace osculate::io {
namespace {

Feature feature_in(Feature feature, const Shape& /*shape*/) { return feature; }
NumberedFeature feature_in(const space::Feature& feature, const space::Shape& shape) {
  return {feature, triangle_of(feature, shape)};
}

template <class AnyTouch, class In>
void write_touch(JsonWriter& json, const AnyTouch& touch, ShapePair<In> shapes) {
  json.members("t", touch.t, "point", touch.point, "normal", touch.normal, "features", name(touch.features));
  json.members("before", name(touch.before), "after", name(touch.after), "transition",
               name(touch.transition));
  json.members("order", touch.order, "sign", touch.sign);
  json.objects("contacts", touch.contacts, [&](const auto& c) {
    json.members("point", c.point, "normal", c.normal, "a", feature_in(c.a, shapes.a), "b",
                 feature_in(c.b, shapes.b));
  });
  json.members("depth_bound", touch.depth_bound);
}

template <class In>
void write_outcome(JsonWriter& json, const typename In::Impact& impact, ShapePair<In> shapes) {
  if (impact.status == Status::hit) {
    json.members("t_safe", impact.t_safe);
    write_touch(json, impact, shapes);
  } else if (impact.status == Status::overlap) {
    json.members("depth", impact.depth, "normal", impact.normal);
  } else {
    json.members("depth_bound", impact.depth_bound);
  }
}

template <class In>
void write_impact(std::string& out, std::string_view id, const typename In::Impact& impact,
                  std::optional<std::size_t> body, ShapePair<In> shapes) {
  write_line(out, [&](JsonWriter& json) {
    json.members("id", RawJson{id}, "status", name(impact.status), "body", body);
    write_outcome(json, impact, shapes);
  });
}

template <class In>
void write_scene_body(JsonWriter& json, BodyId body, const NamedScene<In>& scene) {
  json.members("body", body.index);
  if (!scene.names[body.index].empty()) json.members("name", RawJson{scene.names[body.index]});
}

template <class In>
void write_cast(std::string& out, std::string_view id, const CastAnswer<In>& answer) {
  write_line(out, [&](JsonWriter& json) {
    const auto write_result = [&](const BasicCastResult<In>& result) {
      json.members("status", name(result.status));
      if (result.body) write_scene_body(json, *result.body, answer.scene);
      write_outcome<In>(json, result, {answer.shape, answer.scene.shape_of(result.body)});
      if (!result.face_normals.empty()) json.members("face_normals", result.face_normals);
    };
    json.members("id", RawJson{id});
    write_result(answer.first);
    if (answer.all) json.objects("hits", *answer.all, write_result);
  });
}

template <class In>
void write_slide(std::string& out, std::string_view id, const BasicMoveResult<In>& result,
                 const NamedScene<In>& scene) {
  write_line(out, [&](JsonWriter& json) {
    const auto write_hit = [&](const BasicMoveHit<In>& hit) {
      write_scene_body(json, hit.body, scene);
      json.members("t", hit.t, "point", hit.point, "normal", hit.normal, "surface", name(hit.kind));
    };
    json.members("id", RawJson{id}, "status", name(status_of(result)), "position", result.position,
                 "velocity", result.velocity, "crushed", result.crushed);
    json.objects("hits", result.hits, write_hit);
    if (result.floor) json.object("floor", [&] { write_hit(*result.floor); });
  });
}

template <class In>
void write_timeline(std::string& out, std::string_view id, const typename In::Timeline& timeline,
                    ShapePair<In> shapes) {
  write_line(out, [&](JsonWriter& json) {
    json.members("id", RawJson{id}, "initial", name(timeline.initial));
    json.objects("events", timeline.events, [&](const auto& event) {
      write_touch(json, event, shapes);
      json.members("until", event.until);
    });
  });
}

template <class Vector>
void write_clearance(std::string& out, std::string_view id, const ClosestApproach<Vector>& closest) {
  write_line(out, [&](JsonWriter& json) {
    json.members("id", RawJson{id}, "status", name(closest.status), "body", closest.body);
    // Against an empty list nothing is near.
    if (std::isfinite(closest.gap.lo))
      json.members("gap", closest.gap, "t", closest.t, "points", closest.points);
  });
}

/// An interval whose ends may be infinite. Those are written as the strings that the input has for them.
void write_unbounded(JsonWriter& json, Interval x) {
  json.array([&] {
    for (const double end : {x.lo, x.hi})
      std::isinf(end) ? json.value(end > 0 ? "inf" : "-inf") : json.value(end);
  });
}

void write_stretches(JsonWriter& json, std::string_view key, std::span<const Interval> stretches) {
  json.value(key);
  json.array([&] {
    for (const Interval x : stretches) write_unbounded(json, x);
  });
}

void write_roots(std::string& out, std::string_view id, std::string_view variable, const Roots& roots) {
  write_line(out, [&](JsonWriter& json) {
    json.members("id", RawJson{id}, "status", roots.undecided.empty() ? "found" : "incomplete", "variable",
                 variable);
    json.objects("roots", roots.roots, [&](const Root& root) {
      json.members("x", root.x, "multiplicity", root.multiplicity);
      json.members("before", root.before, "after", root.after, "bound", root.bound);
    });
    json.objects("singularities", roots.singularities,
                 [&](const Singularity& point) { json.members("x", point.x, "proved", point.proved); });
    write_stretches(json, "undefined", roots.undefined);
    write_stretches(json, "undecided", roots.undecided);
  });
}

void write_extrema(std::string& out, std::string_view id, std::string_view variable, const Extrema& extrema) {
  write_line(out, [&](JsonWriter& json) {
    const auto write = [&json](std::string_view key, const Extremum& extremum) {
      json.object(key, [&] {
        json.value("value");
        write_unbounded(json, extremum.value);
        write_stretches(json, "at", extremum.at);
        json.members("attained", extremum.is_attained);
      });
    };
    json.members("id", RawJson{id}, "status", "found", "variable", variable);
    write("minimum", extrema.minimum);
    write("maximum", extrema.maximum);
    write_stretches(json, "undefined", extrema.undefined);
  });
}

void write_linear(std::string& out, std::string_view id, const linear::Impact<Vec3>& impact) {
  write_line(out, [&](JsonWriter& json) {
    json.members("id", RawJson{id}, "status", name(impact.status));
    if (impact.status != Status::hit) return;
    json.members("t_safe", impact.t_safe, "t", impact.t);
    json.members("point", impact.point, "normal", impact.normal, "weights", impact.weights);
  });
}

void write_error(std::string& out, const RecordInfo& record) {
  write_line(out, [&](JsonWriter& json) {
    json.members("id", RawJson{record.id}, "status", "error", "message", RawJson{json_string(record.error)});
    if (record.clear_until) json.members("clear_until", *record.clear_until);
  });
}

}  // namespace

const Format json_format{{"", "", "", write_impact<Plane>, write_timeline<Plane>, write_clearance<Vec2>,
                          write_cast<Plane>, write_slide<Plane>},
                         {"", "", "", write_impact<Space>, write_timeline<Space>, write_clearance<Vec3>,
                          write_cast<Space>, write_slide<Space>},
                         "",
                         "",
                         "",
                         write_roots,
                         write_extrema,
                         write_linear,
                         write_error};

}  // namespace osculate::io
