#include "contact/seam_guard.hpp"

#include "contact/proximity.hpp"
#include "numeric/rounding.hpp"

#include <set>

namespace osculate::detail {
namespace {

/// Collects the faces of unrounded solid pieces that a point or a segment may come within `reach` of.
class NearFaces {
 public:
  NearFaces(const Scene& scene, int solid, double reach) : scene_(scene), solid_(solid), reach_(reach) {}

  void add(const Node& thin, Interval span) {
    const Model& model = scene_.model(solid_);
    for (const auto* roots : {&model.outline_roots, &model.seam_roots}) {
      for (const std::uint32_t root : *roots) descend(model.nodes[root], thin, span, 12);
    }
  }

  [[nodiscard]] const std::set<std::uint32_t>& faces() const { return faces_; }

 private:
  void descend(const Node& node, const Node& thin, Interval span, int halvings) {
    scene_.budget().spend(1);
    const Model& model = scene_.model(solid_);
    const Passage passage = scene_.passage(span);
    if ((solid_ == 0 ? least_distance(node, thin, passage) : least_distance(thin, node, passage)) > reach_)
      return;
    if (node.leaf) {
      const Piece& piece = model.pieces[model.faces[node.item].piece];
      if (!piece.is_thin() && piece.radius == 0) faces_.insert(node.item);
    } else if (halvings > 0 && passage.travel(solid_, thin.bound.from) > node.size()) {
      descend(node, thin, {span.lo, middle(span)}, halvings - 1);
      descend(node, thin, {middle(span), span.hi}, halvings - 1);
    } else {
      descend(model.nodes[node.item], thin, span, halvings);
      descend(model.nodes[node.item + 1], thin, span, halvings);
    }
  }

  const Scene& scene_;
  int solid_;
  double reach_;
  std::set<std::uint32_t> faces_;
};

/// The core of the capsule between two faces, if they lie against each other or overlap by less than a point
/// could be seen in. @pre `f` is not a half-plane's.
std::optional<Arrow> core_between(const Model& model, const Face& f, const Face& g, double depth,
                                  double error) {
  if (f.piece == g.piece || dot(f.tangent, g.tangent) > -0.5) return std::nullopt;
  // The stretch of f, by distance from its start, on which each of these linear functions is not negative.
  Interval stretch{0, f.length};
  const auto keep_behind = [&](const Face& face, double way, double least) {
    const double start = way * dot(face.normal(), face.from - f.from) - least;
    const double rate = -way * dot(face.normal(), f.tangent);
    if (rate == 0 && start < 0) stretch.hi = -1;
    if (rate > 0) stretch.lo = std::max(stretch.lo, -start / rate);
    if (rate < 0) stretch.hi = std::min(stretch.hi, -start / rate);
  };
  keep_behind(g, 1, -error);
  keep_behind(g, -1, -2 * depth);
  for (const Face* own : {&f, &g}) {
    for (const Face& face : model.faces_of(model.pieces[own->piece])) {
      if (stretch.lo > stretch.hi) return std::nullopt;
      const bool collinear =
          cross_sign(face.arrow(), own->arrow()) == 0 && dot(face.tangent, own->tangent) > 0;
      if (!collinear) keep_behind(face, 1, 2 * depth);
    }
  }
  if (stretch.lo > stretch.hi) return std::nullopt;
  const auto on_midline = [&](double along) {
    const Vec2 point = f.from + along * f.tangent;
    return point - (dot(g.normal(), g.from - point) / 2) * f.normal();
  };
  return Arrow{on_midline(stretch.lo), on_midline(stretch.hi)};
}

}  // namespace

std::optional<SeamGuard> guard_seams(const Scene& scene, int solid, Interval span) {
  const Model& model = scene.model(solid);
  const Model& other = scene.model(1 - solid);
  const double depth = scene.allowed_depth().nearest() - scene.separation();
  if (!(depth > 0) || !other.has_thin_piece || model.pieces.size() < 2) return std::nullopt;

  SeamGuard guard;
  std::vector<Part> thin;
  NearFaces near(scene, solid, 2 * depth);
  for (const Piece& piece : other.pieces) {
    if (!piece.is_thin() || piece.radius >= depth) continue;
    const Face& face = other.faces[piece.first];
    near.add(make_leaf({face.from, face.to, 0}, 0, 0, false), span);
    thin.push_back(other.parts[piece.part]);
    guard.thin_parts.push_back(piece.part);
  }

  std::vector<Part> capsules;
  const double error = 16 * roundoff * ShapeData::of(scene.body(solid).shape).reach();
  const auto is_bounded = [&](std::uint32_t face) {
    return model.pieces[model.faces[face].piece].form == Form::polygon;
  };
  for (const std::uint32_t f : near.faces()) {
    scene.budget().spend(near.faces().size() / 4);
    for (const std::uint32_t g : near.faces()) {
      if (!is_bounded(f) || (is_bounded(g) && g < f)) continue;
      if (const std::optional<Arrow> core =
              core_between(model, model.faces[f], model.faces[g], depth, error)) {
        capsules.push_back({{core->from, core->to}, depth});
        guard.seams.push_back(scene.edge_feature(solid, f, core->from));
      }
    }
  }
  if (capsules.empty()) return std::nullopt;
  guard.solid = solid;
  guard.bodies[solid] = {Shape(std::move(capsules)), scene.body(solid).motion};
  guard.bodies[1 - solid] = {Shape(std::move(thin)), scene.body(1 - solid).motion};
  return guard;
}

void SeamGuard::translate(Touch& touch) const {
  // The way out is along the seam, however near the side of its capsule the point came.
  const Contact& first = touch.contacts[0];
  const Body& body = bodies[solid];
  const std::vector<Vec2>& core = body.shape.parts()[(solid == 0 ? first.a : first.b).part].vertices;
  const double angle = pose_at(body.motion, touch.t.lo).angle;
  const Vec2 along = rotated(unit(core[1] - core[0]), {std::cos(angle), std::sin(angle)});
  if (core[0] != core[1]) touch.normal = dot(along, first.normal) < 0 ? -along : along;

  std::vector<Contact> contacts(touch.contacts.begin(), touch.contacts.end());
  for (Contact& contact : contacts) {
    Feature& on_solid = solid == 0 ? contact.a : contact.b;
    Feature& on_thin = solid == 0 ? contact.b : contact.a;
    on_solid = seams[on_solid.part];
    on_thin.part = thin_parts[on_thin.part];
    contact.normal = touch.normal;
  }
  touch.features = Features::vertex_edge;
  touch.contacts = Contacts(std::move(contacts));
}

}  // namespace osculate::detail
