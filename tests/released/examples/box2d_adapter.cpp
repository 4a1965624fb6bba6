// Box2D's `b2TimeOfImpact` as an adapter for `osculate fuzz`: a query on each line in, an answer on each line
// out. Box2D stops about `b2_linearSlop` short of a touch, so give it `--margin 0.01`.

#include <box2d/b2_time_of_impact.h>
#include <simdjson.h>

#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <vector>

namespace {

using Json = simdjson::dom::element;
using Point = std::complex<double>;

/// What Box2D does not claim to do.
struct Unsupported {};

double number(Json object, const char* key) { return object[key].error() != 0 ? 0 : double(object[key]); }
Point point(Json pair) { return {pair.at(0), pair.at(1)}; }
Point point(Json object, const char* key) { return object[key].error() != 0 ? 0 : point(object[key]); }

/// Floats cannot hold Box2D's slop far from the origin.
b2Vec2 narrowed(Point p) {
  if (std::abs(p) > 1000) throw Unsupported();
  return {static_cast<float>(p.real()), static_cast<float>(p.imag())};
}

struct Convex {
  explicit Convex(Json part) : radius(number(part, "radius")) {
    std::vector<Point> ring;
    for (const Json vertex : part["vertices"]) ring.push_back(point(vertex));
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
  if (body["parts"].error() != 0) return {Convex(body)};
  std::vector<Convex> parts;
  for (const Json part : body["parts"]) parts.emplace_back(part);
  return parts;
}

b2Sweep sweep_of(Json body, double start, double end) {
  if (point(body, "acceleration") != 0.0) throw Unsupported();
  const auto centre = [&](double t) {
    return narrowed(point(body, "position") + t * point(body, "velocity"));
  };
  const auto angle = [&](double t) {
    return static_cast<float>(number(body, "angle") + t * number(body, "angular_velocity"));
  };
  return {narrowed(point(body, "centre")), centre(start), centre(end), angle(start), angle(end), 0};
}

void answer(Json query) {
  const double start = query["window"].at(0);
  const double end = query["window"].at(1);
  b2TOIInput input{{}, {}, sweep_of(query["a"], start, end), sweep_of(query["b"], start, end), 1};
  double first = HUGE_VAL;
  for (const Convex& a : parts_of(query["a"])) {
    for (const Convex& b : parts_of(query["b"])) {
      a.fill(input.proxyA, number(query, "separation"));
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
  simdjson::dom::parser parser;
  for (std::string line; std::getline(std::cin, line); std::cout << std::endl) {
    try {
      answer(parser.parse(line));
    } catch (const Unsupported&) {
      std::cout << R"({"status":"unsupported"})";
    }
  }
}
