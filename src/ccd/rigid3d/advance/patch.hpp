#pragma once

// What two parallel features share, as seen along their normal: a polygon, a segment or a point.

#include "ccd/rigid3d/advance/drift.hpp"
#include "ccd/rigid3d/advance/parallel.hpp"

namespace osculate::detail::rigid3d {

class Patch {
 public:
  /// A feature with more corners is left to the exact stages.
  static constexpr std::size_t most_corners = Verdict::most_contacts / 2;

  /// A corner of the patch is a vertex of one body, or the crossing of two edges.
  struct Corner {
    /// For each body, the parts of its feature's border that hold the corner. A face has a bit for each edge,
    /// and an edge has one for each end.
    std::array<std::uint32_t, 2> borders;
    /// The place in each body's list of corners of the vertex, or of the start of the edge.
    std::array<std::uint32_t, 2> places;
    int body;  ///< The one that has the vertex, or `crossing`.
  };
  static constexpr int crossing = 2;

  /// The corners of a face are in anticlockwise order, as the other body sees them. The arguments must
  /// outlive the patch.
  /// @pre The features stay parallel. The owner's is a face, or both are edges.
  OSCULATE_SHARED Patch(const Approach& approach, const Drift& drift, const CornerLists& lists, Vec3 normal,
                        int owner);

  /// Whether the corners are proved to be the same throughout the bracket, and the insides of the features to
  /// meet.
  [[nodiscard]] OSCULATE_SHARED bool is_proved() const { return is_proved_; }
  /// In the order of the exact stages: the vertices of a, those of b, and then the crossings.
  [[nodiscard]] OSCULATE_SHARED std::span<const Corner> corners() const { return {corners_.data(), count_}; }
  /// The smallest feature of a body that holds a corner.
  [[nodiscard]] OSCULATE_SHARED space::Feature name_of(const Corner& corner, int body) const;

 private:
  /// For one vertex, a bit for each edge of the other feature.
  struct Sides {
    std::uint32_t inside;
    std::uint32_t outside;
  };

  [[nodiscard]] OSCULATE_SHARED std::uint32_t size(int body) const {
    return static_cast<std::uint32_t>(lists_[body].size());
  }
  [[nodiscard]] OSCULATE_SHARED std::uint32_t edge_count(int body) const {
    return size(body) > 2 ? size(body) : size(body) / 2;
  }
  [[nodiscard]] OSCULATE_SHARED std::uint32_t after(int body, std::uint32_t i) const {
    return i + 1 == size(body) ? 0 : i + 1;
  }
  [[nodiscard]] OSCULATE_SHARED Vec3 own_vertex(int body, std::uint32_t i) const {
    return approach_.body(body).part->vertex(lists_[body][i]);
  }
  [[nodiscard]] OSCULATE_SHARED bool are_in_line(int body, std::uint32_t i, std::uint32_t other, int k) const;

  [[nodiscard]] OSCULATE_SHARED bool find();
  [[nodiscard]] OSCULATE_SHARED bool find_sides(int body);
  [[nodiscard]] OSCULATE_SHARED bool is_on_line(int body, std::uint32_t i, std::uint32_t edge) const;
  [[nodiscard]] OSCULATE_SHARED bool add_vertices(int body);
  OSCULATE_SHARED void add_vertex(int body, std::uint32_t i, std::uint32_t on_other);
  [[nodiscard]] OSCULATE_SHARED std::optional<int> lead_of(int body, std::uint32_t i,
                                                           std::uint32_t end) const;
  [[nodiscard]] OSCULATE_SHARED bool add_crossings();

  const Approach& approach_;
  const Drift& drift_;
  CornerLists lists_;
  Vec3 normal_;
  int owner_;
  std::array<std::array<Vec3, most_corners>, 2> points_;
  std::array<std::array<Sides, most_corners>, 2> sides_;
  /// Two convex polygons share one with no more corners than both have.
  std::array<Corner, 2 * most_corners> corners_;
  std::size_t count_ = 0;
  bool is_proved_;
};

/// The name of the vertex, edge or face with these corners. The boundary of a half-space has none.
[[nodiscard]] OSCULATE_SHARED inline space::Feature name_of(const SupportTable& part,
                                                            std::span<const std::uint32_t> corners) {
  const std::size_t count = std::min<std::size_t>(corners.size(), 3);
  space::Feature name{.part = part.part, .kind = static_cast<space::Feature::Kind>((count + 2) % 3)};
  for (std::size_t i = 0; i < count; ++i) name.vertices[i] = part.input_number(corners[i]);
  return name;
}

}  // namespace osculate::detail::rigid3d
