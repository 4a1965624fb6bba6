// Box2D's `b2TimeOfImpact` as an adapter for `osculate fuzz`: a query on each line in, an answer on each line
// out. Box2D stops about `b2_linearSlop` short of a touch, so give it `--margin 0.01`.

#include <box2d/b2_time_of_impact.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <vector>

namespace {

using Json = simdjson::ondemand::value;
using Point = std::complex<double>;

/// What Box2D does not claim to do.
struct Unsupported {};

/// simdjson's own conversion misreads some numbers of 20 digits or more, so this takes their text.
double number(Json value) {
  const std::string_view text = value.raw_json_token();
  double x = 0;
  std::from_chars(text.data(), text.data() + text.size(), x);
  return x;
}

Point point(Json pair) {
  std::vector<double> xy;
  for (const Json item : pair.get_array()) xy.push_back(number(item));
  return {xy.at(0), xy.at(1)};
}

double number(Json object, const char* key) {
  Json value;
  return object[key].get(value) == simdjson::SUCCESS ? number(value) : 0;
}

Point point(Json object, const char* key) {
  Json value;
  return object[key].get(value) == simdjson::SUCCESS ? point(value) : 0;
}

/// Floats cannot hold Box2D's slop far from the origin.
b2Vec2 narrowed(Point p) {
  if (std::abs(p) > 1000) throw Unsupported();
  return {static_cast<float>(p.real()), static_cast<float>(p.imag())};
}

struct Convex {
  explicit Convex(Json part) : radius(number(part, "radius")) {
    std::vector<Point> ring;
    for (const Json vertex : part["vertices"].get_array()) ring.push_back(point(vertex));
    bool turns_left = false;
    bool turns_right = false;
    for (std::size_t i = 0, n = ring.size(); i < n; ++i) {
      const double turn = std::imag(std::conj(ring[(i + 1) % n] - ring[i]) * (ring[(i + 2) % n] - ring[i]));
      turns_left = turns_left || turn > 0;
      turns_right = turns_right || turn < 0;
      vertices.push_back(narrowed(ring[i]));
    }
    if ((turns_left && turns_right) || part["half_plane"].error() == 0) throw Unsupported();
  }

  void fill(b2DistanceProxy& proxy, double separation) const {
    proxy.Set(vertices.data(), static_cast<int>(vertices.size()),
              b2_polygonRadius + static_cast<float>(radius + separation));
  }

  std::vector<b2Vec2> vertices;
  double radius;
};

std::vector<Convex> parts_of(Json body) {
  Json list;
  if (body["parts"].get(list) != simdjson::SUCCESS) return {Convex(body)};
  std::vector<Convex> parts;
  for (const Json part : list.get_array()) parts.emplace_back(part);
  return parts;
}

b2Sweep sweep_of(Json body, double start, double end) {
  if (point(body, "acceleration") != 0.0) throw Unsupported();
  const Point position = point(body, "position");
  const Point velocity = point(body, "velocity");
  const double first_angle = number(body, "angle");
  const double spin = number(body, "angular_velocity");
  const auto centre = [&](double t) { return narrowed(position + t * velocity); };
  const auto angle = [&](double t) { return static_cast<float>(first_angle + t * spin); };
  return {narrowed(point(body, "centre")), centre(start), centre(end), angle(start), angle(end), 0};
}

void answer(Json query) {
  const Point window = point(Json(query["window"]));
  const double start = window.real();
  const double end = window.imag();
  const double separation = number(query, "separation");
  b2TOIInput input{{}, {}, sweep_of(query["a"], start, end), sweep_of(query["b"], start, end), 1};
  const std::vector<Convex> parts_a = parts_of(query["a"]);
  const std::vector<Convex> parts_b = parts_of(query["b"]);
  double first = HUGE_VAL;
  for (const Convex& a : parts_a) {
    for (const Convex& b : parts_b) {
      a.fill(input.proxyA, separation);
      b.fill(input.proxyB, 0);
      b2TOIOutput output{};
      b2TimeOfImpact(&output, &input);
      // A search that gave up counts in Box2D's favour, as a stop at the time it reached.
      if (output.state != b2TOIOutput::e_separated) first = std::min<double>(first, output.t);
    }
  }
  if (first > 1) {
    std::cout << R"({"status":"miss"})";
  } else {
    std::cout << R"({"status":"hit","t":)" << std::setprecision(17) << start + first * (end - start) << '}';
  }
}

}  // namespace

int main() {
  simdjson::ondemand::parser parser;
  for (std::string line; std::getline(std::cin, line); std::cout << std::endl) {
    try {
      const simdjson::padded_string text(line);
      simdjson::ondemand::document query = parser.iterate(text);
      answer(query);
    } catch (const Unsupported&) {
      std::cout << R"({"status":"unsupported"})";
    }
  }
}
