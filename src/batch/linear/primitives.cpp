#include "batch/linear/primitives.hpp"

#include "ccd/linear/answer.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <numeric>
#include <string>

namespace osculate::detail::straight {
namespace {

template <std::size_t size>
void check_indices(std::span<const std::array<std::uint32_t, size>> primitives, std::size_t vertices,
                   const std::string& what) {
  if (primitives.size() > INT32_MAX / 4) throw Error("a mesh takes fewer than 2^29 of each primitive");
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    if (const std::uint32_t last = std::ranges::max(primitives[i]); last >= vertices)
      throw Error(what + " " + std::to_string(i) + ": there is no vertex " + std::to_string(last));
  }
}

struct Site {
  std::array<double, 3> at;
  std::uint32_t vertex;
};

/// Cuts the sites at the median of their longest axis, and then each half.
void order_in_space(std::span<Site> sites) {
  if (sites.size() <= vertices_in_a_cell) return;
  std::array<double, 3> low = sites[0].at;
  std::array<double, 3> high = low;
  for (const Site& site : sites) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], site.at[k]);
      high[k] = std::max(high[k], site.at[k]);
    }
  }
  const std::array extent{high[0] - low[0], high[1] - low[1], high[2] - low[2]};
  const auto axis = std::ranges::max_element(extent) - extent.begin();
  const std::array halves{sites.first(sites.size() / 2), sites.subspan(sites.size() / 2)};
  std::nth_element(sites.begin(), halves[1].begin(), sites.end(),
                   [axis](const Site& a, const Site& b) { return a.at[axis] < b.at[axis]; });
  if (sites.size() < 2048) {
    for (const std::span<Site> half : halves) order_in_space(half);
    return;
  }
  stop_if_asked();
  for_each_index(2, [&](std::size_t i) {
    const DefaultEnvironment environment;
    order_in_space(halves[i]);
  });
}

/// Sorts by counting. `visit(add)` must call `add(rank, primitive)` for each primitive, and is run twice.
template <class Visit>
PrimitiveList listed_by_owner(std::size_t ranks, const Visit& visit) {
  PrimitiveList list{{}, std::vector<std::uint32_t>(ranks + 1)};
  visit([&](std::uint32_t rank, const Primitive& /*primitive*/) { ++list.first[rank]; });
  std::partial_sum(list.first.begin(), list.first.end(), list.first.begin());
  list.items.resize(list.first.back());
  visit([&](std::uint32_t rank, const Primitive& primitive) { list.items[--list.first[rank]] = primitive; });
  return list;
}

/// Keeps each edge once. Copies have the same owner, so it is enough to mark their other ends.
void drop_repeated_edges(PrimitiveList& edges, std::span<const Site> sites) {
  std::vector<std::uint32_t> last_owner(sites.size(), UINT32_MAX);
  std::uint32_t kept = 0;
  for (std::uint32_t rank = 0; rank < sites.size(); ++rank) {
    for (std::uint32_t i = std::exchange(edges.first[rank], kept); i < edges.first[rank + 1]; ++i) {
      const Primitive edge = edges.items[i];
      edges.items[kept] = edge;
      kept += std::exchange(last_owner[edge[0] + edge[1] - sites[rank].vertex], rank) != rank ? 1 : 0;
    }
  }
  edges.first.back() = kept;
  edges.items.resize(kept);
}

PrimitiveList list_edges(const linear::Mesh& mesh, std::span<const Site> sites,
                         std::span<const std::uint32_t> rank) {
  std::vector<std::uint8_t> joined(sites.size());
  PrimitiveList edges = listed_by_owner(sites.size(), [&](const auto& add) {
    const auto join = [&](std::uint32_t a, std::uint32_t b) {
      add(std::min(rank[a], rank[b]), {std::min(a, b), std::max(a, b), std::max(a, b)});
      joined[a] = joined[b] = 1;
    };
    for (const auto& edge : mesh.edges) join(edge[0], edge[1]);
    for (const Primitive& face : mesh.faces) {
      for (std::size_t k = 0; k < 3; ++k) join(face[k], face[(k + 1) % 3]);
    }
    for (std::uint32_t i = 0; i < joined.size(); ++i) {
      if (joined[i] == 0) add(rank[i], {i, i, i});
    }
  });
  drop_repeated_edges(edges, sites);
  return edges;
}

}  // namespace

void check_mesh(const linear::Mesh& mesh, const linear::PairFilter& filter) {
  if (mesh.start.size() != mesh.end.size()) throw Error("a mesh needs as many ends as starts");
  if (mesh.start.size() > INT32_MAX) throw Error("a mesh takes fewer than 2^31 vertices");
  if (!filter.groups.empty() && filter.groups.size() != mesh.start.size())
    throw Error("a filter needs one group for each vertex, or no groups");
  for (std::size_t i = 0; i < mesh.start.size(); ++i) {
    if (const std::string_view fault = input_error({mesh.start[i], mesh.end[i]}); !fault.empty())
      throw Error("vertex " + std::to_string(i) + ": " + std::string(fault));
  }
  check_indices(mesh.edges, mesh.start.size(), "edge");
  check_indices(mesh.faces, mesh.start.size(), "face");
}

std::array<PrimitiveList, 3> list_primitives(const linear::Mesh& mesh) {
  std::vector<Site> sites(mesh.start.size());
  for (std::uint32_t i = 0; i < sites.size(); ++i)
    sites[i] = {{mesh.start[i].x, mesh.start[i].y, mesh.start[i].z}, i};
  order_in_space(sites);
  std::vector<std::uint32_t> rank(sites.size());
  for (std::uint32_t i = 0; i < sites.size(); ++i) rank[sites[i].vertex] = i;

  const auto vertices = [&](const auto& add) {
    for (std::uint32_t i = 0; i < rank.size(); ++i) add(rank[i], {i, i, i});
  };
  const auto faces = [&](const auto& add) {
    for (const Primitive& face : mesh.faces)
      add(std::min({rank[face[0]], rank[face[1]], rank[face[2]]}), face);
  };
  std::array<PrimitiveList, 3> lists;
  tbb::parallel_invoke([&] { lists[0] = listed_by_owner(rank.size(), vertices); },
                       [&] { lists[1] = list_edges(mesh, sites, rank); },
                       [&] { lists[2] = listed_by_owner(rank.size(), faces); });
  return lists;
}

}  // namespace osculate::detail::straight
