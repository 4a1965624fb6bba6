#include "gpu/linear/mesh_search.hpp"

#include "ccd/linear/answer.hpp"
#include "core/environment.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail::device {
namespace {

constexpr std::array both_kinds{linear::Kind::vertex_face, linear::Kind::edge_edge};

/// One search, with its working memory.
class MoveSearch {
 public:
  MoveSearch(Executor& executor, const MeshJob& mesh, const gpu::MeshMove& move, Stream stream)
      : executor_(executor), stream_(stream), job_(mesh), aim_(straight::filter_settings_of(move.settings)) {
    job_.start = move.start;
    job_.end = move.end;
    job_.separation = move.settings.separation;
    job_.step = move.step;
    job_.moved = move.moved;
    const std::size_t usual =
        std::min<std::size_t>(std::size_t{4} * job_.pairs[1].primitive_count + 4096, INT32_MAX);
    const auto capacity = static_cast<std::uint32_t>(move.most_pairs > 0 ? move.most_pairs : usual);
    room_ = borrow(executor, cut_from(BumpAllocator(nullptr), capacity), stream);
    cut_from(BumpAllocator(room_.get()), capacity);
  }

  void find_first_touch() {
    executor_.fill(job_.tally, 0xFF, sizeof(MeshTally), stream_);
    executor_.fill(job_.step, 0, sizeof(gpu::MeshStep), stream_);
    for (const linear::Kind kind : both_kinds) {
      job_.kind = kind;
      job_.tree = trees_[static_cast<int>(kind)];
      run(MeshStage::bound, {job_.own().primitive_count});
      job_.tree.enqueue_build(executor_, stream_);
      executor_.fill(job_.own().count.length, 0, sizeof(std::uint32_t), stream_);
      run(MeshStage::pair, {job_.own().primitive_count});
      filter(job_.end, pairs_up_to(job_.own().count.length));
    }
    for (const MeshStage stage : {MeshStage::rank, MeshStage::choose, MeshStage::describe}) {
      for (const linear::Kind kind : both_kinds) {
        job_.kind = kind;
        run(stage, pairs_up_to(job_.own().count.length));
      }
    }
  }

  /// The host cannot see when a time is proved, so it enqueues every attempt. The later ones then have no
  /// pairs.
  void prove_safe_time() {
    run(MeshStage::propose, {1});
    for (const double backoff : {0x1p-14, 0x1p-4, 1.0}) {
      run(MeshStage::move, {job_.vertex_count});
      for (const linear::Kind kind : both_kinds) {
        job_.kind = kind;
        filter(job_.moved, pairs_up_to(job_.own().retested));
        run(MeshStage::retest, pairs_up_to(job_.own().retested));
      }
      job_.backoff = backoff;
      run(MeshStage::conclude, {1});
    }
    run(MeshStage::move, {job_.vertex_count});
  }

 private:
  /// Returns the bytes that it took.
  std::size_t cut_from(BumpAllocator allocator, std::uint32_t capacity) {
    job_.tally = allocator.take<MeshTally>(1);
    for (std::size_t kind = 0; kind < 2; ++kind) {
      MeshPairs& pairs = job_.pairs[kind];
      trees_[kind] = BoxTree(executor_, allocator, pairs.primitive_count);
      pairs.count.capacity = capacity;
      allocator.take_each(1, pairs.count.length, pairs.retested);
      allocator.take_each(capacity, pairs.keys, pairs.findings);
      allocator.take_each(std::size_t{4} * capacity, pairs.vertices);
    }
    return allocator.used();
  }

  [[nodiscard]] Items pairs_up_to(const std::uint32_t* length) const {
    return {job_.own().count.capacity, nullptr, length};
  }

  void run(MeshStage stage, const Items& items) const {
    launch<MeshSearch>(executor_, items, {job_, stage}, stream_);
  }

  void filter(const Vec3* end, const Items& pairs) const {
    const gpu::LinearQueries queries{pairs.count, job_.kind,         job_.start,
                                     end,         job_.vertex_count, job_.own().vertices};
    enqueue_filter(executor_, job_.kind, {.aim = aim_, .queries = queries, .findings = job_.own().findings},
                   pairs, stream_);
  }

  Executor& executor_;
  Stream stream_;
  MeshJob job_;
  straight::FilterSettings aim_;
  std::array<BoxTree, 2> trees_;
  Borrowed room_;
};

}  // namespace

void check_move(const gpu::MeshMove& move) {
  const DefaultEnvironment environment;
  if (move.start == nullptr || move.end == nullptr || move.step == nullptr || move.moved == nullptr)
    throw Error("a move needs arrays for start, end, step and moved");
  if (move.moved == move.start || move.moved == move.end)
    throw Error("the moved vertices need an array of their own");
  if (move.most_pairs > INT32_MAX) throw Error("a move takes fewer than 2^31 pairs");
  if (const std::string_view fault = straight::input_error(move.settings); !fault.empty())
    throw Error(std::string(fault));
}

DeviceMesh::DeviceMesh(Executor& executor, MeshPrimitives primitives, std::span<const gpu::Group> groups)
    : executor_(executor) {
  auto& [vertices, edges, faces] = primitives;
  if (vertices.empty()) throw Error("a mesh on a device needs a vertex");
  if (std::max(vertices.size() + faces.size(), edges.size()) > INT32_MAX)
    throw Error("a mesh on a device takes fewer than 2^31 edges, and as many vertices and faces together");
  executor.load_kernels(LinearKind::name);
  executor.load_kernels(EncodeBoxes::name.kind);
  job_.vertex_count = static_cast<std::uint32_t>(vertices.size());
  vertices.insert(vertices.end(), faces.begin(), faces.end());

  const OwnStream stream(executor);
  for (const std::size_t kind : {0, 1}) {
    const std::span<const straight::Primitive> list = kind == 0 ? vertices : edges;
    job_.pairs[kind].primitives = upload(executor, list, blocks_, stream.get());
    job_.pairs[kind].primitive_count = static_cast<std::uint32_t>(list.size());
  }
  if (!groups.empty()) job_.groups = upload(executor, groups, blocks_, stream.get());
  executor.wait(stream.get());
}

void DeviceMesh::enqueue(const gpu::MeshMove& move, Stream stream) const {
  const DefaultEnvironment environment;
  check_move(move);
  MoveSearch search(executor_, job_, move, stream);
  search.find_first_touch();
  search.prove_safe_time();
}

}  // namespace osculate::detail::device
