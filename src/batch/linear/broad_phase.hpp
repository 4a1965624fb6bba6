#pragma once

// Finds the pairs of primitives of a mesh that may touch. It goes in blocks, so that memory does not grow
// with the number of pairs, and so that a touch in one block shortens the move that the next must search. The
// blocks do not depend on the threads.

#include "batch/linear/box_tree.hpp"

namespace osculate::detail::straight {

class BroadPhase {
 public:
  /// It keeps the mesh's view and the filter's address. @pre They are valid.
  BroadPhase(const linear::Mesh& mesh, const linear::PairFilter& filter, double separation);

  /// Begins a search of the move up to `horizon`. The search passes over a pair only if that stays apart in
  /// this move, and in the move to the rounded positions at any time up to the horizon.
  void start(double horizon);

  /// Goes to the next block, and lowers the horizon to `horizon`. Returns false if the search has ended.
  /// @throws OverBudget if there is a reason to stop.
  [[nodiscard]] bool next_block(double horizon);

  /// The block's pairs of primitives of these dimensions: a vertex and a face, two edges, or an edge and a
  /// face.
  template <std::size_t first, std::size_t second>
  [[nodiscard]] std::vector<Candidate> candidates();

  /// How many pairs so far had boxes that meet.
  [[nodiscard]] std::size_t box_pairs() const { return box_pairs_; }

 private:
  template <std::size_t first, std::size_t second>
  [[nodiscard]] bool may_touch(const Candidate& pair) const;

  linear::Mesh mesh_;
  const linear::PairFilter* filter_;
  double separation_;
  BoxTree tree_;
  std::vector<double> sizes_;  ///< The `size_of_path` of each vertex.
  double horizon_ = 1;
  double fitted_horizon_ = 1;
  std::size_t steps_ = 0;  ///< How many pairs of nodes the next block visits.
  std::vector<BoxTree::NodePair> stack_;
  std::vector<BoxTree::NodePair> leaves_;
  std::size_t box_pairs_ = 0;
};

}  // namespace osculate::detail::straight
