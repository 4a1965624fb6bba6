#include "contact/snapshot.hpp"

#include "numeric/rounding.hpp"

namespace osculate::detail {

Germ Snapshot::germ(Probe probe) {
  if (const int sign = strict_sign(scene_.estimate(probe, passage_)); sign != 0) return {0, sign, 0, {}};
  const auto [kept, is_new] = germs_.try_emplace(key_of(probe));
  if (is_new) {
    kept->second = scene_.gap(probe).germ(instant_, scene_.budget());
    depth_bound_ = std::max(depth_bound_, kept->second.depth_bound());
  }
  return kept->second;
}

}  // namespace osculate::detail
