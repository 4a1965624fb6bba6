#pragma once

// Proofs for hulls that start inside each other, or sink in by a slop. Their signed distance is then the
// largest gap across any face, so a proof needs an upper bound on the gaps across all faces other than the
// chosen one. docs/filter.md has the details.

#include "ccd/rigid2d/advance/hit_proof.hpp"
#include "ccd/rigid2d/advance/parallel_faces.hpp"

namespace osculate::detail::scalar {

/// An upper bound, to within twice the value error, on the gap across every face but the chosen one, for the
/// poses that `compute_poses` computed. If the other body's edge is `parallel` it is left out too, since its
/// gap is the same.
template <class Search>
OSCULATE_PORTABLE double largest_other_gap(const HullPair& pair, Column column, bool parallel) {
  const ClosestFeatures& features = pair.features;
  const Hull& other = pair.hull(1 - features.owner);
  // Of a segment's two faces, the parallel one is the one that faces the owner.
  const bool looks_away =
      parallel && other.count == 2 && dot(get_vector(column, row::axis), normal_of(other.corners[0])) > 0;
  const int parallel_face = parallel ? features.edge + (looks_away ? 1 : 0) : -1;
  return Search::best_of_all(pair, column,
                             features.owner == 0 ? SkippedFaces{features.face, parallel_face}
                                                 : SkippedFaces{parallel_face, features.face})
      .gap;
}

/// The greatest height of the leading vertex above the owner's other faces, for the poses that
/// `compute_poses` computed.
template <class Search>
OSCULATE_PORTABLE double height_above_other_faces(const HullPair& pair, Column column) {
  const int owner = pair.features.owner;
  const Vector vertex = OtherFrame(pair, column, owner)
                            .place(Search::corners_of(pair.hull(1 - owner))[leading_vertex(pair, column)]);
  return Search::greatest_height(pair.hull(owner), vertex, pair.features.face);
}

/// Whether the gap across the chosen face is the signed distance throughout the last step. If the hulls are
/// still apart at the touch there is nothing to check, since the vertex meets the inside of the face.
template <class Search>
OSCULATE_PORTABLE bool face_sets_distance(const HullPair& pair, Column column, bool parallel) {
  const double error = column[row::value_error] + column[row::level_error];
  if (pair.slop == 0 || column[row::clearance] > error) return true;
  // No gap changes faster than the corners of one body move in the frame of the other.
  const double rate = size_of(get_vector(column, row::spin));
  const double drift = mul_add(rate, 2 * column[row::size], column[row::speed]) * column[row::step_length];
  const double limit = column[row::clearance] - drift - 3 * error;
  // Usually the owner contains a whole disc about the vertex, and then no shorter move in another direction
  // can free it. That is cheaper to test than all the faces.
  return (!parallel && height_above_other_faces<Search>(pair, column) < limit) ||
         largest_other_gap<Search>(pair, column, parallel) < limit;
}

OSCULATE_PORTABLE double distance_to_segment(Vector from, Vector to, Vector point) {
  const Vector side = to - from;
  const double share = minimum(maximum(dot(point - from, side) / maximum(dot(side, side), 1e-200), 0.0), 1.0);
  const Vector offset = point - mul_add(share, side, from);
  return square_root(dot(offset, offset));
}

/// The chosen features at the window's start, in the owner's frame.
class StartingFeatures {
 public:
  /// `best_gap` is the gap across the best face.
  OSCULATE_PORTABLE StartingFeatures(const HullPair& pair, Column column, double best_gap)
      : pair_(pair),
        column_(column),
        features_(pair.features),
        own_(pair.hull(features_.owner)),
        other_(pair.hull(1 - features_.owner)),
        frame_(pair, column, features_.owner),
        axis_(get_vector(column, row::axis)),
        from_(place_of(own_.corners[features_.face])),
        first_(frame_.place(other_.corners[features_.edge])),
        second_(frame_.place(other_.corners[other_.next(features_.edge)])),
        height_(minimum(dot(axis_, first_ - from_), dot(axis_, second_ - from_))),
        best_gap_(best_gap),
        error_(column[row::value_error]) {}

  /// Lowers the clearance by the depth at which the bodies start, since a slop counts from there. Returns
  /// false if the new clearance lets points and segments cross, which the later stages must handle.
  ///
  /// The height is a lower bound on the signed distance only if the edge holds the lowest vertex. If it does
  /// not, the first step fails.
  [[nodiscard]] OSCULATE_PORTABLE bool subtract_initial_depth() const {
    const double least = height_ - pair_.contact_distance() - error_;
    if (least > 0) return true;
    const double most =
        least + 2 * error_ >= 0 ? 0 : minimum(distance_upper_bound() - pair_.contact_distance() + error_, 0);
    column_[row::clearance] += (least + most) / 2;
    column_[row::level_error] = (most - least) / 2 + error_ / 8;
    return !(own_.is_thin() && other_.is_thin()) ||
           column_[row::clearance] > column_[row::level_error] + error_;
  }

