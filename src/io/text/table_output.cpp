#include "io/text/result_format.hpp"
#include "io/text/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace osculate::io {
namespace {

std::string rounded(Vec2 v) { return fmt::format("({:.6g}, {:.6g})", v.x + 0.0, v.y + 0.0); }
std::string rounded(Vec3 v) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

/// The width of the column for a point.
constexpr int width_of(Vec2 /*point*/) { return 22; }
constexpr int width_of(Vec3 /*point*/) { return 33; }

void write_row(std::string& out, std::string_view id, std::string_view status, std::string_view rest) {
  out += fmt::format("{:<20} {:<11} {}", plain_id(id), status, rest);
  out.erase(out.find_last_not_of(' ') + 1);
  out += '\n';
}

template <class AnyTouch>
std::string note_on(const AnyTouch& touch) {
  return touch.depth_bound ? fmt::format("  touch within {}", *touch.depth_bound) : "";
}

/// Names the triangles of the first contact, in those bodies that are meshes there.
template <class AnyTouch, class In>
std::string triangles_at(const AnyTouch& touch, ShapePair<In> shapes) {
  std::string note;
  if constexpr (std::is_same_v<In, Space>) {
    if (touch.contacts.empty()) return note;
    if (const auto number = triangle_of(touch.contacts[0].a, shapes.a))
      note += fmt::format("  triangle {} of a", *number);
    if (const auto number = triangle_of(touch.contacts[0].b, shapes.b))
      note += fmt::format("  triangle {} of b", *number);
  }
  return note;
}

template <class AnyTouch, class In>
std::string columns_of(const AnyTouch& touch, ShapePair<In> shapes) {
  return fmt::format("{:<22} {:<22} {:<16} {:<5} {:<13} {:<{}} {}{}", touch.t.lo + 0.0, touch.t.hi + 0.0,
                     name(touch.transition), touch.order, name(touch.features), rounded(touch.point),
                     width_of(touch.point), rounded(touch.normal),
                     triangles_at(touch, shapes) + note_on(touch));
}

template <class In>
std::string outcome_of(const typename In::Impact& impact, ShapePair<In> shapes) {
  if (impact.status == Status::hit) return columns_of(impact, shapes);
  if (impact.status == Status::overlap)
    return fmt::format("depth {} along {}", impact.depth, rounded(impact.normal));
  return note_on(impact);
}

template <class In>
void tabulate_impact(std::string& out, std::string_view id, const typename In::Impact& impact,
                     std::optional<std::size_t> body, ShapePair<In> shapes) {
  std::string rest = outcome_of(impact, shapes);
  if (body) rest += fmt::format("  body {}", *body);
  write_row(out, id, name(impact.status), rest);
}

template <class In>
std::string note_on(BodyId body, const NamedScene<In>& scene) {
  const std::string& named = scene.names[body.index];
  return fmt::format("  body {}{}{}", body.index, named.empty() ? "" : " ", named);
}

template <class In>
void tabulate_cast(std::string& out, std::string_view id, const CastAnswer<In>& answer) {
  const bool has_list = answer.all && !answer.all->empty();
  for (const BasicCastResult<In>& result : has_list ? std::span(*answer.all) : std::span(&answer.first, 1)) {
    std::string rest = outcome_of<In>(result, {answer.shape, answer.scene.shape_of(result.body)});
    if (result.body) rest += note_on(*result.body, answer.scene);
    write_row(out, id, name(result.status), rest);
  }
}

template <class In>
void tabulate_slide(std::string& out, std::string_view id, const BasicMoveResult<In>& result,
                    const NamedScene<In>& scene) {
  for (const BasicMoveHit<In>& hit : result.hits) {
    write_row(
        out, id, "hit",
        fmt::format("{:<22} {:<22} {:<36} {:<{}} {}{}", hit.t.lo + 0.0, hit.t.hi + 0.0, name(hit.kind),
                    rounded(hit.point), width_of(hit.point), rounded(hit.normal), note_on(hit.body, scene)));
  }
  write_row(out, id, result.crushed ? "crushed" : "ends",
            fmt::format("at {} with the velocity {}{}", rounded(result.position), rounded(result.velocity),
                        result.floor ? ", on the floor" + note_on(result.floor->body, scene) : ""));
}

template <class In>
void tabulate_timeline(std::string& out, std::string_view id, const typename In::Timeline& timeline,
                       ShapePair<In> shapes) {
  if (timeline.events.empty()) write_row(out, id, name(timeline.initial), "no events");
  for (const auto& event : timeline.events) {
    const bool first = &event == timeline.events.data();
    write_row(out, id, first ? name(timeline.initial) : "",
              columns_of(event, shapes) + (event.until ? fmt::format("  until {}", *event.until) : ""));
  }
}

template <class Vector>
void tabulate_clearance(std::string& out, std::string_view id, const ClosestApproach<Vector>& closest) {
  std::string rest =
      fmt::format("{:<23} {:<23} {:<22} {:<{}} {}", closest.gap.lo, closest.gap.hi, closest.t + 0.0,
                  rounded(closest.points[0]), width_of(Vector()), rounded(closest.points[1]));
  if (closest.body) rest += fmt::format("  body {}", *closest.body);
  write_row(out, id, name(closest.status), std::isfinite(closest.gap.lo) ? rest : "");
}

std::string ends(Interval x) { return fmt::format("{:<24} {:<24}", x.lo + 0.0, x.hi + 0.0); }

/// Shows a variable of several letters, since that may be a mistake for a product or a power.
void note_variable(std::string& out, std::string_view id, std::string_view variable) {
  if (variable.size() > 1) write_row(out, id, "variable", variable);
}

void tabulate_roots(std::string& out, std::string_view id, std::string_view variable, const Roots& roots) {
  const auto symbol = [](Sign sign) {
    return sign == Sign::positive ? '+' : sign == Sign::negative ? '-' : '|';
  };
  note_variable(out, id, variable);
  if (roots.roots.empty() && roots.undecided.empty()) write_row(out, id, "no roots", "");
  for (const Root& root : roots.roots) {
    write_row(
        out, id, root.bound ? "cluster" : "root",
        fmt::format("{} {:<12} {} {}{}", ends(root.x),
                    root.multiplicity > 0 ? std::to_string(root.multiplicity) : "none", symbol(root.before),
                    symbol(root.after), root.bound ? fmt::format("    zero within {}", *root.bound) : ""));
  }
  for (const Singularity& point : roots.singularities)
    write_row(out, id, "singularity", ends(point.x) + (point.proved ? "" : " or nearly one"));
  for (const Interval x : roots.undefined) write_row(out, id, "undefined", ends(x));
  for (const Interval x : roots.undecided) write_row(out, id, "undecided", ends(x) + " may hold more roots");
}

void tabulate_extrema(std::string& out, std::string_view id, std::string_view variable,
                      const Extrema& extrema) {
  const auto write = [&](const Extremum& extremum, std::string_view if_attained, std::string_view otherwise) {
    for (const Interval x : extremum.at)
      write_row(out, id, extremum.is_attained ? if_attained : otherwise,
                ends(x) + " " + ends(extremum.value));
  };
  note_variable(out, id, variable);
  write(extrema.minimum, "minimum", "infimum");
  write(extrema.maximum, "maximum", "supremum");
  for (const Interval x : extrema.undefined) write_row(out, id, "undefined", ends(x));
}

void tabulate_linear(std::string& out, std::string_view id, const linear::Impact<Vec3>& impact) {
  write_row(out, id, name(impact.status),
            impact.status == Status::hit ? fmt::format("{:<22} {:<22} {:<33} {}", impact.t.lo, impact.t.hi,
                                                       rounded(impact.point), rounded(impact.normal))
                                         : "");
}

void tabulate_error(std::string& out, const RecordInfo& record) {
  write_row(out, record.id, "error", record.error);
}

}  // namespace

