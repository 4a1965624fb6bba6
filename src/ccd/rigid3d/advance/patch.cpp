// The tests are those of classify/manifold.cpp. Each sign here either clears its error throughout the
// bracket, or is proved to be zero at all times.

#include "ccd/rigid3d/advance/patch.hpp"

namespace osculate::detail::rigid3d {

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the entries in use are written
OSCULATE_SHARED_CALL Patch::Patch(const Approach& approach, const Drift& drift, const CornerLists& lists,
                                  Vec3 normal, int owner)
    : approach_(approach), drift_(drift), lists_(lists), normal_(normal), owner_(owner), is_proved_(find()) {}

OSCULATE_SHARED bool Patch::find() {
  if (std::max(size(0), size(1)) > most_corners) return false;
  for (const int body : {0, 1}) {
    for (std::uint32_t i = 0; i < size(body); ++i) points_[body][i] = approach_.place(body, lists_[body][i]);
  }
  const int guest = 1 - owner_;
  if (!find_sides(guest)) return false;
  const auto is_within = [&](Sides sides) {
    return count_bits(sides.inside) == static_cast<int>(size(owner_));
  };
  if (holds_for_all(std::span(sides_[guest]).first(size(guest)), is_within)) return add_vertices(guest);
  if (size(guest) == 1 || !(find_sides(owner_) && add_vertices(0) && add_vertices(1) && add_crossings()))
    return false;

  // If no edge or end holds all the corners, their mean is inside both features.
  std::array shared{~0U, ~0U};
  for (const Corner& corner : corners()) {
    for (const int body : {0, 1}) shared[body] &= corner.borders[body];
  }
  return shared[0] == 0 && shared[1] == 0;
}

/// Whether a vertex of one body and a vertex of the other keep the same coordinate.
OSCULATE_SHARED bool Patch::are_in_line(int body, std::uint32_t i, std::uint32_t other, int k) const {
  std::array<Vec3, 2> points;
  points[body] = own_vertex(body, i);
  points[1 - body] = own_vertex(1 - body, other);
  return stay_in_line(approach_, points, k);
}

/// Finds on which side of the other feature's edges the vertices of a body lie. Returns false if one is
/// unclear.
OSCULATE_SHARED_CALL bool Patch::find_sides(int body) {
  const int other = 1 - body;
  // Two parallel edges lie on one line, as seen along their normal.
  const std::uint32_t edges = size(owner_) == 2 ? 0 : edge_count(other);
  const int inside = other == 0 ? 1 : -1;
  for (std::uint32_t i = 0; i < size(body); ++i) {
    Sides sides{0, 0};
    for (std::uint32_t edge = 0; edge < edges; ++edge) {
      const int side =
          drift_.side_of(points_[other][edge], points_[other][after(other, edge)], points_[body][i], normal_);
      if (side == 0 && !is_on_line(body, i, edge)) return false;
      sides.inside |= static_cast<std::uint32_t>(side == inside) << edge;
      sides.outside |= static_cast<std::uint32_t>(side == -inside) << edge;
    }
    sides_[body][i] = sides;
  }
  return true;
}

/// Whether a vertex stays over the line of an edge of the other feature. It does if it stays over an end, or
/// keeps a coordinate that both ends have. The normal must have no part along those coordinates.
OSCULATE_SHARED_CALL bool Patch::is_on_line(int body, std::uint32_t i, std::uint32_t edge) const {
  const std::optional<int> level = level_coordinate(*approach_.body(owner_).part, lists_[owner_]);
  if (!level) return false;
  const std::uint32_t end = after(1 - body, edge);
  const Vec3 along = own_vertex(1 - body, end) - own_vertex(1 - body, edge);
  const int first = (*level + 1) % 3;
  const int second = (*level + 2) % 3;
  if (coordinate(along, first) == 0) return are_in_line(body, i, edge, first);
  if (coordinate(along, second) == 0) return are_in_line(body, i, edge, second);
  const auto is_over = [&](std::uint32_t vertex) {
    return are_in_line(body, i, vertex, first) && are_in_line(body, i, vertex, second);
  };
  return is_over(edge) || is_over(end);
}

/// The sign of how far a vertex is along the other feature, which is an edge, from one of its ends.
OSCULATE_SHARED_CALL std::optional<int> Patch::lead_of(int body, std::uint32_t i, std::uint32_t end) const {
  const int other = 1 - body;
  if (const int lead = drift_.lead_of(points_[other][end], points_[other][1 - end], points_[body][i]))
    return lead;
  const Vec3 along = own_vertex(other, 1) - own_vertex(other, 0);
  for (const int k : {0, 1, 2}) {
    if (coordinate(along, k) != 0 && !are_in_line(body, i, end, k)) return {};
  }
  return 0;
}

/// Adds the vertices of a body that lie in the other feature. Returns false if one is unclear.
OSCULATE_SHARED_CALL bool Patch::add_vertices(int body) {
  const int other = 1 - body;
  const auto all_edges = static_cast<std::uint32_t>((std::uint64_t{1} << size(other)) - 1);
  for (std::uint32_t i = 0; i < size(body); ++i) {
    const auto [inside, outside] = sides_[body][i];
    if (outside != 0) continue;
    if (size(other) != 2) {
      add_vertex(body, i, all_edges & ~inside);
    } else if (inside == 0) {
      const std::array leads{lead_of(body, i, 0), lead_of(body, i, 1)};
      if (leads[0] == -1 || leads[1] == -1) continue;
      if (!leads[0] || !leads[1]) return false;
      add_vertex(body, i,
                 static_cast<std::uint32_t>(leads[0] == 0) | static_cast<std::uint32_t>(leads[1] == 0) << 1U);
    }
  }
  return true;
}

/// `on_other` has the parts of the other feature's border that hold the vertex.
OSCULATE_SHARED void Patch::add_vertex(int body, std::uint32_t i, std::uint32_t on_other) {
  // Two vertices that meet are listed once.
  if (body == 1 && count_bits(on_other) == (size(0) == 2 ? 1 : 2)) return;
  Corner corner{.borders = {}, .places = {i, i}, .body = body};
  corner.borders[1 - body] = on_other;
  corner.borders[body] = size(body) == 1 ? 0 : 1U << i;
  if (size(body) > 2) corner.borders[body] |= 1U << (i == 0 ? size(body) - 1 : i - 1);
  corners_[count_++] = corner;
}

/// Returns false if two edges cross at an angle so small that the point is too ill-conditioned to report.
OSCULATE_SHARED_CALL bool Patch::add_crossings() {
  const auto straddling = [&](int body, std::uint32_t i) {
    const Sides from = sides_[body][i];
    const Sides to = sides_[body][after(body, i)];
    return (from.inside & to.outside) | (from.outside & to.inside);
  };
  for (std::uint32_t i = 0; i < edge_count(0); ++i) {
    for (std::uint32_t edges = straddling(0, i); edges != 0; edges &= edges - 1) {
      const auto j = static_cast<std::uint32_t>(lowest_bit(edges));
      if ((straddling(1, j) >> i & 1U) == 0) continue;
      const Vec3 of_a = points_[0][after(0, i)] - points_[0][i];
      const Vec3 of_b = points_[1][after(1, j)] - points_[1][j];
      if (taxicab(cross(of_a, of_b)) < 0x1p-15 * taxicab(of_a) * taxicab(of_b)) return false;
      corners_[count_++] = {{size(0) > 2 ? 1U << i : 0, size(1) > 2 ? 1U << j : 0}, {i, j}, crossing};
    }
  }
  return true;
}

OSCULATE_SHARED_CALL space::Feature Patch::name_of(const Corner& corner, int body) const {
  const SupportTable& part = *approach_.body(body).part;
  const std::span<const std::uint32_t> list = lists_[body];
  const std::uint32_t borders = corner.borders[body];
  if (borders == 0) return rigid3d::name_of(part, list);
  const auto first = static_cast<std::uint32_t>(lowest_bit(borders));
  if (size(body) == 2) return rigid3d::name_of(part, list.subspan(first, 1));
  const std::uint32_t next = after(body, first);
  if (count_bits(borders) == 1)
    return rigid3d::name_of(part,
                            std::array{std::min(list[first], list[next]), std::max(list[first], list[next])});
  // The two edges meet at the end of the first, unless the other is the last of the face.
  return rigid3d::name_of(part, list.subspan((borders >> next & 1U) != 0 ? next : first, 1));
}

}  // namespace osculate::detail::rigid3d
