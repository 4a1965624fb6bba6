#pragma once

// The batch call on the arrays that an engine already has. Nothing is copied into a `Query`, and only the
// results that you ask for are written.

#include <osculate/array_view.hpp>
#include <osculate/batch.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace osculate {

/// A set of bodies, and which of them each query uses as its `a` or its `b`.
///
/// `shape` and the six arrays for the members of `Motion` have an entry for each body, or else one entry that
/// all bodies share. An empty array for a member of `Motion` counts as zeros.
struct BodyArrays {
  ArrayView<const Shape> shapes{};
  /// Body k has the shape `shapes[shape[k]]`. If this is empty, `shapes` itself has an entry for each body,
  /// or one for all.
  ArrayView<const std::uint32_t> shape{};
  ArrayView<const Vec2> position{};
  ArrayView<const Vec2> velocity{};
  ArrayView<const Vec2> acceleration{};
  ArrayView<const double> angle{};
  ArrayView<const double> angular_velocity{};
  ArrayView<const Vec2> centre{};
  /// Query i uses the body `index[i]`, as in a broad phase's list of pairs. If this is empty, query i uses
  /// body i.
  ArrayView<const std::uint32_t> index{};
};

struct QueryArrays {
  /// The call answers this many queries, starting at the index `first`. It must be set. To use your own
  /// threads, give each a different range of the same arrays, and set `BatchOptions::threads` to 1.
  std::optional<std::size_t> count{};
  std::size_t first = 0;
  BodyArrays a{};
  BodyArrays b{};
  /// An entry for each query, or one for all. If it is empty, all queries have the default settings.
  ArrayView<const Settings> settings{};
};

/// Where the answers go. Each array has an entry for each query, with the same meaning as in `Impact`. Leave
/// an array empty if you do not want it. An entry that a query's status does not set keeps its old value.
struct ImpactArrays {
  // Set for every query.
  ArrayView<Status> status{};
  ArrayView<double> t_safe{};
  // Set for a hit. `t` is also set for an error, and `normal` for an overlap.
  ArrayView<Interval> t{};
  ArrayView<Vec2> point{};
  ArrayView<Vec2> normal{};
  ArrayView<double> depth{};  ///< Set for an overlap.
  // Set for a hit.
  ArrayView<Features> features{};
  ArrayView<State> before{};
  ArrayView<State> after{};
  ArrayView<Transition> transition{};
  ArrayView<int> order{};
  ArrayView<int> sign{};
  ArrayView<Contacts> contacts{};
  ArrayView<std::optional<double>> depth_bound{};  ///< Set for a hit and for a miss.
  ArrayView<std::string> message{};                ///< Set for an error.
};

/// Answers each query as `time_of_impact` does. An invalid query, or one that names a body or a shape that
/// does not exist, gets `Status::error` and does not affect the others. With one thread, all the work is done
/// on the calling thread, and queries that the filter settles allocate nothing.
///
/// @throws Error before any query is answered, if `count` is not set, if an array is too short for the range,
/// or if two arrays of one `BodyArrays` differ in their number of bodies. It also throws if `Backend::cuda`
/// cannot run or fails.
BatchStats solve_batch(const QueryArrays& queries, const ImpactArrays& results,
                       const BatchOptions& options = {});

}  // namespace osculate
