#include "batch/linear/swept_boxes.hpp"

#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include <algorithm>

namespace osculate::detail::straight {
namespace {

using Cuboid =
    boost::geometry::model::box<boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>>;
using Numbered = std::pair<Cuboid, std::uint32_t>;

Cuboid cuboid_of(const SweptBox& box) {
  return {{box.least.x, box.least.y, box.least.z}, {box.most.x, box.most.y, box.most.z}};
}

}  // namespace

// Its search only compares coordinates, so it is exact.
struct SweptBoxes::Tree {
  boost::geometry::index::rtree<Numbered, boost::geometry::index::linear<8>> packed;
};

SweptBoxes::SweptBoxes(std::span<const SweptBox> boxes) {
  std::vector<Numbered> entries(boxes.size());
  for (std::uint32_t i = 0; i < boxes.size(); ++i) entries[i] = {cuboid_of(boxes[i]), i};
  tree_ = std::make_unique<Tree>(Tree{{entries.begin(), entries.end()}});
}

SweptBoxes::~SweptBoxes() = default;

void SweptBoxes::find(const SweptBox& box, std::vector<std::uint32_t>& found) const {
  found.clear();
  const auto keep = [&found](const Numbered& entry) { found.push_back(entry.second); };
  tree_->packed.query(boost::geometry::index::intersects(cuboid_of(box)),
                      boost::make_function_output_iterator(keep));
  std::ranges::sort(found);
}

}  // namespace osculate::detail::straight