  /// Returns true if the bodies overlap and the chosen features are proved to set the depth. It then writes
  /// the rows that `measure_depth` reads. A depth below 2⁻²⁰ of the size is declined, since the result would
  /// have fewer than 56 correct bits.
  template <class Search>
  [[nodiscard]] OSCULATE_PORTABLE bool prove_overlap() const {
    if (!(pair_.contact_distance() - height_ > 0x1p-20 * column_[row::size])) return false;
    const Vector down = -unrotated(axis_, frame_.turn);
    const bool second_is_lower = cross(normal_of(other_.corners[features_.edge]), down) > 0;
    const int lowest = second_is_lower ? other_.next(features_.edge) : features_.edge;
    if (!(features_.at_corner ? are_nearest_corners(lowest, down) : is_best_face<Search>(lowest, down)))
      return false;

    const int to = features_.at_corner ? features_.face : own_.half_plane ? 1 : own_.next(features_.face);
    // The square of a shorter face would underflow.
    if (!features_.at_corner && size_of(place_of(own_.corners[to]) - from_) < 1e-100) return false;
    put_vector(column_, row::exact_face, from_);
    put_vector(column_, row::exact_face + 2, place_of(own_.corners[to]));
    put_vector(column_, row::exact_vertex, place_of(other_.corners[lowest]));
    put_vector(column_, row::exact_centres, vector_of(pair_.centres[features_.owner]));
    put_vector(column_, row::exact_centres + 2, vector_of(pair_.centres[1 - features_.owner]));
    column_[row::exact_radii] = own_.radius;
    column_[row::exact_radii + 1] = other_.radius;
    column_[row::exact_radii + 2] = pair_.separation;
    return true;
  }

 private:
  /// An upper bound on the signed distance of the hulls, to within the value error.
  [[nodiscard]] OSCULATE_PORTABLE double distance_upper_bound() const {
    if (own_.half_plane) return height_;
    if (best_gap_ + 2 * error_ < 0 && !(own_.is_point() && other_.is_point()))
      return best_gap_ * (1 - 0x1p-46);
    const Vector to = place_of(own_.corners[own_.next(features_.face)]);
    return minimum(
        minimum(distance_to_segment(from_, to, first_), distance_to_segment(from_, to, second_)),
        minimum(distance_to_segment(first_, second_, from_), distance_to_segment(first_, second_, to)));
  }

  [[nodiscard]] OSCULATE_PORTABLE bool are_nearest_corners(int lowest, Vector down) const {
    if (!(height_ > 0x1p-20 * column_[row::size])) return false;
    const double sideways = fabs(cross(axis_, frame_.place(other_.corners[lowest]) - from_));
    const double margin = 2 * (sideways + error_) / height_;
    return margin < 0x1p-22 && is_support_corner(own_, features_.face, axis_, margin) &&
           is_support_corner(other_, lowest, down, margin);
  }

  template <class Search>
  [[nodiscard]] OSCULATE_PORTABLE bool is_best_face(int lowest, Vector down) const {
    const bool has_single_lowest = is_support_corner(other_, lowest, down, 2 * column_[row::relative_error]);
    const bool looks_down = other_.count == 2 || dot(normal_of(other_.corners[features_.edge]), down) > 0;
    if (own_.is_point() ||
        !(has_single_lowest || (looks_down && are_parallel_at(pair_, column_, column_[row::start]))))
      return false;
    if (own_.half_plane) return true;
    if (height_ < error_ &&
        !(largest_other_gap<Search>(pair_, column_, !has_single_lowest) + 3 * error_ < height_))
      return false;
    if (height_ < -error_) return true;
    // The hulls are apart, and only their radii overlap. The lowest vertex, or a part of a parallel edge,
    // must be over the face.
    const auto along = [&](Vector point) OSCULATE_INLINE { return cross(axis_, point - from_); };
    const double one = along(has_single_lowest ? frame_.place(other_.corners[lowest]) : first_);
    const double two = has_single_lowest ? one : along(second_);
    return maximum(one, two) > error_ &&
           minimum(one, two) < along(place_of(own_.corners[own_.next(features_.face)])) - error_;
  }

  const HullPair& pair_;
  Column column_;
  ClosestFeatures features_;
  const Hull& own_;
  const Hull& other_;
  OtherFrame frame_;
  Vector axis_;
  Vector from_;
  Vector first_;  ///< The ends of the other body's lowest edge.
  Vector second_;
  double height_;
  double best_gap_;
  double error_;
};

}  // namespace osculate::detail::scalar
