#include "gpu/rigid2d/shape_table.hpp"

#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

#include <algorithm>

namespace osculate::detail::device {
namespace {

/// Shapes that are added a few at a time share blocks of this size.
constexpr std::size_t small_block = std::size_t{64} << 10U;

/// Where the arrays of one shape are, in the host's copy or on the device.
struct Arrays {
  Arrays(const ShapeData& shape, BumpAllocator& allocator) {
    if (shape.hull().count > 0) {
      corners = allocator.take<double>(std::size_t{HullCorners::rows} * shape.hull().corners.stride);
      return;
    }
    const ConvexPieces& model = shape.convex_pieces();
    corners = allocator.take<double>(HullCorners::rows * model.faces.size());
    forest = allocator.take<Forest>(1);
    piece_of_face = allocator.take<std::uint32_t>(model.faces.size());
    pieces = allocator.take<PieceRecord>(model.pieces.size());
    nodes = allocator.take<NodeRecord>(model.nodes.size());
    outline = allocator.take<std::uint32_t>(model.outline_roots.size());
    solid = allocator.take<std::uint32_t>(model.piece_roots.size());
  }

  double* corners = nullptr;
  Forest* forest = nullptr;
  std::uint32_t* piece_of_face = nullptr;
  PieceRecord* pieces = nullptr;
  NodeRecord* nodes = nullptr;
  std::uint32_t* outline = nullptr;
  std::uint32_t* solid = nullptr;
};

BumpAllocator allocator_of(std::byte* block) { return BumpAllocator(block, sizeof(HullCorner)); }

/// Fills in `here`, with pointers that are right once it is copied `there`.
ShapeRecord write_shape(const ShapeData& shape, const Arrays& here, const Arrays& there) {
  ShapeRecord record{shape.hull(), there.forest};
  record.hull.corners.numbers = there.corners;
  if (record.hull.count > 0) {
    std::copy_n(shape.hull().corners.numbers, HullCorners::rows * record.hull.corners.stride, here.corners);
    return record;
  }
  const ConvexPieces& model = shape.convex_pieces();
  const int faces = record.hull.corners.stride = static_cast<int>(model.faces.size());
  for (int i = 0; i < faces; ++i) {
    const Face& face = model.faces[i];
    HullCorners::write(here.corners, faces, i, {face.from.x, face.from.y, face.normal().x, face.normal().y});
  }
  std::ranges::transform(model.faces, here.piece_of_face, &Face::piece);
  std::ranges::transform(model.pieces, here.pieces, [](const Piece& piece) {
    return PieceRecord{piece.first, piece.count, piece.radius, piece.form == Form::half_plane};
  });
  std::ranges::transform(model.nodes, here.nodes, [&record](const Node& node) {
    const Capsule& bound = node.bound;
    record.hull.reach = std::max(record.hull.reach,
                                 inflated(std::max(length(bound.from), length(bound.to)) + bound.thickness));
    return NodeRecord{bound.from, bound.to, above(bound.thickness + node.rounding), node.item, node.leaf};
  });
  std::ranges::copy(model.outline_roots, here.outline);
  std::ranges::copy(model.piece_roots, here.solid);
  *here.forest = {there.piece_of_face,
                  there.pieces,
                  there.nodes,
                  {there.outline, static_cast<std::uint32_t>(model.outline_roots.size())},
                  {there.solid, static_cast<std::uint32_t>(model.piece_roots.size())}};
  return record;
}

std::size_t bytes_of(const ShapeData& shape) {
  BumpAllocator measure = allocator_of(nullptr);
  const Arrays arrays(shape, measure);
  return measure.used();
}

}  // namespace

// A small block is at least three quarters used. The list of records doubles, and the old ones are kept.
std::size_t ShapeTable::room_for(const ShapeData& shape) {
  return bytes_of(shape) * 4 / 3 + 4 * sizeof(ShapeRecord);
}

std::byte* ShapeTable::reserve(std::size_t bytes) {
  if (bytes > small_block / 4) return blocks_.emplace_back(executor_, Memory::device, bytes).data();
  if (bytes > spare_bytes_) {
    spare_ = blocks_.emplace_back(executor_, Memory::device, small_block).data();
    spare_bytes_ = small_block;
  }
  spare_bytes_ -= bytes;
  return spare_ + spare_bytes_;
}

void ShapeTable::add(std::span<const ShapeData* const> shapes) {
  if (shapes.empty()) return;
  const std::size_t size = size_ + shapes.size();
  if (size > INT32_MAX) throw Error("a device holds fewer than 2^31 shapes");
  std::size_t bytes = 0;
  for (const ShapeData* shape : shapes) bytes += bytes_of(*shape);
  std::byte* const arrays = reserve(bytes);

  staged_.resize(bytes + shapes.size() * sizeof(ShapeRecord));
  auto* const added = reinterpret_cast<ShapeRecord*>(staged_.data() + bytes);
  BumpAllocator here = allocator_of(staged_.data());
  BumpAllocator there = allocator_of(arrays);
  for (std::size_t i = 0; i < shapes.size(); ++i)
    added[i] = write_shape(*shapes[i], Arrays(*shapes[i], here), Arrays(*shapes[i], there));

  ShapeRecord* records = records_;
  const std::size_t capacity = size > capacity_ ? std::max(size, 2 * capacity_) : capacity_;
  if (capacity > capacity_) {
    records = reinterpret_cast<ShapeRecord*>(
        blocks_.emplace_back(executor_, Memory::device, capacity * sizeof(ShapeRecord)).data());
    if (size_ > 0) executor_.copy(records, records_, size_ * sizeof(ShapeRecord), stream_.get());
  }
  executor_.copy(arrays, staged_.data(), bytes, stream_.get());
  executor_.copy(records + size_, added, shapes.size() * sizeof(ShapeRecord), stream_.get());
  executor_.wait(stream_.get());
  staged_ = {};
  records_ = records;
  capacity_ = capacity;
  size_ = static_cast<std::uint32_t>(size);
}

}  // namespace osculate::detail::device
