#pragma once

// Separating lines, which prune the search for candidates when many parts slide past many others.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace osculate::detail {

/// Lines that separate many parts of one body from many parts of the other while the bodies slide.
///
/// When a row of n tiles slides along another, each tile passes every tile of the other row. Bounding volumes
/// rule out none of those n² pairs, since they do touch. But a single line has one whole row behind it and
/// the other in front of it. So each line marks the hierarchy nodes whose parts are all on their own side,
/// and a search can drop a pair of nodes that the same line has marked. docs/classification.md has the
/// argument.
class SeparatingLines {
 public:
  /// With `First::penetration`, parts that touch along a line count as separated. Otherwise they must be
  /// apart.
  SeparatingLines(BodyPair& bodies, First sought);

  /// Tries the lines of two nearby faces, one of each body, for the span `rest` that is left to search. A
  /// line costs time in proportion to the bodies' size, so this does nothing until the search has cost as
  /// much.
  void consider(std::array<std::uint32_t, 2> faces, Interval rest) {
    if (bodies_.budget().spent() >= next_try_) try_faces(faces, rest);
  }

  /// The latest time up to which some line separates the parts below two nodes of the hierarchies of faces.
  /// That holds from the start of the span for which the line was found. It is minus infinity if no line
  /// separates them.
  [[nodiscard]] double separated_until(std::array<std::uint32_t, 2> nodes) const {
    double until = -HUGE_VAL;
    if (valid_until_.empty()) return until;
    for (Marks both = marks_[0][nodes[0]] & marks_[1][nodes[1]]; both != 0; both &= both - 1)
      until = std::max(until, valid_until_[std::countr_zero(both)]);
    return until;
  }

 private:
  /// One bit for each line.
  using Marks = std::uint32_t;
  /// For each body, which of its parts are on their own side of a line.
  using Sides = std::array<std::vector<bool>, 2>;

  void try_faces(std::array<std::uint32_t, 2> faces, Interval rest);
  /// Each of these three returns whether it added the line of the pair's face.
  bool try_line(FeaturePair feature_pair, Interval rest);
  bool try_line_with_room(FeaturePair feature_pair, Interval rest);
  bool try_line_in_contact(FeaturePair feature_pair, double until);
  /// The direction of the pair's face in the other body's frame, if that is constant and known exactly.
  [[nodiscard]] std::optional<Arrow> direction_in_other(FeaturePair feature_pair);
  void add(const Sides& sides, double until);
  bool mark(int body, std::uint32_t node, const std::vector<bool>& parts);

  BodyPair& bodies_;
  bool may_touch_;
  std::size_t line_cost_;  ///< In units of work.
  std::size_t next_try_;   ///< Another line is tried when this much work has been spent.
  int failures_ = 0;
  std::vector<double> valid_until_;
  std::array<std::vector<Marks>, 2> marks_;  ///< For each body, the lines that have marked each node.
};

}  // namespace osculate::detail
