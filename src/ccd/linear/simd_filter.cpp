// The filter for straight paths across SIMD lanes, compiled once for each instruction set. Each round takes
// the queries that are still running, a vector at a time, so lanes stay full.

#include "ccd/linear/batch.hpp"
#include "numeric/simd/targets.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ccd/linear/simd_filter.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::straight::HWY_NAMESPACE {
namespace {

constexpr std::size_t widest_pack = 8;
#include "numeric/simd/vector_lanes.inl"

#include "ccd/linear/triple.inl"
// The filter needs those above.
#include "ccd/linear/filter.inl"

using Lanes = std::array<double, lanes>;

OSCULATE_PORTABLE Lanes lanes_of(Real x) {
  Lanes values;
  hn::StoreU(x.pack, Tag(), values.data());
  return values;
}

/// Member `offset` of the records `which`, counted in doubles.
template <class Record>
OSCULATE_PORTABLE Real gathered(const Record* records, const std::int64_t* which, int offset) {
  const hn::RebindToSigned<Tag> whole;
  std::array<std::int64_t, lanes> starts;
  for (std::size_t k = 0; k < lanes; ++k)
    starts[k] = which[k] * static_cast<int>(sizeof(Record) / sizeof(double));
  return Real(hn::GatherIndex(Tag(), reinterpret_cast<const double*>(records) + offset,
                              hn::LoadU(whole, starts.data())));
}

OSCULATE_PORTABLE Vertices vertices_of(const Pair* pairs, const std::int64_t* which) {
  static_assert(sizeof(Pair) == 24 * sizeof(double));
  Vertices x{};
  OSCULATE_UNROLL
  for (int i = 0; i < 4; ++i) {
    x.start[i] = {gathered(pairs, which, 6 * i), gathered(pairs, which, 6 * i + 1),
                  gathered(pairs, which, 6 * i + 2)};
    x.end[i] = {gathered(pairs, which, 6 * i + 3), gathered(pairs, which, 6 * i + 4),
                gathered(pairs, which, 6 * i + 5)};
  }
  return x;
}

template <Kind kind>
HWY_NOINLINE void filter_kind(std::span<const Pair> pairs, const FilterSettings& aim,
                              FilterResult<double>* findings) {
  // Lanes past the end repeat the last query.
  std::array<std::int64_t, stretch + lanes> running;
  std::size_t count = pairs.size();
  for (std::size_t i = 0; i < count; ++i) running[i] = static_cast<std::int64_t>(i);
  for (int step = -1; step < most_steps && count > 0; ++step) {
    std::fill_n(&running[count], lanes, running[count - 1]);
    std::size_t kept = 0;
    for (std::size_t first = 0; first < count; first += lanes) {
      const std::int64_t* const which = &running[first];
      const std::size_t used = std::min(lanes, count - first);
      const Vertices x = vertices_of(pairs.data(), which);
      if (step < 0) {
        const Lanes outcome = lanes_of(cull<kind>(x, aim.separation));
        for (std::size_t k = 0; k < used; ++k) findings[which[k]] = {outcome[k], 0, 0, 0, 0, 0, 0, 0, 0};
      } else {
        const FilterResult<Real> f =
            advance<kind>(x, aim, gathered(findings, which, 1), gathered(findings, which, 2));
        const FilterResult<Lanes> all{lanes_of(f.outcome), lanes_of(f.clear), lanes_of(f.safe),
                                      lanes_of(f.hi),      lanes_of(f.u),     lanes_of(f.v),
                                      lanes_of(f.nx),      lanes_of(f.ny),    lanes_of(f.nz)};
        for (std::size_t k = 0; k < used; ++k) {
          findings[which[k]] = {all.outcome[k], all.clear[k], all.safe[k], all.hi[k], all.u[k],
                                all.v[k],       all.nx[k],    all.ny[k],   all.nz[k]};
        }
      }
      for (std::size_t k = 0; k < used; ++k) {
        running[kept] = which[k];
        kept += findings[which[k]].outcome == outcome::nothing_yet ? 1 : 0;
      }
    }
    count = kept;
  }
}

void filter_with_target(Kind kind, std::span<const Pair> pairs, const FilterSettings& aim,
                        FilterResult<double>* findings) {
  if (kind == Kind::vertex_face) return filter_kind<Kind::vertex_face>(pairs, aim, findings);
  filter_kind<Kind::edge_edge>(pairs, aim, findings);
}

}  // namespace
}  // namespace osculate::detail::straight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail::straight {
namespace {
HWY_EXPORT(filter_with_target);
}

void filter_across_lanes(Kind kind, std::span<const Pair> pairs, const FilterSettings& aim,
                         FilterResult<double>* findings) {
  HWY_DYNAMIC_DISPATCH(filter_with_target)(kind, pairs, aim, findings);
}

}  // namespace osculate::detail::straight
#endif