const Format table_format{
    {"id                   status      t from                 t to                   transition       order "
     "features      point ~                normal ~\n",
     "id                   initial     t from                 t to                   transition       order "
     "features      point ~                normal ~\n",
     "id                   status      gap from                gap to                  t                     "
     " "
     "point of a ~           point of b ~\n",
     tabulate_impact<Plane>, tabulate_timeline<Plane>, tabulate_clearance<Vec2>, tabulate_cast<Plane>,
     tabulate_slide<Plane>},
    {"id                   status      t from                 t to                   transition       order "
     "features      point ~                           normal ~\n",
     "id                   initial     t from                 t to                   transition       order "
     "features      point ~                           normal ~\n",
     "id                   status      gap from                gap to                  t                     "
     " "
     "point of a ~                      point of b ~\n",
     tabulate_impact<Space>, tabulate_timeline<Space>, tabulate_clearance<Vec3>, tabulate_cast<Space>,
     tabulate_slide<Space>},
    "id                   what        x from                   x to                     multiplicity signs\n",
    "id                   what        x from                   x to                     value from           "
    "    value to\n",
    "id                   status      t from                 t to                   point ~                  "
    "         "
    "normal ~\n",
    tabulate_roots,
    tabulate_extrema,
    tabulate_linear,
    tabulate_error};

}  // namespace osculate::io
