#pragma once

// The kernels that find the safe step of a deforming mesh, and their arguments.
//
// The broad phase lists the pairs of each kind, and the filters of job.hpp test them. Rounded positions can
// bring any of those pairs together. So, as on the CPU, the filters then test the move to the rounded
// positions at the proposed time, which is cut back while that move has a touch.

#include "ccd/linear/moving_pair.hpp"
#include "gpu/broad_phase/tree.hpp"
#include "gpu/linear/job.hpp"

#include <osculate/gpu_mesh.hpp>

namespace osculate::detail::device {

/// What all the pairs have found. It starts filled with the byte 0xFF.
struct MeshTally {
  LeastKey invalid;  ///< The first vertex with a number that a query would refuse.
  Least first_end;   ///< The ends of the brackets of hits.
  Least earliest;    ///< Their starts.
  Least open;        ///< The times up to which the undecided pairs are clear.
  Least safe;        ///< The safe times of the pairs that may touch first.
  LeastKey chosen;   ///< The `key` of the pairs whose brackets end first.
  Least touch;       ///< The times up to which the pairs are clear in the move to the rounded positions.
};

/// The pairs of one kind.
struct MeshPairs {
  /// For the vertices and then the faces, or for the edges.
  const straight::Primitive* primitives;
  std::uint32_t primitive_count;
  SharedLength count;
  std::uint32_t* vertices;  ///< Four for each pair.
  std::uint64_t* keys;      ///< Each tells its pair from all others of either kind.
  straight::FilterResult<double>* findings;
  /// How many pairs the next test of the rounded move takes: all, or none once a time is proved safe.
  std::uint32_t* retested;
};

struct MeshJob {
  [[nodiscard]] OSCULATE_SHARED const MeshPairs& own() const { return pairs[static_cast<int>(kind)]; }

  const Vec3* start;
  const Vec3* end;
  std::uint32_t vertex_count;
  const gpu::Group* groups;
  double separation;
  gpu::MeshStep* step;
  Vec3* moved;
  MeshTally* tally;
  std::array<MeshPairs, 2> pairs;

  // These two are for the kind that a kernel works on.
  linear::Kind kind;
  BoxTree tree;
  /// The share of the time that is given up if the rounded move has a touch. 1 gives up all of it.
  double backoff;
};

/// The stages, in their order. Each is small, so one kernel has them all.
enum class MeshStage : std::uint8_t {
  bound,  ///< For each primitive, sets its box.
  pair,   ///< For each place in the tree, lists its pairs.
  rank,   ///< For each pair, as are the next two.
  choose,
  describe,  ///< The chosen pair writes its hit.
  propose,   ///< One thread writes the outcome and the first time to try.
  move,      ///< For each vertex, rounds its position at that time.
  retest,    ///< For each pair, reads the test of that move.
  conclude,  ///< One thread accepts the time, or cuts it back.
};

struct MeshSearch {
  static constexpr KernelName name{LinearKind::name, "mesh search"};
  struct Job {
    MeshJob mesh;
    MeshStage stage;
  };
};

}  // namespace osculate::detail::device
