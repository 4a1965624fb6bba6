#include "gpu/rigid3d/shape_layout.hpp"

#include "ccd/rigid3d/advance/part_pairs.hpp"

#include <cstring>

namespace osculate::detail::device {
namespace {

/// Copies a shape's tables `here`, and returns where they will be. If `here` has no block, it only measures.
std::span<const rigid3d::SupportTable> copy_tables(const rigid3d::ShapeData& shape, BumpAllocator& here,
                                                   BumpAllocator& there) {
  if (!shape.meshes().empty() || shape.tables().size() > rigid3d::most_pairs) return {};
  const auto copy = [&]<class Value>(const Value* first, std::size_t count) -> const Value* {
    if (count == 0) return nullptr;
    if (auto* const to = here.take<std::byte>(count * sizeof(Value)))
      std::memcpy(to, first, count * sizeof(Value));
    return there.take<Value>(count);
  };
  const auto move_view = [&]<class Value>(std::span<const Value>& view) {
    const Value* const first = copy(view.data(), view.size());
    view = {first, first == nullptr ? 0 : view.size()};
  };
  std::vector<rigid3d::SupportTable> tables(shape.tables().begin(), shape.tables().end());
  for (rigid3d::SupportTable& table : tables) {
    table.blocks = copy(table.blocks, table.block_count());
    rigid3d::PolytopeView polytope = *table.polytope;
    rigid3d::PolytopeView::for_each_array(polytope, move_view);
    table.polytope = copy(&polytope, 1);
  }
  std::span<const rigid3d::SupportTable> all(tables);
  move_view(all);
  return all;
}

}  // namespace

std::size_t SpaceLayout::bytes_of(const Data& shape) {
  BumpAllocator here(nullptr, alignment);
  BumpAllocator there = here;
  copy_tables(shape, here, there);
  return here.used();
}

SpaceShapeRecord SpaceLayout::write(const Data& shape, BumpAllocator& here, BumpAllocator& there) {
  return {copy_tables(shape, here, there), shape.reach(),
          box_of(shape.parts(), [](const space::Part& part) { return part.half_space.has_value(); })};
}

}  // namespace osculate::detail::device
