#include "ccd/rigid3d/shape/support_table.hpp"

#include "numeric/rounding.hpp"

namespace osculate::detail::rigid3d {

OwnedSupportTable::OwnedSupportTable(const Polytope& of) : view_(of) {
  polytope = &view_;
  radius = of.radius;
  reach = of.half_space ? inflated(std::abs(of.faces[0].offset)) : of.reach;
  count = of.half_space ? 1 : static_cast<std::uint32_t>(of.vertices.size());
  part = of.part;
  is_half_space = of.half_space.has_value();
  is_solid = of.dimension == 3;
  // The numbers rise, so the last one tells.
  is_as_given = is_half_space || of.input_numbers.back() == count - 1;
  if (block_count() > few_.size()) many_.resize(block_count());
  Block* const all = many_.empty() ? few_.data() : many_.data();
  blocks = all;
  for (std::uint32_t i = 0; i < block_count() * block_size; ++i) {
    const Vec3 v =
        is_half_space ? of.faces[0].offset * of.faces[0].normal : of.vertices[std::min(i, count - 1)];
    Block& block = all[i / block_size];
    block.x[i % block_size] = v.x;
    block.y[i % block_size] = v.y;
    block.z[i % block_size] = v.z;
  }
  if (count > block_size) return;
  std::size_t found = 0;
  for (std::uint32_t face = 0; face < of.faces.size(); ++face) {
    const std::span<const std::uint32_t> corners = of.corners_of(face);
    if (corners.size() <= 3) continue;
    Polygon& polygon = polygons[found++];
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
      polygon.members |= 1U << corners[i];
      polygon.corners |= corners[i] << (3 * i);
    }
  }
}

}  // namespace osculate::detail::rigid3d
