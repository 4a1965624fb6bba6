#include "io/json_writer.hpp"
#include "io/output.hpp"
#include "io/text.hpp"

namespace osculate::io {
namespace {

void write_depth_bound(std::string& out, const Touch& touch) {
  if (touch.depth_bound) write(out, ",\"depth_bound\":", *touch.depth_bound);
}

void write_touch(std::string& out, const Touch& touch) {
  write(out, "\"t\":", touch.t, ",\"point\":", touch.point, ",\"normal\":", touch.normal, R"(,"features":")",
        name(touch.features), R"(","before":")", name(touch.before), R"(","after":")", name(touch.after),
        R"(","transition":")", name(touch.transition), R"(","order":)", touch.order,
        ",\"sign\":", touch.sign);
  write_list(out, "contacts", touch.contacts, [&](const Contact& c) {
    write(out, "{\"point\":", c.point, ",\"normal\":", c.normal, ",\"a\":", c.a, ",\"b\":", c.b, "}");
  });
  write_depth_bound(out, touch);
}

void write_impact(std::string& out, std::string_view id, const Impact& impact,
                  std::optional<std::size_t> body) {
  write(out, "{\"id\":", id, R"(,"status":")", name(impact.status), "\"");
  if (body) write(out, ",\"body\":", *body);
  if (impact.status == Status::hit) {
    write(out, ",\"t_safe\":", impact.t_safe, ",");
    write_touch(out, impact);
  } else if (impact.status == Status::overlap) {
    write(out, ",\"depth\":", impact.depth, ",\"normal\":", impact.normal);
  } else {
    write_depth_bound(out, impact);
  }
  out += "}\n";
}

void write_timeline(std::string& out, std::string_view id, const Timeline& timeline) {
  write(out, "{\"id\":", id, R"(,"initial":")", name(timeline.initial), "\"");
  write_list(out, "events", timeline.events, [&](const Event& event) {
    out += '{';
    write_touch(out, event);
    if (event.until) write(out, ",\"until\":", *event.until);
    out += '}';
  });
  out += "}\n";
}

void write_roots(std::string& out, std::string_view id, const Roots& roots) {
  write(out, "{\"id\":", id, R"(,"status":"found")");
  write_list(out, "roots", roots.roots, [&](const Root& root) {
    write(out, "{\"x\":", root.x, ",\"multiplicity\":", root.multiplicity, ",\"before\":", root.before,
          ",\"after\":", root.after);
    if (root.bound) write(out, ",\"bound\":", *root.bound);
    out += '}';
  });
  write_list(out, "singularities", roots.singularities, [&](const Singularity& point) {
    write(out, "{\"x\":", point.x, ",\"proved\":", point.proved ? "true" : "false", "}");
  });
  out += "}\n";
}

void write_linear(std::string& out, std::string_view id, const linear::Impact<Vec3>& impact) {
  write(out, "{\"id\":", id, R"(,"status":")", name(impact.status), "\"");
  if (impact.status == Status::hit) {
    const auto number = [&out](double x) { append(out, x); };
    write(out, ",\"t_safe\":", impact.t_safe, ",\"t\":", impact.t);
    write_list(out, "point", std::array{impact.point.x, impact.point.y, impact.point.z}, number);
    write_list(out, "normal", std::array{impact.normal.x, impact.normal.y, impact.normal.z}, number);
    write_list(out, "weights", impact.weights, number);
  }
  out += "}\n";
}

void write_error(std::string& out, std::string_view id, std::string_view message) {
  write(out, "{\"id\":", id, R"(,"status":"error","message":)", json_string(message), "}\n");
}

}  // namespace

const Format json_format{"",          "",           "",         "", write_impact, write_timeline,
                         write_roots, write_linear, write_error};

}  // namespace osculate::io
