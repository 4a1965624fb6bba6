// The filter in plain doubles, without SIMD.

#include "ccd/rigid3d/advance/hit_proof.hpp"
#include "ccd/rigid3d/advance/task.hpp"

#include <bit>

namespace osculate::detail::rigid3d {
namespace portable {
namespace {

using namespace scalar;

constexpr int lanes = 1;
OSCULATE_HOST std::uint32_t bits_of(Mask a) { return a ? 1 : 0; }
OSCULATE_HOST Mask mask_of(std::uint32_t bits) { return bits != 0; }
OSCULATE_HOST double read_lane(Real x, int /*lane*/) { return x; }
OSCULATE_HOST void write_lane(Real& x, int /*lane*/, double to) { x = to; }
OSCULATE_HOST Real lane_numbers() { return 0; }
OSCULATE_HOST Real largest_lane(Real x) { return x; }

#include "ccd/rigid3d/advance/vector.inl"

namespace scans {
#include "ccd/rigid3d/advance/support.inl"
}

#include "ccd/rigid3d/advance/round.inl"
#include "ccd/rigid3d/advance/single_query.inl"

}  // namespace
}  // namespace portable

std::optional<double> run_portably(const Task& task, space::Impact& impact) {
  return portable::run_to_end(task, impact);
}

std::optional<Simplex> starting_simplex(const Task& task) {
  std::array<portable::Round, 1> one{};
  portable::Round& q = one[0];
  if (!portable::load_query(task, 0, q)) return std::nullopt;
  q.end = q.start;
  portable::run_one_round(one);
  if (q.simplex_size == 0) return std::nullopt;
  Simplex simplex{.parts = q.parts[0],
                  .pairs = {},
                  .size = static_cast<int>(q.simplex_size),
                  .turn = lane_of(q.now.turn, 0),
                  .offset = lane_of(q.now.offset, 0),
                  .lift = lane_of(q.now.lift, 0),
                  .error = q.epsilon * q.size};
  for (int i = 0; i < simplex.size; ++i)
    simplex.pairs[i] = {lane_of(q.simplex[i].a, 0), lane_of(q.simplex[i].b, 0)};
  return simplex;
}

}  // namespace osculate::detail::rigid3d
