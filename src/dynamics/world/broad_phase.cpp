// Checked alone, since it is the only file that needs Boost.Geometry.

#include "dynamics/world/broad_phase.hpp"

#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/algorithms/covered_by.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <algorithm>
#include <numeric>

namespace osculate::world::detail {
namespace {

namespace geometry = boost::geometry;
using Point = geometry::model::point<double, 2, geometry::cs::cartesian>;
using Entry = std::pair<geometry::model::box<Point>, std::uint32_t>;

Entry::first_type converted(const Box& box) { return {{box.least.x, box.least.y}, {box.most.x, box.most.y}}; }

struct SameBody {
  bool operator()(const Entry& a, const Entry& b) const { return a.second == b.second; }
};

}  // namespace

struct BroadPhase::Tree : geometry::index::rtree<Entry, geometry::index::quadratic<12, 2>,
                                                 geometry::index::indexable<Entry>, SameBody> {};

BroadPhase::BroadPhase(std::size_t bodies) : tree_(std::make_unique<Tree>()), boxes_(bodies) {}
BroadPhase::~BroadPhase() = default;

void BroadPhase::set(std::uint32_t body, const std::optional<Box>& box) {
  if (boxes_[body]) tree_->remove(Entry(converted(*boxes_[body]), body));
  boxes_[body] = box;
  if (box) {
    tree_->insert(Entry(converted(*box), body));
  } else if (std::ranges::find(unbounded_, body) == unbounded_.end()) {
    unbounded_.push_back(body);
  }
}

std::vector<std::uint32_t> BroadPhase::overlapping(const std::optional<Box>& box) const {
  std::vector<std::uint32_t> bodies;
  if (!box) {
    bodies.resize(boxes_.size());
    std::iota(bodies.begin(), bodies.end(), 0U);
    return bodies;
  }
  std::vector<Entry> found;
  found.reserve(16);
  tree_->query(geometry::index::intersects(converted(*box)), std::back_inserter(found));
  bodies.reserve(found.size() + unbounded_.size());
  bodies.assign(unbounded_.begin(), unbounded_.end());
  for (const Entry& entry : found) bodies.push_back(entry.second);
  std::ranges::sort(bodies);
  return bodies;
}

}  // namespace osculate::world::detail
