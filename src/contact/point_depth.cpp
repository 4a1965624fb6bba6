#include "contact/point_depth.hpp"

#include "contact/encounter.hpp"
#include "contact/proximity.hpp"
#include "geometry/surface.hpp"
#include "numeric/rounding.hpp"

#include <set>

namespace osculate::detail {
namespace {

/// One point against one body. The scene has the body first, and no separation or slop.
class Probing {
 public:
  Probing(const Inquiry& inquiry, const Body& solid, const Body& point, BudgetMeter& budget)
      : settings_{.window = inquiry.settings().window, .tolerance = inquiry.settings().tolerance},
        scene_(solid, point, clock_for(solid, point, settings_.window), 0, budget),
        point_(scene_.model(1).nodes[scene_.model(1).piece_roots[0]]) {}

  /// How far inside the surface the point starts, with room for rounding; 0 if it is in no piece's core.
  double starting_depth(double guess) {
    const Instant start(scene_.clock().local(settings_.window.lo));
    if (!is_inside(start, infinity)) return 0;
    const Passage passage = scene_.passage(start.bounds());
    const Vec2 point = passage.position(0, point_.bound.from);
    // The search widens until it finds the surface. The error is more than 2^-47 of the scene's size.
    for (double reach = std::max(guess, passage.error()); reach < 0x1p52 * passage.error(); reach *= 4) {
      double least = infinity;
      for (const Stretch& stretch : surface_near(start.bounds(), reach)) {
        least = std::min(least, distance_to({stretch.from, stretch.to}, point) + radius_at(stretch));
      }
      if (least <= reach) return least + 2 * passage.error();
    }
    return 0;
  }

