#pragma once

#include "ccd/rigid3d/shape/polytope.hpp"

namespace osculate::detail::rigid3d {

/// The members of a `Polytope` that the filter reads, as plain data. Its arrays may be in a device's memory.
struct PolytopeView {
  /// The polytope must outlive the view.
  PolytopeView(const Polytope& of)  // NOLINT(google-explicit-constructor): as a span is made from a vector
      : reach(of.reach),
        centre(of.centre),
        size(of.size),
        half_space(of.half_space),
        vertices(of.vertices),
        input_numbers(of.input_numbers),
        edges(of.edges),
        faces(of.faces),
        face_corners(of.face_corners),
        links(of.links),
        first_link(of.first_link) {}

  [[nodiscard]] OSCULATE_SHARED std::span<const std::uint32_t> corners_of(std::uint32_t face) const {
    return face_corners.subspan(faces[face].first, faces[face].count);
  }
  [[nodiscard]] OSCULATE_SHARED std::span<const Polytope::Link> links_of(std::uint32_t vertex) const {
    return links.subspan(first_link[vertex], first_link[vertex + 1] - first_link[vertex]);
  }

  /// Calls `visit` with each array of a view.
  template <class View, class Visit>
  static void for_each_array(View& view, Visit visit) {
    // This binding stops compiling if the struct gains a member.
    auto& [unused_reach, unused_centre, unused_size, unused_half_space, a, b, c, d, e, f, g] = view;
    [&](auto&... arrays) { (visit(arrays), ...); }(a, b, c, d, e, f, g);
  }

  double reach;
  Vec3 centre;
  double size;
  std::optional<space::HalfSpace> half_space;
  std::span<const Vec3> vertices;
  std::span<const std::uint32_t> input_numbers;
  std::span<const Polytope::Edge> edges;
  std::span<const Polytope::Face> faces;
  std::span<const std::uint32_t> face_corners;
  std::span<const Polytope::Link> links;
  std::span<const std::uint32_t> first_link;
};

}  // namespace osculate::detail::rigid3d
