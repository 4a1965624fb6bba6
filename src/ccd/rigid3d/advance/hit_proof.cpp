// The proof works in the turning frame of body a, where only b moves. It computes everything at the start of
// the bracket, and bounds how far each quantity can be from that value anywhere in the bracket.
// docs/space-filter.md derives the bounds.

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {
namespace {

using Kind = space::Feature::Kind;

/// The dimension of a feature.
int dimension_of(Kind kind) { return static_cast<int>(kind); }

/// A vertex, an edge or a face of one part.
struct Candidate {
  Kind kind;
  /// The corners. Those of a face are in anticlockwise order, as the other body sees them. A half-space has
  /// none.
  std::span<const std::uint32_t> corners;
  std::array<std::uint32_t, SupportTable::block_size>
      few;                     ///< Holds the corners, if the polytope need not be read.
  std::array<Vec3, 3> points;  ///< As many points as span the feature.
};

/// The nearest points of the point, line or plane of one feature and that of another.
struct Nearest {
  Vec3 normal;  ///< From a to b.
  Vec3 on_a;
  Vec3 on_b;
  /// The sum of the absolute values of the weights with which a point on a face is made from its corners.
  double weights = 1;
  /// The normal's error is at most these times the errors of an edge's direction, and of an edge's or a
  /// point's place.
  double per_turn = 0;
  double per_edge_shift = 0;
  double per_shift = 0;
};

double norm(Vec3 v) { return std::sqrt(dot(v, v)); }

/// Sets the normal to that of two edges, on the side of `towards`. Returns the inverse of their cross
/// product's length, with the sign of that side.
double set_normal(Vec3 first, Vec3 second, Vec3 towards, Nearest& nearest) {
  const Vec3 product = cross(first, second);
  const double inverse = std::copysign(1 / norm(product), dot(product, towards));
  nearest.normal = inverse * product;
  const double sizes = taxicab(first) * taxicab(second);
  nearest.per_turn = 5 * sizes * std::abs(inverse);
  nearest.per_edge_shift = 2.5 * (taxicab(first) + taxicab(second)) * std::abs(inverse);
  return inverse;
}

/// The point of a triangle's plane that is nearest `point`.
Vec3 nearest_on_face(const std::array<Vec3, 3>& face, Vec3 point, Vec3 axis, Nearest& nearest) {
  const Vec3 e1 = face[1] - face[0];
  const Vec3 e2 = face[2] - face[0];
  const double inverse = set_normal(e1, e2, axis, nearest);
  const Vec3 across = inverse * cross(nearest.normal, point - face[0]);
  const double w1 = dot(across, e2);
  const double w2 = -dot(across, e1);
  nearest.weights = std::abs(w1) + std::abs(w2) + std::abs(1 - w1 - w2);
  return face[0] + w1 * e1 + w2 * e2;
}

/// The point of a vertex or of an edge's line that is nearest `point`. `side` is 1 if the point belongs to b.
Vec3 nearest_on_rim(const Candidate& rim, Vec3 point, double side, Nearest& nearest) {
  const Vec3 from = point - rim.points[0];
  Vec3 found = rim.points[0];
  double lever = 0;
  double inverse_length = 0;
  if (rim.kind == Kind::edge) {
    const Vec3 edge = rim.points[1] - rim.points[0];
    inverse_length = 1 / norm(edge);
    found = found + dot(from, edge) * inverse_length * inverse_length * edge;
    lever = taxicab(from);
  }
  const double inverse = 1 / norm(point - found);
  nearest.normal = side * inverse * (point - found);
  nearest.per_shift = 2.5 * inverse;
  nearest.per_turn = 2 * lever * nearest.per_shift;
  nearest.per_edge_shift = nearest.per_turn * inverse_length;
  return found;
}

/// @pre The dimensions of the features add up to at most 2.
Nearest nearest_of(const Candidate& a, const Candidate& b, const Approach& approach) {
  Nearest nearest{.normal = approach.axis, .on_a = a.points[0], .on_b = b.points[0]};
  if (approach.a.part->is_half_space) {
    nearest.on_a = nearest.on_b - dot(nearest.normal, nearest.on_b - a.points[0]) * nearest.normal;
  } else if (a.kind == Kind::face) {
    nearest.on_a = nearest_on_face(a.points, b.points[0], approach.axis, nearest);
  } else if (b.kind == Kind::face) {
    nearest.on_b = nearest_on_face(b.points, a.points[0], approach.axis, nearest);
  } else if (b.kind == Kind::vertex) {
    nearest.on_a = nearest_on_rim(a, b.points[0], 1, nearest);
  } else if (a.kind == Kind::vertex) {
    nearest.on_b = nearest_on_rim(b, a.points[0], -1, nearest);
  } else {
    const Vec3 of_a = a.points[1] - a.points[0];
    const Vec3 of_b = b.points[1] - b.points[0];
    const double inverse = set_normal(of_a, of_b, approach.axis, nearest);
    const Vec3 across = inverse * cross(nearest.normal, b.points[0] - a.points[0]);
    const double along_a = dot(across, of_b);
    const double along_b = dot(across, of_a);
    nearest.on_a = a.points[0] + along_a * of_a;
    nearest.on_b = b.points[0] + along_b * of_b;
    nearest.weights =
        std::max(std::abs(along_a) + std::abs(1 - along_a), std::abs(along_b) + std::abs(1 - along_b));
  }
  return nearest;
}

/// The corners of the face that has exactly these vertices and faces that way, or none.
std::span<const std::uint32_t> face_with(const Polytope& polytope, std::span<const std::uint32_t> vertices,
                                         Vec3 outwards) {
  const auto is_listed = [&](std::uint32_t vertex) {
    return std::ranges::find(vertices, vertex) != vertices.end();
  };
  for (const Polytope::Link link : polytope.links_of(vertices[0])) {
    if (!is_listed(link.neighbour)) continue;
    for (const std::uint32_t face : polytope.edges[link.edge].faces) {
      const std::span<const std::uint32_t> corners = polytope.corners_of(face);
      if (corners.size() == vertices.size() && dot(polytope.faces[face].normal, outwards) > 0 &&
          std::ranges::all_of(corners, is_listed))
        return corners;
    }
  }
  return {};
}

/// The vertices in an order around their feature, the lowest number first, or none if they are not a
/// feature's.
/// @pre There are at most three, or the table has one block.
std::span<const std::uint32_t> corners_in_order(const SupportTable& table,
                                                std::span<const std::uint32_t> vertices,
                                                std::span<std::uint32_t> room) {
  const std::span<std::uint32_t> corners = room.first(vertices.size());
  if (vertices.size() <= 3) {
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      corners[i] = vertices[i];
      for (std::size_t j = i; j > 0 && corners[j] < corners[j - 1]; --j)
        std::swap(corners[j], corners[j - 1]);
    }
    return corners;
  }
  std::uint32_t members = 0;
  for (const std::uint32_t vertex : vertices) members |= 1U << vertex;
  for (const SupportTable::Polygon polygon : table.polygons) {
    if (polygon.members != members) continue;
    for (std::uint32_t i = 0; i < corners.size(); ++i) corners[i] = polygon.corner(i);
    return corners;
  }
  return {};
}

class HitProof {
 public:
  HitProof(const Approach& approach, double width)
      : approach_(approach),
        width_(width),
        error_(approach.epsilon * approach.size),
        speed_(approach.most_speed + approach.rates * approach.size),
        shift_(speed_ * width + error_),
        turn_(approach.rates * width + approach.epsilon) {}

  /// Finds the two features and their nearest points. Returns false if they cannot have a single contact.
  bool propose(const std::array<TopVertices, 2>& tops) {
    if (!read_feature(0, tops[0]) || !read_feature(1, tops[1])) return false;
    const int dimensions = dimension_of(features_[0].kind) + dimension_of(features_[1].kind);
    const bool can_penetrate = dimensions == 2 && (part(0).is_solid || part(1).is_solid);
    if (dimensions > 2 || !(approach_.clearance > 0 || can_penetrate)) return false;
    nearest_ = nearest_of(features_[0], features_[1], approach_);
    wobble_ = approach_.epsilon + nearest_.per_turn * turn_ + nearest_.per_edge_shift * 2 * error_ +
              nearest_.per_shift * 2 * shift_;
    // The bounds on the normal are of first order. Also, the crossing of edges that are nearly parallel is
    // too ill-conditioned to report.
    const bool are_edges = features_[0].kind == Kind::edge && features_[1].kind == Kind::edge;
    return wobble_ < 0x1p-10 && nearest_.per_turn < (are_edges ? 0x1p15 : 0x1p24);
  }

  /// Whether every other vertex of a body stays strictly behind its feature, along the normal.
  [[nodiscard]] bool is_exposed(int body, const TopVertices& top) const {
    if (part(body).is_half_space) return true;
    const double height = dot(outwards(body), part(body).vertex(features_[body].corners[0]));
    const double tilt = taxicab(nearest_.normal - approach_.axis) + wobble_ + turn_;
    return top.next_height < height - (2 * (body == 0 ? approach_.a : approach_.b).arm * tilt + error_);
  }

  /// Whether the nearest point of a body's feature stays strictly inside it.
  [[nodiscard]] bool is_interior(int body) const {
    const Candidate& own = features_[body];
    const Candidate& other = features_[1 - body];
    const auto& [from, to, unused] = own.points;
    if (own.kind == Kind::vertex) return true;
    if (own.kind == Kind::edge && other.kind == Kind::vertex)
      return is_ahead(from, to, other.points[0]) && is_ahead(to, from, other.points[0]);
    if (own.kind == Kind::edge)
      return side_of(other.points[0], other.points[1], from) * side_of(other.points[0], other.points[1], to) <
             0;
    if (own.corners.empty()) return true;
    const int inside = body == 0 ? 1 : -1;
    Vec3 last = place(body, own.corners.back());
    for (const std::uint32_t corner : own.corners) {
      const Vec3 next = place(body, corner);
      if (side_of(last, next, other.points[0]) != inside) return false;
      last = next;
    }
    return true;
  }

  /// The estimated time from the bracket's start to the root, if the gap of the two features is proved to be
  /// positive at the start, to fall throughout, and to end negative.
  [[nodiscard]] std::optional<double> time_to_root() const {
    const Vec3 between = nearest_.on_b - nearest_.on_a;
    const double distance = dot(nearest_.normal, between);
    const double aside = taxicab(between - distance * nearest_.normal) + wobble_ * std::abs(distance) +
                         error_ * nearest_.weights;
    const double gap = distance - approach_.clearance;
    const double gap_error = error_ * (1 + nearest_.weights) / 2 + wobble_ * aside;

    const double slope = dot(nearest_.normal, velocity_at(nearest_.on_b));
    const double acceleration =
        approach_.most_acceleration + approach_.rates * (approach_.most_speed + speed_);
    const double slope_error =
        (wobble_ + approach_.epsilon * nearest_.weights) * speed_ + acceleration * width_;
    // The most that the gap can change in the bracket, at its highest slope.
    const double change = (slope + slope_error) * width_ + wobble_ * (aside + shift_);
    if (!(gap - gap_error > 0 && gap + gap_error + change < 0)) return std::nullopt;
    return -gap / slope;
  }

  /// The nearest points at a time `delay` after the bracket's start.
  [[nodiscard]] Nearest nearest_after(double delay) const {
    Candidate moved = features_[1];
    for (int i = 0; i <= dimension_of(moved.kind); ++i)
      moved.points[i] = moved.points[i] + delay * velocity_at(moved.points[i]);
    return nearest_of(features_[0], moved, approach_);
  }

  /// The contact at the root, which is about `delay` after the bracket's start.
  [[nodiscard]] space::Contact contact_after(double delay) const {
    Nearest nearest = nearest_after(delay);
    // A very fast body sees the gap bend even within the bracket, so Newton's method goes on.
    for (int iteration = 0; iteration < 4; ++iteration) {
      const double gap = dot(nearest.normal, nearest.on_b - nearest.on_a) - approach_.clearance;
      if (!(std::abs(gap) > error_ / 64)) break;
      delay = std::clamp(delay - gap / dot(nearest.normal, velocity_at(nearest.on_b)), 0.0, width_);
      nearest = nearest_after(delay);
    }
    const Vec3 point =
        0.5 * (nearest.on_a + nearest.on_b + (part(0).radius - part(1).radius) * nearest.normal);
    const auto in_world = [&](Vec3 v) {
      return approach_.to_world.turned(v + delay * cross(approach_.a.spin, v));
    };
    const int first = approach_.is_swapped ? 1 : 0;
    return {
        approach_.world_position + (delay * approach_.world_velocity + in_world(point - approach_.a.centre)),
        (approach_.is_swapped ? -1 : 1) * in_world(nearest.normal), name_of(first), name_of(1 - first)};
  }

  [[nodiscard]] space::Features label() const {
    const Kind higher = std::max(features_[0].kind, features_[1].kind);
    if (higher == Kind::face) return space::Features::vertex_face;
    return static_cast<space::Features>(dimension_of(features_[0].kind) + dimension_of(features_[1].kind));
  }

 private:
  [[nodiscard]] const SupportTable& part(int body) const {
    return *(body == 0 ? approach_.a : approach_.b).part;
  }

  [[nodiscard]] Vec3 place(int body, std::uint32_t vertex) const {
    const Vec3 own = part(body).vertex(vertex);
    return body == 0 ? own : approach_.turn.turned(own) + approach_.offset;
  }

  /// The axis towards the other body, in a body's own frame.
  [[nodiscard]] Vec3 outwards(int body) const {
    return body == 0 ? approach_.axis : -approach_.turn.turned_back(approach_.axis);
  }

  /// Of a point that moves with b.
  [[nodiscard]] Vec3 velocity_at(Vec3 point) const {
    const Vec3 from_a = point - approach_.a.centre;
    return approach_.velocity + cross(approach_.b.spin, from_a - approach_.position) -
           cross(approach_.a.spin, from_a);
  }

  bool read_feature(int body, const TopVertices& top) {
    if (top.count == 0 || top.count == TopVertices::capacity) return false;
    Candidate& feature = features_[body];
    const SupportTable& table = part(body);
    const std::span<const std::uint32_t> numbers(top.numbers.data(), top.count);
    feature.kind = table.is_half_space ? Kind::face : static_cast<Kind>(std::min(top.count, 3U) - 1);
    if (table.is_half_space) {
      feature.points[0] = table.vertex(0);
      return true;
    }
    const bool is_from_polytope = top.count > 3 && table.count > SupportTable::block_size;
    feature.corners = is_from_polytope ? face_with(*table.polytope, numbers, outwards(body))
                                       : corners_in_order(table, numbers, feature.few);
    if (feature.corners.empty()) return false;
    // Corners that are spread around a face give a well-conditioned normal.
    auto& points = feature.points;
    const std::uint32_t spanning = std::min(top.count, 3U);
    for (std::uint32_t i = 0; i < spanning; ++i)
      points[i] = place(body, feature.corners[i * std::max(top.count, 3U) / 3]);
    if (spanning == 3 && !is_from_polytope &&
        (dot(cross(points[1] - points[0], points[2] - points[0]), approach_.axis) < 0) == (body == 0))
      std::reverse(feature.few.begin() + 1, feature.few.begin() + top.count);
    return true;
  }

  /// A bound on the error of a product of an edge, a vector from one body to the other, and perhaps the
  /// normal.
  [[nodiscard]] double product_error(Vec3 edge, Vec3 across) const {
    const double edge_error = turn_ * taxicab(edge) + 2 * error_;
    return (edge_error + wobble_ * taxicab(edge)) * taxicab(across) +
           (taxicab(edge) + edge_error) * 2 * shift_;
  }

  /// 1 or -1 if the point stays to the left or to the right of an edge, as seen against the normal, or else
  /// 0.
  [[nodiscard]] int side_of(Vec3 from, Vec3 to, Vec3 point) const {
    const double product = dot(cross(to - from, point - from), nearest_.normal);
    const double error = product_error(to - from, point - from);
    return static_cast<int>(product > error) - static_cast<int>(product < -error);
  }

  /// Whether the point stays beyond `from`, in the direction of `to`.
  [[nodiscard]] bool is_ahead(Vec3 from, Vec3 to, Vec3 point) const {
    return dot(to - from, point - from) > product_error(to - from, point - from);
  }

  [[nodiscard]] space::Feature name_of(int body) const {
    const Candidate& feature = features_[body];
    space::Feature name{.part = part(body).part, .kind = feature.kind};
    for (std::size_t i = 0; i < std::min(feature.corners.size(), name.vertices.size()); ++i)
      name.vertices[i] = part(body).input_number(feature.corners[i]);
    return name;
  }

  const Approach& approach_;
  double width_;       ///< Of the bracket.
  double error_;       ///< εL
  double speed_;       ///< S, which bounds the speed of any point of b.
  double shift_;       ///< d, which bounds the distance of a vertex from its computed place.
  double turn_;        ///< τ, which bounds that of a unit vector that is fixed in b.
  double wobble_ = 0;  ///< ν, which bounds that of the normal.
  std::array<Candidate, 2> features_{};
  Nearest nearest_{};
};

}  // namespace

bool prove_hit(const Approach& approach, const std::array<TopVertices, 2>& tops, space::Impact& impact) {
  const double hi = std::min(approach.t + approach.tolerance * 0.9, approach.end);
  const double width = hi - approach.t;
  if (!(width > 0 && width < approach.tolerance && approach.safe > -infinity)) return false;
  HitProof proof(approach, width);
  if (!(proof.propose(tops) && proof.is_exposed(0, tops[0]) && proof.is_exposed(1, tops[1]) &&
        proof.is_interior(0) && proof.is_interior(1)))
    return false;
  const std::optional<double> delay = proof.time_to_root();
  if (!delay) return false;

  const space::Contact contact = proof.contact_after(*delay);
  write_miss(approach.safe, impact);
  impact.status = Status::hit;
  impact.t = {approach.t, hi};
  impact.point = contact.point;
  impact.normal = contact.normal;
  impact.features = proof.label();
  impact.after = State::penetrating;
  impact.transition = Transition::entering;
  impact.order = 1;
  impact.sign = -1;
  impact.contacts.assign({&contact, 1});
  return true;
}

}  // namespace osculate::detail::rigid3d
