#include "gpu/broad_phase/tree.hpp"

namespace osculate::detail::device {

BoxTree::BoxTree(Executor& executor, BumpAllocator& allocator, std::uint32_t items)
    : boxes(allocator.take<MovingBox>(items)),
      bulk(allocator.take<Least>(6)),
      sorting(cut_sorting(executor, allocator, items)) {
  for (std::uint32_t size = items; levels == 0 || width(levels - 1) > 1;
       size = (size + fan_out - 1) / fan_out) {
    first[levels + 1] = first[levels] + size;
    ++levels;
  }
  nodes = allocator.take<MovingBox>(first[levels]);
}

void BoxTree::enqueue_build(Executor& executor, Stream stream) const {
  executor.fill(bulk, 0xFF, 6 * sizeof(Least), stream);
  launch<MeasureBulk>(executor, {MeasureBulk::samples}, *this, stream);
  launch<EncodeBoxes>(executor, {width(0)}, *this, stream);
  executor.sort(sorting, stream);
  for (int level = 0; level < levels; ++level)
    launch<FitNodes>(executor, {width(level)}, {*this, level}, stream);
}

}  // namespace osculate::detail::device
