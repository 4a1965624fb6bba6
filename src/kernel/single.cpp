// Highway compiles this file once for each instruction set, and picks one at run time.

#include "kernel/single.hpp"

#include "kernel/column.hpp"
#include "numeric/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/single.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t packs = 1;
#include "numeric/vector_lanes.inl"

// The query's own numbers are in every lane, so that no choice is a branch.
OSCULATE_PORTABLE Real load(const double* from) { return *from; }
OSCULATE_PORTABLE void store(Real x, double* to) { *to = hn::GetLane(x.low); }
OSCULATE_PORTABLE Real real_of(Pack x) { return {x, x}; }

// These are as in kernel/one_corner.inl.
constexpr int width = lanes;

OSCULATE_PORTABLE Real load_corners(const double* from) { return real_of(hn::LoadU(Tag(), from)); }
OSCULATE_PORTABLE Real counting() { return real_of(hn::Iota(Tag(), 0)); }
OSCULATE_PORTABLE Real most_of(Real x) { return real_of(hn::MaxOfLanes(Tag(), x.low)); }

/// Each score gets its lane's number as its last bits, which moves it by less than 16u. The highest then
/// names its own lane.
struct Winner {
  using Whole = hn::RebindToSigned<Tag>;

  OSCULATE_PORTABLE explicit Winner(Real scores) {
    const auto last_bits = hn::Set(Whole(), width - 1);
    const auto tagged = hn::Or(hn::AndNot(last_bits, hn::BitCast(Whole(), scores.low)), hn::Iota(Whole(), 0));
    most = most_of(real_of(hn::BitCast(Tag(), tagged)));
    lane = hn::And(hn::BitCast(Whole(), most.low), last_bits);
  }

  OSCULATE_PORTABLE Real of(Real x) const {
    return real_of(hn::TableLookupLanes(x.low, hn::IndicesFromVec(Tag(), lane)));
  }

  OSCULATE_PORTABLE Real runner_up(Real scores, Real seconds) const {
    const auto own = hn::RebindMask(Tag(), hn::Eq(hn::Iota(Whole(), 0), lane));
    return most_of(select({own, own}, seconds, scores));
  }

  Real most;
  hn::Vec<Whole> lane;
};

#include "numeric/trig.inl"
// The step needs those above, and the loop needs the step.
#include "kernel/step.inl"

#include "kernel/whole.inl"

Verdict run_single_on_target(const Task& task, const std::function<void(double)>* stepped) {
  return run_whole(task, [stepped](double t) {
    if (HWY_UNLIKELY(stepped != nullptr)) (*stepped)(t);
  });
}

}  // namespace
}  // namespace osculate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail {
namespace {
HWY_EXPORT(run_single_on_target);
}

Verdict run_single(const Task& task, const std::function<void(double)>* stepped) {
  return HWY_DYNAMIC_DISPATCH(run_single_on_target)(task, stepped);
}

}  // namespace osculate::detail
#endif
