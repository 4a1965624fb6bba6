#include "batch/linear/pairs.hpp"
#include "batch/linear/swept_boxes.hpp"
#include "ccd/linear/answer.hpp"
#include "core/budget.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"
#include "numeric/rounding.hpp"

#include <osculate/mesh.hpp>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <mutex>
#include <string>

namespace osculate::detail::straight {
namespace {

using linear::Mesh;
using linear::MeshStep;
using Ends = std::array<std::uint32_t, 2>;
using Candidate = std::array<std::uint32_t, 4>;

template <std::size_t size>
void check_indices(std::span<const std::array<std::uint32_t, size>> primitives, std::size_t vertices,
                   const std::string& what) {
  if (primitives.size() > INT32_MAX / 4) throw Error("a mesh takes fewer than 2^29 of each primitive");
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    if (const std::uint32_t last = std::ranges::max(primitives[i]); last >= vertices)
      throw Error(what + " " + std::to_string(i) + ": there is no vertex " + std::to_string(last));
  }
}

void check_mesh(const Mesh& mesh, const linear::Settings& settings) {
  if (const std::string_view fault = input_error(settings); !fault.empty()) throw Error(std::string(fault));
  if (mesh.start.size() != mesh.end.size()) throw Error("a mesh needs as many ends as starts");
  if (mesh.start.size() > INT32_MAX) throw Error("a mesh takes fewer than 2^31 vertices");
  for (std::size_t i = 0; i < mesh.start.size(); ++i) {
    if (const std::string_view fault = input_error({mesh.start[i], mesh.end[i]}); !fault.empty())
      throw Error("vertex " + std::to_string(i) + ": " + std::string(fault));
  }
  check_indices(mesh.edges, mesh.start.size(), "edge");
  check_indices(mesh.faces, mesh.start.size(), "face");
}

/// Each once: those listed, the sides of faces, and one of no length for a vertex that has no other.
std::vector<Ends> all_edges(const Mesh& mesh) {
  std::vector<Ends> edges;
  std::vector<bool> joined(mesh.start.size());
  const auto add = [&](std::uint32_t a, std::uint32_t b) {
    edges.push_back({std::min(a, b), std::max(a, b)});
    joined[a] = joined[b] = true;
  };
  for (const Ends& edge : mesh.edges) add(edge[0], edge[1]);
  for (const auto& face : mesh.faces) {
    for (std::size_t k = 0; k < 3; ++k) add(face[k], face[(k + 1) % 3]);
  }
  for (std::uint32_t i = 0; i < joined.size(); ++i) {
    if (!joined[i]) add(i, i);
  }
  tbb::parallel_sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

/// The first touch of a mesh that lists all its edges.
class MeshSearch {
 public:
  MeshSearch(const Mesh& mesh, const FilterSettings& aim, const BatchOptions& options)
      : mesh_(mesh), aim_(aim), options_(options) {
    search(Kind::vertex_face, mesh.faces);
    search(Kind::edge_edge, mesh.edges);
  }

  /// A time at or before the first touch, if there is one.
  [[nodiscard]] std::optional<double> earliest() const {
    return first_.status == Status::hit ? std::optional(earliest_) : std::nullopt;
  }

  /// Its `t_safe` is only that of the pair described.
  [[nodiscard]] MeshStep result() const {
    MeshStep step = first_;
    if (step.status == Status::hit) {
      BudgetMeter budget;
      raise_safe_time(step.kind, pair_at(step.vertices), aim_, step, budget);
      step.t.lo = earliest_;
    }
    step.candidates = candidates_;
    return step;
  }

 private:
  static constexpr std::size_t group = 32;
  static constexpr std::size_t block_size = std::size_t{1} << 20U;

  /// How many vertices look for faces, or edges for edges.
  template <std::size_t size>
  [[nodiscard]] std::size_t sources() const {
    return size == 3 ? mesh_.start.size() : mesh_.edges.size();
  }

  [[nodiscard]] Pair pair_at(const Candidate& vertices) const {
    Pair pair;
    for (std::size_t k = 0; k < 4; ++k) pair.vertex[k] = {mesh_.start[vertices[k]], mesh_.end[vertices[k]]};
    return pair;
  }

  [[nodiscard]] SweptBox box_of(std::span<const std::uint32_t> vertices, double pad) const {
    SweptBox box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      for (const std::uint32_t i : vertices) {
        box.least.*axis = std::min({box.least.*axis, mesh_.start[i].*axis, mesh_.end[i].*axis});
        box.most.*axis = std::max({box.most.*axis, mesh_.start[i].*axis, mesh_.end[i].*axis});
      }
      // Rounding is monotone, and the other box's bounds are doubles. So it loses no pair.
      box.least.*axis -= pad;
      box.most.*axis += pad;
    }
    return box;
  }

  /// Adds the candidates of vertex or edge `i` with the `targets`.
  template <std::size_t size>
  void collect(std::uint32_t i, std::span<const std::array<std::uint32_t, size>> targets,
               const SweptBoxes& boxes, std::vector<std::uint32_t>& found,
               std::vector<Candidate>& candidates) const {
    const Ends own = size == 3 ? Ends{i, i} : mesh_.edges[i];
    boxes.find(box_of(own, aim_.separation), found);
    for (const std::uint32_t k : found) {
      if ((size == 2 && k <= i) || std::ranges::find_first_of(targets[k], own) != targets[k].end()) continue;
      Candidate& candidate = candidates.emplace_back(Candidate{own[0], own[1]});
      std::ranges::copy(targets[k], candidate.end() - size);
    }
  }

  /// The candidates of so many groups of vertices or edges. None if they are too many for more than one
  /// group.
  template <std::size_t size>
  std::optional<std::vector<Candidate>> block_of(
      std::size_t first, std::size_t groups, const SweptBoxes& boxes,
      std::span<const std::array<std::uint32_t, size>> targets) const {
    std::vector<std::vector<Candidate>> lists(groups);
    std::atomic<std::size_t> total = 0;
    const auto is_too_many = [&] { return groups > 1 && total > 2 * block_size; };
    tbb::parallel_for(std::size_t{0}, groups, [&](std::size_t g) {
      const DefaultEnvironment environment;
      if (is_too_many()) return;
      std::vector<std::uint32_t> found;
      for (std::size_t i = first + g * group; i < std::min(sources<size>(), first + (g + 1) * group); ++i)
        collect(static_cast<std::uint32_t>(i), targets, boxes, found, lists[g]);
      total += lists[g].size();
    });
    if (is_too_many()) return std::nullopt;
    std::vector<Candidate> block;
    block.reserve(total);
    for (const std::vector<Candidate>& list : lists) block.insert(block.end(), list.begin(), list.end());
    return block;
  }

  /// Goes in blocks, so that memory does not grow with the number of candidates.
  template <std::size_t size>
  void search(Kind kind, std::span<const std::array<std::uint32_t, size>> targets) {
    std::vector<SweptBox> swept(targets.size());
    for (std::size_t k = 0; k < targets.size(); ++k) swept[k] = box_of(targets[k], 0);
    const SweptBoxes boxes(swept);
    for (std::size_t first = 0, groups = 2; first < sources<size>() && !is_over();) {
      stop_if_asked();
      const std::optional<std::vector<Candidate>> block = block_of(first, groups, boxes, targets);
      if (!block) {
        groups = (groups + 3) / 4;
        continue;
      }
      test(kind, *block);
      first += groups * group;
      groups = std::clamp<std::size_t>(groups * block_size / (block->size() + 1), 1,
                                       std::min<std::size_t>(2 * groups, 1024));
    }
  }

  [[nodiscard]] bool is_over() const { return first_.status == Status::hit && first_.t.hi == 0; }
  [[nodiscard]] bool may_be_first(double clear) const {
    return first_.status != Status::hit || clear < first_.t.hi;
  }

  using Open = std::pair<std::size_t, FilterResult<double>>;

  /// Those that the filter does not prove to miss, the earliest first.
  [[nodiscard]] std::vector<Open> filter(Kind kind, std::span<const Candidate> block) const {
    std::vector<Open> open;
    std::mutex mutex;
    const auto load = [&](std::size_t first, std::span<Pair> pairs) {
      for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = pair_at(block[first + i]);
    };
    const auto take = [&](std::size_t first, std::span<const Pair>,
                          std::span<const FilterResult<double>> findings) {
      for (std::size_t i = 0; i < findings.size(); ++i) {
        if (findings[i].outcome == outcome::miss || !may_be_first(findings[i].clear)) continue;
        const std::scoped_lock lock(mutex);
        open.emplace_back(first + i, findings[i]);
      }
      return BatchStats{};
    };
    run({kind, block.size(), aim_, load, take}, options_);
    std::ranges::sort(open, {}, [](const Open& one) { return std::pair(one.second.clear, one.first); });
    return open;
  }

  void test(Kind kind, std::span<const Candidate> block) {
    candidates_ += block.size();
    const std::vector<Open> open = filter(kind, block);
    // In waves, so that pairs which are clear until after a known touch never reach the exact stage.
    std::vector<Answer> answers;
    for (std::size_t first = 0; first < open.size() && may_be_first(open[first].second.clear);
         first += answers.size()) {
      stop_if_asked();
      answers.resize(std::min({first + 1, std::size_t{256}, open.size() - first}));
      for_each_index(answers.size(), [&](std::size_t k) {
        const DefaultEnvironment environment;
        BudgetMeter meter;
        answers[k] = decide(kind, pair_at(block[open[first + k].first]), aim_, open[first + k].second, meter);
      });
      for (std::size_t k = 0; k < answers.size(); ++k) {
        if (answers[k].status == Status::error) throw Error(std::string(answers[k].message));
        if (answers[k].status != Status::hit) continue;
        earliest_ = std::min(earliest_, answers[k].t.lo);
        if (may_be_first(answers[k].t.hi)) first_ = {answers[k], kind, block[open[first + k].first]};
      }
    }
  }

  Mesh mesh_;
  FilterSettings aim_;
  BatchOptions options_;
  MeshStep first_{{.status = Status::miss, .t_safe = 1}};  ///< The hit whose bracket ends first.
  double earliest_ = 1;                                    ///< The least start of a bracket.
  std::size_t candidates_ = 0;
};

/// Rounded positions can bring any pair together, so a time is proved safe by searching the move to them.
double safe_time(Mesh mesh, double t, const FilterSettings& aim, const BatchOptions& options) {
  const std::span<const Vec3> end = mesh.end;
  std::vector<Vec3> moved(end.size());
  mesh.end = moved;
  for (std::size_t attempt = 0; t > 0 && attempt < 2 * backoff_fractions.size(); ++attempt) {
    for (std::size_t i = 0; i < moved.size(); ++i) moved[i] = linear::position_at({mesh.start[i], end[i]}, t);
    const std::optional<double> touch = MeshSearch(mesh, aim, options).earliest();
    if (!touch) return t;
    t *= *touch * (1 - backoff_fractions[std::min(attempt, backoff_fractions.size() - 1)]);
  }
  return 0;
}

}  // namespace
}  // namespace osculate::detail::straight

namespace osculate::linear {

MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings, const BatchOptions& options) {
  using namespace detail::straight;
  return detail::with_threads(options.threads, [&] {
    const detail::DefaultEnvironment environment;
    check_mesh(mesh, settings);
    const std::vector<Ends> edges = all_edges(mesh);
    const Mesh whole{mesh.start, mesh.end, edges, mesh.faces};
    MeshStep step = MeshSearch(whole, filter_settings_of(settings), options).result();
    if (step.status == Status::hit)
      step.t_safe = safe_time(whole, std::min(step.t_safe, step.t.lo), filter_settings_of(settings), options);
    return step;
  });
}

}  // namespace osculate::linear
