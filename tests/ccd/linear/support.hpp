#pragma once

#include "benchmarks/linear_workloads.hpp"

#include <osculate/generate_linear.hpp>
#include <osculate/mesh.hpp>

#include <gtest/gtest.h>

#include <bit>

namespace osculate::test {

using Path3 = linear::Path<Vec3>;
using Impact3 = linear::Impact<Vec3>;

template <class Vector>
testing::AssertionResult same_bits(const linear::Impact<Vector>& a, const linear::Impact<Vector>& b) {
  if (a.status == b.status && a.stage == b.stage && a.t == b.t && a.t_safe == b.t_safe &&
      a.weights == b.weights && a.point == b.point && a.normal == b.normal && a.message == b.message) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << name(a.status) << " at " << a.t.lo << " is not " << name(b.status)
                                     << " at " << b.t.lo;
}

/// Random queries, mixed with hard ones and a few invalid ones.
template <class Primitives>
std::vector<Primitives> mixed_primitives(std::size_t count) {
  constexpr bool face = std::is_same_v<Primitives, linear::VertexFace>;
  const linear::Kind kind = face ? linear::Kind::vertex_face : linear::Kind::edge_edge;
  std::vector<Primitives> queries = benchmark::random_primitives<Primitives>(count, 1);
  for (std::size_t i = 0; i < count; i += 16) {
    std::array<Path3, 4> vertices = linear::generate_case(1, i, {kind}).vertices;
    if (i % 160 == 16) vertices[i / 160 % 4].end.y = i % 320 == 16 ? NAN : -1e101;
    queries[i] = std::bit_cast<Primitives>(vertices);
  }
  return queries;
}

}  // namespace osculate::test
