#pragma once

// The kernels that find the first impact of each body in a set, and their arguments. The broad phase lists
// the pairs, the stages of one dimension answer them, and three more kernels choose each body's answer.

#include "gpu/broad_phase/tree.hpp"
#include "gpu/rigid/results.hpp"

namespace osculate::detail::device {

/// What the pairs of one body have found.
struct Tally {
  Least deepest;    ///< Minus the depth of an overlap. An error counts as infinitely deep.
  Least first_end;  ///< The ends of the brackets of hits.
  Least earliest;   ///< Their starts.
  Least open;       ///< The safe times of the pairs that are undecided.
  Least safe;       ///< The safe times of all pairs.
  LeastKey chosen;  ///< The other body, and then the pair, of those that are deepest or else end first.
};

/// A `Kind` is `RigidKind` or `SpaceKind`.
template <class Kind>
struct FirstImpactsJob {
  /// The queries of the pairs. Both of its `Bodies` are the whole set, with an index.
  typename Kind::Job pairs;
  SharedLength pair_count;
  Interval window;
  double separation;
  const gpu::Group* groups;
  BoxTree tree;
  Tally* tallies;
  /// For each body. Only those whose outcome is `undecided` get pairs and an answer.
  decltype(Kind::Job::results) results;
  std::uint32_t* others;
  bool is_first_pass;  ///< If set, every valid body starts as `undecided`.
};

/// For each body.
template <class Kind>
struct BoundBodies {
  static constexpr KernelName name{Kind::name, "bound bodies"};
  using Job = FirstImpactsJob<Kind>;
};

/// For each place in the tree.
template <class Kind>
struct PairBodies {
  static constexpr KernelName name{Kind::name, "pair bodies"};
  using Job = FirstImpactsJob<Kind>;
};

/// For each pair, as is the next.
template <class Kind>
struct RankPairs {
  static constexpr KernelName name{Kind::name, "rank pairs"};
  using Job = FirstImpactsJob<Kind>;
};

template <class Kind>
struct ChoosePairs {
  static constexpr KernelName name{Kind::name, "choose pairs"};
  using Job = FirstImpactsJob<Kind>;
};

/// For each body.
template <class Kind>
struct ReportBodies {
  static constexpr KernelName name{Kind::name, "report bodies"};
  using Job = FirstImpactsJob<Kind>;
};

}  // namespace osculate::detail::device
