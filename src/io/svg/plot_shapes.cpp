#include "io/svg/plot_panels.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace osculate::io {
namespace {

constexpr int poses = 9;

struct Box {
  Vec2 least{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  Vec2 most = -least;

  void add(Vec2 p, double radius) {
    least = {std::min(least.x, p.x - radius), std::min(least.y, p.y - radius)};
    most = {std::max(most.x, p.x + radius), std::max(most.y, p.y + radius)};
  }
  [[nodiscard]] bool empty() const { return most.x < least.x; }
  [[nodiscard]] double size() const { return std::max(most.x - least.x, most.y - least.y); }
};

double pose_time(Interval window, int i) { return time_at(window, i / (poses - 1.0)); }

/// The region to show. It covers the paths of both bodies, but of a floor or a far larger body it shows only
/// the part near the other.
Box frame(const Query& query, const Timeline& timeline) {
  std::array<Box, 2> swept;
  for (const int i : {0, 1}) {
    const Body& body = i == 0 ? query.a : query.b;
    for (const Part& part : body.shape.parts()) {
      for (int k = 0; k < poses && !part.half_plane; ++k) {
        for (const Vec2 v : part.vertices)
          swept[i].add(point_at(body.motion, v, pose_time(query.settings.window, k)), part.radius);
      }
    }
  }
  if (swept[1].size() < swept[0].size()) std::swap(swept[0], swept[1]);
  if (swept[0].empty()) std::swap(swept[0], swept[1]);
  Box box = swept[0];
  if (!swept[1].empty() &&
      (swept[1].size() < 16 * box.size() || box.size() == 0 || timeline.events.empty())) {
    box.add(swept[1].least, 0);
    box.add(swept[1].most, 0);
  }
  for (const Event& event : labelled(timeline)) box.add(event.point, box.size() / 10);
  return box;
}

/// Maps world coordinates to pixels. The file holds only pixels, since viewers compute in single precision.
class View {
 public:
  View(const Box& box, Panel panel)
      : world_(0.5 * (box.least + box.most)), centre_{panel.x + panel.width / 2, panel.y + panel.height / 2} {
    const Vec2 size = box.most - box.least;
    const double per_pixel = std::max(size.x / panel.width, size.y / panel.height) * 1.25;
    scale_ = per_pixel > 1e-200 ? 1 / per_pixel : 100;
  }

  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] Vec2 stretch(Vec2 v) const { return {v.x * scale_, -v.y * scale_}; }
  [[nodiscard]] Vec2 pixel(Vec2 p) const { return centre_ + stretch(p - world_); }

 private:
  Vec2 world_;
  Vec2 centre_;
  double scale_;
};

std::string define_shape(const Body& body, int index, const View& view) {
  std::string svg = fmt::format(
      R"(<g id="body{0}" fill="{1}" stroke="{1}" stroke-linejoin="round" stroke-linecap="round">)", index,
      body_colours[index]);
  for (const Part& part : body.shape.parts()) {
    std::vector<Vec2> points;
    for (const Vec2 v : part.vertices) points.push_back(view.stretch(v - body.motion.centre));
    if (part.half_plane) {
      const Vec2 first = part.vertices.front();
      const Vec2 way = *std::ranges::find_if(part.vertices, [first](Vec2 v) { return v != first; }) - first;
      const double angle = std::atan2(-way.y, way.x);
      const Vec2 along = 1e5 * Vec2{std::cos(angle), std::sin(angle)};
      const Vec2 inward{along.y, -along.x};
      points = {points[0] - along, points[0] + along, points[0] + along + inward, points[0] - along + inward};
    }
    // A pale edge shows the seams between parts. A radius is drawn as a wide stroke.
    const bool edged = points.size() > 2 && part.radius == 0 && body.shape.parts().size() > 1;
    const double thinnest = points.size() == 1 ? 7 : points.size() == 2 ? 2.5 : 1;
    svg += fmt::format(R"(<path {}stroke-width="{:.2f}" d="M)", edged ? R"(stroke="#fff" )" : "",
                       std::max(thinnest, 2 * part.radius * view.scale()));
    for (const Vec2 p : points) svg += fmt::format("{:.2f} {:.2f} ", p.x, p.y);
    svg += "z\"/>";
  }
  return svg + "</g>\n";
}

std::string place(const Motion& motion, int index, double t, double opacity, const View& view) {
  const Pose pose = pose_at(motion, t);
  const Vec2 at = view.pixel(pose.position);
  const double degrees = std::atan2(std::sin(pose.angle), std::cos(pose.angle)) * -180 / std::numbers::pi;
  return fmt::format(
      "<use href=\"#body{}\" opacity=\"{}\" transform=\"translate({:.2f} {:.2f}) rotate({:.4f})\"/>\n", index,
      opacity, at.x, at.y, degrees);
}

}  // namespace

std::string draw_shapes(const Query& query, const Timeline& timeline, Panel panel) {
  const Interval window = query.settings.window;
  const View view(frame(query, timeline), panel);
  const double shown = timeline.events.empty() ? window.lo : timeline.events.front().t.lo;
  std::string svg = "<defs>\n<clipPath id=\"scene\">" + panel.rectangle("") + "</clipPath>\n" +
                    define_shape(query.a, 0, view) + define_shape(query.b, 1, view) +
                    "</defs>\n<g clip-path=\"url(#scene)\">\n";
  for (const int i : {0, 1}) {
    const Body& body = i == 0 ? query.a : query.b;
    const Motion& m = body.motion;
    const bool moves = m.velocity != Vec2{} || m.acceleration != Vec2{} || m.angular_velocity != 0;
    const bool tiny = body.shape.parts()[0].vertices.size() <= 2 && !body.shape.parts()[0].half_plane;
    for (int k = 0; moves && k < poses; ++k)
      svg += place(m, i, pose_time(window, k), tiny ? 0.25 : 0.08, view);
    svg += place(m, i, shown, 0.55, view);
  }
  std::size_t number = 0;
  for (const Event& event : labelled(timeline))
    svg += contact_marker(view.pixel(event.point), event.normal, ++number);
  return svg + "</g>\n" + panel.rectangle(R"(fill="none" stroke="#bbb")") +
         body_legend(panel, fmt::format(", darkest at t = {:.6g}", shown + 0.0));
}

}  // namespace osculate::io
