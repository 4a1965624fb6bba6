#pragma once

#include <boost/iterator/counting_iterator.hpp>
#include <boost/pending/disjoint_sets.hpp>

#include <cstddef>

namespace osculate::solver::detail {

using DisjointSets = boost::disjoint_sets_with_storage<>;

/// Makes each set's least member its representative, so that islands are numbered alike whatever the order of
/// the unions. Call it after the last union.
inline void normalise(DisjointSets& sets) {
  const boost::counting_iterator<std::size_t> first(0);
  const boost::counting_iterator<std::size_t> last(sets.parents().size());
  sets.compress_sets(first, last);
  sets.normalize_sets(first, last);
}

}  // namespace osculate::solver::detail
