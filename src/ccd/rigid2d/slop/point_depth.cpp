#include "ccd/rigid2d/slop/point_depth.hpp"

#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "ccd/rigid2d/shape/surface.hpp"
#include "numeric/rounding.hpp"

#include <set>

namespace osculate::detail {
namespace {

/// Follows one point into one solid body. In `bodies_` the solid is body 0, and there is no separation or
/// slop. A piece's core is the piece without its radius.
class PointDepthSearch {
 public:
  PointDepthSearch(const QueryContext& context, const Body& solid, const Body& point, BudgetMeter& budget)
      : settings_{.window = context.settings().window, .tolerance = context.settings().tolerance},
        bodies_(solid, point, local_time_for(solid, point, settings_.window), 0, budget),
        point_(bodies_.shape(1).nodes[bodies_.shape(1).piece_roots[0]]) {}

  /// How far inside the surface the point starts, plus room for rounding. It is 0 if the point is in no
  /// piece's core.
  double starting_depth(double guess) {
    const Instant start(bodies_.local_time().local(settings_.window.lo));
    if (!is_inside(start, infinity)) return 0;
    const MotionBounds motion_bounds = bodies_.motion_bounds(start.bounds());
    const Vec2 point = motion_bounds.position(0, point_.bound.from);
    // The search widens until it finds the surface. The error is more than 2^-47 of the scene's size, so the
    // last reach covers the whole scene.
    for (double reach = std::max(guess, motion_bounds.error()); reach < 0x1p52 * motion_bounds.error();
         reach *= 4) {
      double least = infinity;
      for (const SurfaceSegment& stretch : surface_near(start.bounds(), reach)) {
        least = std::min(least, distance_to({stretch.from, stretch.to}, point) + radius_at(stretch));
      }
      if (least <= reach) return least + 2 * motion_bounds.error();
    }
    return 0;
  }

