#include "ccd/rigid2d/classify/snapshot.hpp"

#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

/// Equal functions share their terms only after this many exact terms have been computed.
constexpr std::size_t few_terms = 64;

}  // namespace

Snapshot Snapshot::truncated(int highest_order) const {
  Snapshot copy = *this;
  copy.highest_order_ = highest_order;
  return copy;
}

TaylorTerm Snapshot::leading_term(FeaturePair feature_pair) {
  const TaylorTerm term = full_term(feature_pair);
  return term.order > highest_order_ ? TaylorTerm() : term;
}

TaylorTerm Snapshot::full_term(FeaturePair feature_pair) {
  if (const int sign = strict_sign(bodies_.estimate(feature_pair, motion_bounds_)); sign != 0)
    return {0, sign, 0, {}};
  const std::optional<Signature> signature =
      terms_.size() < few_terms ? std::nullopt : bodies_.signature_of(feature_pair);
  return signature ? equal_terms_.find_or(*signature, [&] { return exact_term(feature_pair); })
                   : exact_term(feature_pair);
}

TaylorTerm Snapshot::exact_term(FeaturePair feature_pair) {
  const auto [kept, is_new] = terms_.try_emplace(key_of(feature_pair));
  if (is_new) {
    kept->second = bodies_.gap(feature_pair).leading_term(instant_, bodies_.budget());
    depth_bound_ = std::max(depth_bound_, kept->second.depth_bound());
  }
  return kept->second;
}

}  // namespace osculate::detail
