#pragma once

#include <osculate/batch.hpp>

namespace osculate::detail {

template <class Result>
void tally(const Result& result, BatchStats& stats) {
  ++(result.status == Status::error    ? stats.errors
     : result.stage == Stage::filter   ? stats.filter
     : result.stage == Stage::spectral ? stats.spectral
                                       : stats.precise);
}

inline BatchStats sum(const BatchStats& a, const BatchStats& b) {
  return {a.filter + b.filter, a.spectral + b.spectral, a.precise + b.precise, a.errors + b.errors,
          a.device + b.device};
}

}  // namespace osculate::detail
