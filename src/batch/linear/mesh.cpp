#include "batch/linear/broad_phase.hpp"
#include "batch/linear/first_hit.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"

#include <osculate/mesh.hpp>

#include <algorithm>
#include <string>

namespace osculate::detail::straight {
namespace {

FirstHit::PathsOf paths_between(std::span<const Vec3> start, std::span<const Vec3> end) {
  return [start, end](Kind kind, const Candidate& pair) {
    const std::array<std::uint32_t, 4> vertices = vertices_in(kind, pair);
    Pair paths;
    for (std::size_t k = 0; k < 4; ++k) paths.vertex[k] = {start[vertices[k]], end[vertices[k]]};
    return paths;
  };
}

class StepSearch {
 public:
  StepSearch(const linear::Mesh& mesh, const linear::PairFilter& filter, const FilterSettings& aim,
             const BatchOptions& options)
      : mesh_(mesh), aim_(aim), options_(options), broad_phase_(mesh, filter, aim.separation) {}

  [[nodiscard]] linear::MeshStep run() {
    const FirstHit::PathsOf paths_of = paths_between(mesh_.start, mesh_.end);
    FirstHit first(paths_of, aim_, options_);
    broad_phase_.start(1);
    while (first.horizon() > 0 && broad_phase_.next_block(first.horizon())) {
      test_and_keep(first, Kind::vertex_face, broad_phase_.candidates<0, 2>(), vertex_faces_);
      test_and_keep(first, Kind::edge_edge, broad_phase_.candidates<1, 1>(), edge_edges_);
    }
    linear::MeshStep step{first.answer()};
    step.candidates = broad_phase_.box_pairs();
    if (!first.is_hit()) return step;
    step.kind = first.kind();
    step.vertices = vertices_in(step.kind, first.pair());
    BudgetMeter budget;
    raise_safe_time(step.kind, paths_of(step.kind, first.pair()), aim_, step, budget);
    step.t.lo = first.earliest();
    step.t_safe = safe_time(std::min(step.t_safe, step.t.lo));
    return step;
  }

 private:
  static constexpr std::size_t most_kept = std::size_t{1} << 19U;

  void test_and_keep(FirstHit& first, Kind kind, const std::vector<Candidate>& block,
                     std::vector<Candidate>& kept) {
    first.test(kind, block);
    has_kept_all_ = has_kept_all_ && kept.size() + block.size() <= most_kept;
    if (has_kept_all_) kept.insert(kept.end(), block.begin(), block.end());
  }

  /// Rounded positions can bring any candidate together, so a time is proved safe by testing the move to
  /// them.
  [[nodiscard]] double safe_time(double t) {
    std::vector<Vec3> moved(mesh_.start.size());
    for (std::size_t attempt = 0; t > 0 && attempt < 2 * backoff_fractions.size(); ++attempt) {
      for (std::size_t i = 0; i < moved.size(); ++i)
        moved[i] = linear::position_at({mesh_.start[i], mesh_.end[i]}, t);
      FirstHit first(paths_between(mesh_.start, moved), aim_, options_);
      test_again(first, t);
      if (!first.is_hit()) return t;
      t *= first.earliest() * (1 - backoff_fractions[std::min(attempt, backoff_fractions.size() - 1)]);
    }
    return 0;
  }

  /// Tests all the pairs that may touch in the move to the rounded positions at `t`.
  void test_again(FirstHit& first, double t) {
    if (has_kept_all_) {
      first.test(Kind::vertex_face, vertex_faces_);
      first.test(Kind::edge_edge, edge_edges_);
      return;
    }
    broad_phase_.start(t);
    while (broad_phase_.next_block(t)) {
      first.test(Kind::vertex_face, broad_phase_.candidates<0, 2>());
      first.test(Kind::edge_edge, broad_phase_.candidates<1, 1>());
    }
  }

  linear::Mesh mesh_;
  FilterSettings aim_;
  BatchOptions options_;
  BroadPhase broad_phase_;
  /// The candidates of the first search, unless they were too many to keep.
  std::vector<Candidate> vertex_faces_;
  std::vector<Candidate> edge_edges_;
  bool has_kept_all_ = true;
};

}  // namespace
}  // namespace osculate::detail::straight

namespace osculate::linear {

MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings, const BatchOptions& options,
                           const PairFilter& filter) {
  using namespace detail::straight;
  return detail::with_threads(options.threads, [&] {
    const detail::DefaultEnvironment environment;
    if (const std::string_view fault = input_error(settings); !fault.empty()) throw Error(std::string(fault));
    check_mesh(mesh, filter);
    return StepSearch(mesh, filter, filter_settings_of(settings), options).run();
  });
}

MeshStep largest_safe_step(const Mesh& mesh, const Settings& settings, const BatchOptions& options) {
  return largest_safe_step(mesh, settings, options, {});
}

}  // namespace osculate::linear
