#include "contact/snapshot.hpp"

#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

/// Snapshots with fewer exact germs than this do not look for equal functions.
constexpr std::size_t few_germs = 64;

}  // namespace

Snapshot Snapshot::truncated(int highest_order) const {
  Snapshot copy = *this;
  copy.highest_order_ = highest_order;
  return copy;
}

Germ Snapshot::germ(Probe probe) {
  const Germ germ = full_germ(probe);
  return germ.order > highest_order_ ? Germ() : germ;
}

Germ Snapshot::full_germ(Probe probe) {
  if (const int sign = strict_sign(scene_.estimate(probe, passage_)); sign != 0) return {0, sign, 0, {}};
  const std::optional<Signature> signature =
      germs_.size() < few_germs ? std::nullopt : scene_.signature_of(probe);
  return signature ? equal_germs_.find_or(*signature, [&] { return exact_germ(probe); }) : exact_germ(probe);
}

Germ Snapshot::exact_germ(Probe probe) {
  const auto [kept, is_new] = germs_.try_emplace(key_of(probe));
  if (is_new) {
    kept->second = scene_.gap(probe).germ(instant_, scene_.budget());
    depth_bound_ = std::max(depth_bound_, kept->second.depth_bound());
  }
  return kept->second;
}

}  // namespace osculate::detail
