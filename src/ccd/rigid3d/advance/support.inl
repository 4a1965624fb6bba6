// The support function of one part. Here the lanes hold the part's vertices, and not queries.

/// Calls `visit` with each vector of vertices, and with their numbers. Those of the padding are too large.
template <class Visit>
OSCULATE_PORTABLE void scan(const SupportTable& table, Visit visit) {
  constexpr std::uint32_t block_size = SupportTable::block_size;
  Real numbers = lane_numbers();
  OSCULATE_NO_UNROLL
  for (std::uint32_t first = 0; first < table.count; first += lanes) {
    const SupportTable::Block& block = table.blocks[first / block_size];
    const std::uint32_t place = lanes == block_size ? 0 : first % block_size;
    visit(Vector{load(&block.x[place]), load(&block.y[place]), load(&block.z[place])}, numbers);
    numbers = numbers + static_cast<double>(lanes);
  }
}

OSCULATE_PORTABLE Vector in_all_lanes(Vec3 v) { return {v.x, v.y, v.z}; }

/// A vertex that is furthest along a direction, or nearly so. A climb starts from the vertex `near`.
OSCULATE_PORTABLE std::uint32_t support_vertex(const SupportTable& table, Vec3 direction,
                                               std::uint32_t near) {
  if (table.count > SupportTable::most_scanned) [[unlikely]]
    return climb(*table.polytope, direction, near);
  const Vector along = in_all_lanes(direction);
  Real best = -infinity;
  Real number = 0.0;
  scan(table, [&](Vector vertices, Real numbers) OSCULATE_INLINE {
    const Real heights = dot(along, vertices);
    number = select(best < heights, numbers, number);
    best = maximum(heights, best);
  });
  const int lane = lowest_bit(~bits_of(best < largest_lane(best))) % lanes;
  return std::min(static_cast<std::uint32_t>(read_lane(number, lane)), table.count - 1);
}

/// For each direction, the largest dot product of a vertex with it. Each is within 4u of the part's reach
/// times the direction's length.
OSCULATE_PORTABLE std::array<double, 3> support_heights(const SupportTable& table,
                                                        const std::array<Vec3, 3>& directions,
                                                        std::uint32_t near) {
  if (table.count > SupportTable::most_scanned) [[unlikely]] {
    const auto top = [&](int i) { return climb_to_top(*table.polytope, directions[i], near); };
    return {top(0), top(1), top(2)};
  }
  const std::array along{in_all_lanes(directions[0]), in_all_lanes(directions[1]),
                         in_all_lanes(directions[2])};
  std::array<Real, 3> best{-infinity, -infinity, -infinity};
  scan(table, [&](Vector vertices, Real /*numbers*/) OSCULATE_INLINE {
    OSCULATE_UNROLL
    for (int i = 0; i < 3; ++i) best[i] = maximum(dot(along[i], vertices), best[i]);
  });
  const auto top = [&](int i) OSCULATE_INLINE { return read_lane(largest_lane(best[i]), 0); };
  return {top(0), top(1), top(2)};
}

/// The vertices whose dot products with a direction are within `thickness` of that of the vertex `near`, or
/// larger.
OSCULATE_PORTABLE void top_vertices(const SupportTable& table, Vec3 direction, std::uint32_t near,
                                    double thickness, TopVertices& top) {
  const double level = dot(direction, table.vertex(near)) - thickness;
  if (table.count > TopVertices::capacity) [[unlikely]]
    return flood(*table.polytope, direction, near, level, top);
  const Vector along = in_all_lanes(direction);
  Real next = -infinity;
  std::uint64_t above = 0;
  unsigned first = 0;
  scan(table, [&](Vector vertices, Real /*numbers*/) OSCULATE_INLINE {
    const Real heights = dot(along, vertices);
    const Mask is_above = Real(level) < heights;
    next = maximum(select(is_above, -infinity, heights), next);
    above |= std::uint64_t{bits_of(is_above)} << first;
    first += lanes;
  });
  top.next_height = read_lane(largest_lane(next), 0);
  top.count = 0;
  if (table.count < 64) above &= (std::uint64_t{1} << table.count) - 1;
  for (; above != 0; above &= above - 1)
    top.numbers[top.count++] = static_cast<std::uint32_t>(lowest_bit(above));
}