  std::optional<Touch> first_below(double depth, double latest) {
    const Interval span = bodies_.local_time().local(Interval{settings_.window.lo, latest});
    // Where there is no crack, the exact depth must decide. So this test allows more than its own rounding
    // error.
    depth += 2 * bodies_.motion_bounds({span.lo, span.lo}).error();
    std::vector<SurfaceSegment> surface = surface_near(span, 2 * depth);
    // Where the radius is larger than the depth, the point is too deep in the piece itself before it reaches
    // the core.
    const double thinnest = depth / 16;
    std::erase_if(surface,
                  [&](const SurfaceSegment& stretch) { return radius_at(stretch) > depth + thinnest; });
    if (surface.empty()) return std::nullopt;
    std::vector<Part> capsules;
    capsules.reserve(surface.size());
    for (const SurfaceSegment& stretch : surface)
      capsules.push_back({{stretch.from, stretch.to}, std::max(depth - radius_at(stretch), thinnest)});
    const Body lining{Shape(std::move(capsules)), bodies_.body(0).motion};

    QueryContext context(lining, bodies_.body(1), settings_, settings_.window.lo, bodies_.budget());
    while (Instant* instant = context.next()) {
      if (instant->lo() > bodies_.local_time().local(latest)) break;
      ContactClassifier classifier(context.bodies(), *instant);
      if (classifier.state(Side::at) != State::touching || classifier.state(Side::after) != State::apart)
        continue;
      if (!is_inside(*instant, thinnest / 2)) continue;
      Touch touch;
      classifier.describe(touch);
      touch.t = context.bracket(*instant);
      const SurfaceSegment& stretch = surface[touch.contacts[0].a.part];
      const Vec2 normal = -touch.normal;
      const Vec2 point = touch.point + depth / 2 * normal;
      touch.contacts = Contacts(Contact{
          point, normal, bodies_.edge_feature(0, stretch.face, 0.5 * (stretch.from + stretch.to)), {}});
      return touch;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] double radius_at(const SurfaceSegment& stretch) const {
    return bodies_.shape(0).pieces[bodies_.shape(0).faces[stretch.face].piece].radius;
  }

  /// Whether the point is in a core, or in a crack that the surface treats as closed. It must be within
  /// `most` of a core.
  [[nodiscard]] bool is_inside(const Instant& instant, double most) const {
    const MotionBounds motion_bounds = bodies_.motion_bounds(instant.bounds());
    return is_covered(bodies_.shape(0), motion_bounds.position(0, point_.bound.from),
                      std::min(8 * motion_bounds.slack(), most), bodies_.budget());
  }

  /// The surface along the faces that may come within `reach` of the point.
  std::vector<SurfaceSegment> surface_near(Interval span, double reach) {
    const ConvexPieces& shape = bodies_.shape(0);
    std::set<std::uint32_t> faces;
    for (const std::uint32_t root : shape.outline_roots) collect(shape.nodes[root], span, reach, 12, faces);
    const MotionBounds motion_bounds = bodies_.motion_bounds(span);
    std::vector<SurfaceSegment> surface;
    for (const std::uint32_t index : faces) {
      const Face& face = shape.faces[index];
      Interval extent{0, face.length};
      if (shape.pieces[face.piece].form == Form::half_plane) {
        extent = bodies_.estimate({FeaturePair::Kind::past_start, 0, index, 0}, motion_bounds) +
                 Interval{-reach, reach};
      }
      append_surface(shape, index, extent, surface, bodies_.budget());
    }
    return surface;
  }

  void collect(const Node& node, Interval span, double reach, int halvings,
               std::set<std::uint32_t>& faces) const {
    bodies_.budget().spend(1);
    const ConvexPieces& shape = bodies_.shape(0);
    const MotionBounds motion_bounds = bodies_.motion_bounds(span);
    if (least_distance(node, point_, motion_bounds) > reach) return;
    if (node.leaf) {
      const Piece& piece = shape.pieces[shape.faces[node.item].piece];
      if (!piece.is_thin()) faces.insert(node.item);
    } else if (halvings > 0 && motion_bounds.travel(0, point_.bound.from) > node.size() + reach) {
      collect(node, {span.lo, middle(span)}, reach, halvings - 1, faces);
      collect(node, {middle(span), span.hi}, reach, halvings - 1, faces);
    } else {
      collect(shape.nodes[node.item], span, reach, halvings, faces);
      collect(shape.nodes[node.item + 1], span, reach, halvings, faces);
    }
  }

  Settings settings_;
  BodyPair bodies_;
  const Node& point_;
};

/// Converts the touch at which a point leaves the lining into the hit at which it enters the body.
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

std::optional<Touch> follow_vertex(QueryContext& context, int solid, std::uint32_t vertex, double latest) {
  const BodyPair& bodies = context.bodies();
  const ConvexPieces& shape = bodies.shape(1 - solid);
  const Piece& piece = shape.pieces[shape.faces[vertex].piece];
  const double radius_and_separation = piece.radius + bodies.separation();
  const double allowed = bodies.allowed_depth().nearest() - radius_and_separation;
  // A piece with a large radius needs no test: if it goes in, it is soon deep in some single piece of the
  // body.
  if (!piece.is_thin() || allowed < -context.settings().slop / 16) return std::nullopt;

  const Body point{Shape::point(shape.faces[vertex].from), bodies.body(1 - solid).motion};
  PointDepthSearch search(context, bodies.body(solid), point, bodies.budget());
  const double slop = context.settings().slop;
  const double initial_depth = search.starting_depth(slop);
  const double depth = std::max({allowed, initial_depth > 0 ? initial_depth + slop : 0, slop / 16});
  const std::optional<Touch> touch = search.first_below(depth, latest);
  return touch ? std::optional(as_entry(*touch, solid, bodies.vertex_feature(1 - solid, vertex)))
               : std::nullopt;
}

}  // namespace

std::optional<Touch> first_too_deep_point(QueryContext& context, double latest) {
  const BodyPair& bodies = context.bodies();
  std::optional<Touch> first;
  for (const int solid : {0, 1}) {
    if (bodies.allowed_depth().is_zero() || bodies.shape(solid).parts.size() < 2 ||
        !bodies.shape(1 - solid).has_thin_piece)
      continue;
    for (std::uint32_t vertex = 0; vertex < bodies.shape(1 - solid).faces.size(); ++vertex) {
      if (std::optional<Touch> touch = follow_vertex(context, solid, vertex, first ? first->t.lo : latest))
        first = std::move(touch);
    }
  }
  return first;
}

}  // namespace osculate::detail
