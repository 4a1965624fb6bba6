#include "ccd/rigid3d/gap/level_proof.hpp"

#include "ccd/rigid3d/gap/node_core.hpp"

namespace osculate::detail::rigid3d {
namespace {

class LevelProof {
 public:
  LevelProof(const BodyPair& bodies, Interval window, const double& level,
             const std::function<void(double)>& on_dip)
      : bodies_(bodies), window_(window), level_(level), on_dip_(on_dip) {}

  bool run() {
    const Interval span = bodies_.local_time().local(window_);
    const MotionBounds start = bodies_.motion_bounds({span.lo, span.lo});
    const MotionBounds end = bodies_.motion_bounds({span.hi, span.hi});
    return std::ranges::all_of(root_pairs(bodies_), [&](NodePair roots) {
      const NodeCores cores = cores_of(bodies_, roots);
      return prove(roots, cores, {measure(cores, start, {}), measure(cores, end, {})});
    });
  }

 private:
  /// Two nodes at one end of a span.
  struct End {
    const MotionBounds* now;
    Vec3 normal;
    double gap;  ///< A proved lower bound along the normal, less the radii.
  };
  using Ends = std::array<End, 2>;

  [[nodiscard]] static double lower_of(const Ends& ends) { return std::min(ends[0].gap, ends[1].gap); }

  // The normal may be longer than 1 by 6u, which the gap must give back.
  [[nodiscard]] End measure(const NodeCores& cores, const MotionBounds& now, Vec3 guess) const {
    const Vec3 normal = core_distance(cores, now, guess, bodies_.budget()).normal;
    const double apart = least_gap_along(cores, now, normal, bodies_.budget());
    return {&now, normal, below(apart * (1 - 8 * roundoff) - above(cores[0].radius() + cores[1].radius()))};
  }

  /// The axis may turn with either body, but a half-space has only its own normal.
  [[nodiscard]] double sag_of(const NodeCores& cores, const Ends& ends, double enough) const {
    double sag = infinity;
    for (int owner = 0; owner < 2 && !(sag < enough); ++owner) {
      if (cores[1 - owner].plane() != nullptr) continue;
      const PointSet corners = cores[1 - owner].corners();
      bodies_.budget().spend(2 + corners.points.size() / 8);
      sag = std::min(sag, most_sag(bodies_.motion(), {ends[0].now, ends[1].now},
                                   {ends[0].normal, ends[1].normal}, owner, corners));
    }
    return sag;
  }

  bool prove(NodePair nodes, const NodeCores& cores, const Ends& ends) {
    const bool are_leaves = pieces_of(bodies_, nodes).has_value();
    for (const End& end : ends) {
      if (are_leaves && !(end.gap > level_)) report_dip(end);
    }
    if (!(level_ > 0)) return false;
    const double room = below(lower_of(ends) - level_);
    if (!(room > 0)) return !are_leaves && split_nodes(nodes, ends);
    const double sag = sag_of(cores, ends, room);
    if (sag < room) return true;
    // Smaller boxes gain more than a shorter span, once the sag is small beside them.
    const bool can_halve = ends[1].now->span().lo - ends[0].now->span().lo > shortest_span;
    if (!are_leaves && (!can_halve || sag < 0x1p-10 * std::min(cores[0].size(), cores[1].size())))
      return split_nodes(nodes, ends);
    if (can_halve) return may_halve_again() && split_span(nodes, cores, ends);
    // The gap is within the sag's own rounding of the level, which a lower level can mend.
    report_dip(ends[0]);
    return level_ > 0 && sag < below(lower_of(ends) - level_);
  }

  /// A gap that is constant while both bodies turn needs ever shorter spans. The exact search sees at once
  /// that it is constant, but is too slow to take over for a mesh.
  bool may_halve_again() { return ++halvings_ < 8192 || bodies_.has_mesh(); }

  void report_dip(const End& end) {
    on_dip_(std::clamp(bodies_.local_time().world(end.now->span()).lo, window_.lo, window_.hi));
  }

  // Both splits take the nearer half first, so that the level falls early.
  bool split_span(NodePair nodes, const NodeCores& cores, const Ends& ends) {
    const double cut = middle({ends[0].now->span().lo, ends[1].now->span().lo});
    const MotionBounds now = bodies_.motion_bounds({cut, cut});
    const End between = measure(cores, now, ends[0].normal + ends[1].normal);
    std::array<Ends, 2> halves{{{ends[0], between}, {between, ends[1]}}};
    if (ends[1].gap < ends[0].gap) std::swap(halves[0], halves[1]);
    return prove(nodes, cores, halves[0]) && prove(nodes, cores, halves[1]);
  }

  bool split_nodes(NodePair nodes, const Ends& ends) {
    const std::array<NodePair, 2> children = children_of(bodies_, nodes);
    const std::array<NodeCores, 2> cores{cores_of(bodies_, children[0]), cores_of(bodies_, children[1])};
    std::array<Ends, 2> own = {ends, ends};
    for (const int child : {0, 1}) {
      for (End& end : own[child]) end = measure(cores[child], *end.now, end.normal);
    }
    const int first = lower_of(own[1]) < lower_of(own[0]) ? 1 : 0;
    return prove(children[first], cores[first], own[first]) &&
           prove(children[1 - first], cores[1 - first], own[1 - first]);
  }

  /// Local windows are between 1/2 and 1 long.
  static constexpr double shortest_span = 0x1p-44;

  const BodyPair& bodies_;
  Interval window_;
  std::size_t halvings_ = 0;
  const double& level_;
  const std::function<void(double)>& on_dip_;
};

}  // namespace

bool proves_level(const BodyPair& bodies, Interval window, const double& level,
                  const std::function<void(double)>& on_dip) {
  return LevelProof(bodies, window, level, on_dip).run();
}

}  // namespace osculate::detail::rigid3d