  std::optional<Touch> first_below(double depth, double latest) {
    const Interval span = scene_.clock().local(Interval{settings_.window.lo, latest});
    // Where there is no crack, the exact depth must decide. So this rule waits for more than its rounding.
    depth += 2 * scene_.passage({span.lo, span.lo}).error();
    std::vector<Stretch> surface = surface_near(span, 2 * depth);
    // Under a larger radius than that, a point is too deep in the piece itself before it reaches the core.
    const double thinnest = depth / 16;
    std::erase_if(surface, [&](const Stretch& stretch) { return radius_at(stretch) > depth + thinnest; });
    if (surface.empty()) return std::nullopt;
    std::vector<Part> capsules;
    capsules.reserve(surface.size());
    for (const Stretch& stretch : surface)
      capsules.push_back({{stretch.from, stretch.to}, std::max(depth - radius_at(stretch), thinnest)});
    const Body lining{Shape(std::move(capsules)), scene_.body(0).motion};

    Inquiry inquiry(lining, scene_.body(1), settings_, settings_.window.lo, scene_.budget());
    while (Instant* instant = inquiry.next()) {
      if (instant->lo() > scene_.clock().local(latest)) break;
      Encounter encounter(inquiry.scene(), *instant);
      if (encounter.state(Side::at) != State::touching || encounter.state(Side::after) != State::apart)
        continue;
      if (!is_inside(*instant, thinnest / 2)) continue;
      Touch touch;
      encounter.describe(touch);
      touch.t = inquiry.bracket(*instant);
      const Stretch& stretch = surface[touch.contacts[0].a.part];
      const Vec2 normal = -touch.normal;
      const Vec2 point = touch.point + depth / 2 * normal;
      touch.contacts = Contacts(Contact{
          point, normal, scene_.edge_feature(0, stretch.face, 0.5 * (stretch.from + stretch.to)), {}});
      return touch;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] double radius_at(const Stretch& stretch) const {
    return scene_.model(0).pieces[scene_.model(0).faces[stretch.face].piece].radius;
  }

  /// Whether the point is in a core, or in a crack that the surface takes as closed and that is within
  /// `most`.
  [[nodiscard]] bool is_inside(const Instant& instant, double most) const {
    const Passage passage = scene_.passage(instant.bounds());
    return is_covered(scene_.model(0), passage.position(0, point_.bound.from),
                      std::min(8 * passage.slack(), most), scene_.budget());
  }

  /// The surface along the faces that the point may come within `reach` of.
  std::vector<Stretch> surface_near(Interval span, double reach) {
    const Model& model = scene_.model(0);
    std::set<std::uint32_t> faces;
    for (const std::uint32_t root : model.outline_roots) collect(model.nodes[root], span, reach, 12, faces);
    const Passage passage = scene_.passage(span);
    std::vector<Stretch> surface;
    for (const std::uint32_t index : faces) {
      const Face& face = model.faces[index];
      Interval extent{0, face.length};
      if (model.pieces[face.piece].form == Form::half_plane) {
        extent = scene_.estimate({Probe::Kind::past_start, 0, index, 0}, passage) + Interval{-reach, reach};
      }
      add_surface(model, index, extent, surface, scene_.budget());
    }
    return surface;
  }

  void collect(const Node& node, Interval span, double reach, int halvings,
               std::set<std::uint32_t>& faces) const {
    scene_.budget().spend(1);
    const Model& model = scene_.model(0);
    const Passage passage = scene_.passage(span);
    if (least_distance(node, point_, passage) > reach) return;
    if (node.leaf) {
      const Piece& piece = model.pieces[model.faces[node.item].piece];
      if (!piece.is_thin()) faces.insert(node.item);
    } else if (halvings > 0 && passage.travel(0, point_.bound.from) > node.size() + reach) {
      collect(node, {span.lo, middle(span)}, reach, halvings - 1, faces);
      collect(node, {middle(span), span.hi}, reach, halvings - 1, faces);
    } else {
      collect(model.nodes[node.item], span, reach, halvings, faces);
      collect(model.nodes[node.item + 1], span, reach, halvings, faces);
    }
  }

  Settings settings_;
  Scene scene_;
  const Node& point_;
};

/// Turns a point's way out of the lining into its way into the body.
Touch as_entry(Touch touch, int solid, Feature vertex) {
  Contact contact = touch.contacts[0];
  contact.b = vertex;
  if (solid == 1) contact = {contact.point, -contact.normal, contact.b, contact.a};
  touch.point = contact.point;
  touch.normal = contact.normal;
  touch.contacts = Contacts(contact);
  touch.features = Features::vertex_edge;
  touch.before = State::apart;
  touch.after = State::penetrating;
  touch.transition = Transition::entering;
  touch.sign = -1;
  return touch;
}

std::optional<Touch> follow_vertex(Inquiry& inquiry, int solid, std::uint32_t vertex, double latest) {
  const Scene& scene = inquiry.scene();
  const Model& model = scene.model(1 - solid);
  const Piece& piece = model.pieces[model.faces[vertex].piece];
  const double cushion = piece.radius + scene.separation();
  const double allowed = scene.allowed_depth().nearest() - cushion;
  // A well rounded piece that goes in is soon deep in some piece of the body.
  if (!piece.is_thin() || allowed < -inquiry.settings().slop / 16) return std::nullopt;

  const Body point{Shape::point(model.faces[vertex].from), scene.body(1 - solid).motion};
  Probing probing(inquiry, scene.body(solid), point, scene.budget());
  const double slop = inquiry.settings().slop;
  const double already = probing.starting_depth(slop);
  const double depth = std::max({allowed, already > 0 ? already + slop : 0, slop / 16});
  const std::optional<Touch> touch = probing.first_below(depth, latest);
  return touch ? std::optional(as_entry(*touch, solid, scene.vertex_feature(1 - solid, vertex)))
               : std::nullopt;
}

}  // namespace

std::optional<Touch> first_sunken_point(Inquiry& inquiry, double latest) {
  const Scene& scene = inquiry.scene();
  std::optional<Touch> first;
  for (const int solid : {0, 1}) {
    if (scene.allowed_depth().is_zero() || scene.model(solid).parts.size() < 2 ||
        !scene.model(1 - solid).has_thin_piece)
      continue;
    for (std::uint32_t vertex = 0; vertex < scene.model(1 - solid).faces.size(); ++vertex) {
      if (std::optional<Touch> touch = follow_vertex(inquiry, solid, vertex, first ? first->t.lo : latest))
        first = std::move(touch);
    }
  }
  return first;
}

}  // namespace osculate::detail
