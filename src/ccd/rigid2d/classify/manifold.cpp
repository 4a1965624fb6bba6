#include "ccd/rigid2d/classify/manifold.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace osculate::detail {
namespace {

using Member = TouchingFeature::Member;

/// A point at which a pair of pieces touches, and whether it is an end of a stretch.
struct PairContact {
  Member member;
  bool ends_stretch;
};

/// Identifies a site whatever its piece: a vertex by its coordinates, or a face by its index.
using SiteKey = std::tuple<bool, double, double>;
/// A key that is equal for all contacts at one point.
using PointKey = std::array<std::optional<SiteKey>, 2>;

SiteKey site_key(const BodyPair& bodies, const ContactLocation& location, int body) {
  const BoundarySite site = location.site[body];
  const Vec2 vertex = bodies.shape(body).faces[site.face].from;
  return site.inside ? SiteKey{true, site.face, 0} : SiteKey{false, vertex.x, vertex.y};
}

/// Groups the contacts that are at the same point. Where the unrounded pieces touch, a vertex of either body
/// identifies the point, and that of body 1 is used if there is one. A rounded vertex can touch in several
/// directions, so there the key has the sites of both bodies.
std::map<PointKey, std::vector<PairContact>> group_by_point(const BodyPair& bodies,
                                                            std::span<const PairContact> contacts) {
  const auto is_sharp = [&bodies](const Member& member) {
    return bodies.clearance(member.touch->pair).sign == 0;
  };
  std::map<SiteKey, SiteKey> vertex_opposite;
  for (const auto& [member, ends_stretch] : contacts) {
    if (is_sharp(member) && !member.location.site[0].inside && !member.location.site[1].inside)
      vertex_opposite.emplace(site_key(bodies, member.location, 0), site_key(bodies, member.location, 1));
  }
  std::map<PointKey, std::vector<PairContact>> points;
  for (const PairContact& contact : contacts) {
    const ContactLocation& location = contact.member.location;
    const SiteKey own = site_key(bodies, location, 0);
    PointKey key{own, site_key(bodies, location, 1)};
    if (is_sharp(contact.member)) {
      if (const auto opposite = vertex_opposite.find(own); opposite != vertex_opposite.end()) {
        key = {std::nullopt, opposite->second};
      } else {
        key[location.site[1].inside ? 1 : 0].reset();
      }
    }
    points[key].push_back(contact);
  }
  return points;
}

/// Two convex sectors are apart if any one face separates them. So they have a single gap, the largest over
/// such faces. A face separates the sectors if it separates its own piece from every piece of the other
/// sector.
void add_gap_of_convex_sectors(TouchingFeature& feature) {
  struct Merged {
    Axis axis;
    std::size_t pairs = 0;
  };
  std::array<std::set<std::uint32_t>, 2> pieces;
  std::map<std::tuple<bool, int, std::uint32_t>, Merged> axes;
  for (const Member& member : feature.members) {
    for (const int body : {0, 1}) pieces[body].insert(member.touch->pair[body]);
    for (const Axis& axis : member.touch->axes) {
      Merged& merged = axes[{!axis.is_face(), axis.zeros.front().owner, axis.zeros.front().face}];
      merged.axis.zeros.insert(merged.axis.zeros.end(), axis.zeros.begin(), axis.zeros.end());
      ++merged.pairs;
    }
  }
  PairTouch gap{feature.members.front().touch->pair, {}};
  for (auto& [key, merged] : axes) {
    if (!merged.axis.is_face() || merged.pairs >= pieces[1 - std::get<1>(key)].size())
      gap.axes.push_back(std::move(merged.axis));
  }
  feature.gaps.push_back(std::move(gap));
}

/// Against a flat or reflex sector, the other body's vertex must stay outside each side of the sector. So
/// each side gives a gap of its own.
void add_gaps_under_sides(const std::array<Sector, 2>& sectors, TouchingFeature& feature) {
  for (Member& member : feature.members) {
    PairTouch& gap = feature.gaps.emplace_back(PairTouch{member.touch->pair, {}});
    member.gap = feature.gaps.size() - 1;
    for (const Axis& axis : member.touch->axes) {
      FeaturePair height = axis.zeros.front();
      const BoundarySite vertex = member.location.site[1 - height.owner];
      height.vertex = vertex.face;
      if (axis.is_face() && !vertex.inside && sectors[height.owner].angle != Sector::Angle::convex)
        gap.axes.push_back({{height}});
    }
  }
}

void drop_seams(const BodyPair& bodies, const std::array<Sector, 2>& sectors, TouchingFeature& feature) {
  std::vector<PairTouch> kept;
  std::vector<std::optional<std::size_t>> new_index;
  for (PairTouch& gap : feature.gaps) {
    std::erase_if(gap.axes, [&](const Axis& axis) {
      const FeaturePair feature_pair = axis.zeros.front();
      return axis.is_face() && !sectors[feature_pair.owner].is_on_outline(bodies.face(feature_pair));
    });
    new_index.push_back(gap.axes.empty() ? std::nullopt : std::optional(kept.size()));
    if (!gap.axes.empty()) kept.push_back(std::move(gap));
  }
  feature.gaps = std::move(kept);
  for (Member& member : feature.members) member.gap = member.gap ? new_index[*member.gap] : std::nullopt;
}

/// The feature at which one sector of each body touches the other. If a stretch ends there, the point belongs
/// to that stretch, unless it is in a reflex corner and so also touches another side.
TouchingFeature feature_between(const BodyPair& bodies, const std::array<Sector, 2>& sectors,
                                std::span<const PairContact> contacts) {
  const auto has = [&sectors](Sector::Angle angle) {
    return sectors[0].angle == angle || sectors[1].angle == angle;
  };
  TouchingFeature feature;
  if (has(Sector::Angle::flat)) feature.kind = Features::vertex_edge;
  for (const PairContact& contact : contacts) {
    feature.members.push_back(contact.member);
    if (contact.ends_stretch && !has(Sector::Angle::reflex)) feature.kind = Features::edge_edge;
  }
  if (feature.members.size() > 1 && bodies.clearance(feature.members.front().touch->pair).sign == 0) {
    if (has(Sector::Angle::flat) || has(Sector::Angle::reflex)) {
      add_gaps_under_sides(sectors, feature);
    } else {
      add_gap_of_convex_sectors(feature);
    }
    drop_seams(bodies, sectors, feature);
  }
  // A single pair has no seams to remove. Nor do rounded pieces: their gaps are distances, and the least of
  // them is the distance to the union.
  if (feature.gaps.empty()) {
    for (Member& member : feature.members) {
      member.gap = feature.gaps.size();
      feature.gaps.push_back(*member.touch);
    }
  }
  return feature;
}

/// Adds a feature for each pair of sectors that touch at a point, unless all that they share is stretches
/// that end there.
void add_corners(const BodyPair& bodies, std::span<const PairContact> contacts,
                 std::vector<TouchingFeature>& manifold) {
  if (std::ranges::all_of(contacts, &PairContact::ends_stretch)) return;
  std::array<std::vector<BoundarySite>, 2> sites;
  std::array<Sectors, 2> sectors;
  for (const int body : {0, 1}) {
    std::set<BoundarySite> distinct;
    for (const PairContact& contact : contacts) distinct.insert(contact.member.location.site[body]);
    sites[body].assign(distinct.begin(), distinct.end());
    sectors[body] = sectors_around(bodies.shape(body), sites[body], bodies.budget());
  }
  std::map<std::array<std::size_t, 2>, std::vector<PairContact>> by_sectors;
  for (const PairContact& contact : contacts) {
    const auto sector_of = [&](int body) {
      const auto site = std::ranges::lower_bound(sites[body], contact.member.location.site[body]);
      return sectors[body].of_site[site - sites[body].begin()];
    };
    by_sectors[{sector_of(0), sector_of(1)}].push_back(contact);
  }
  for (const auto& [index, group] : by_sectors) {
    if (!std::ranges::all_of(group, &PairContact::ends_stretch))
      manifold.push_back(
          feature_between(bodies, {sectors[0].all[index[0]], sectors[1].all[index[1]]}, group));
  }
}

}  // namespace

std::vector<TouchingFeature> find_manifold(Snapshot& now, std::span<const PairTouch> touches) {
  constexpr std::size_t work_per_pair = 16;
  std::vector<TouchingFeature> manifold;
  std::vector<PairContact> contacts;
  for (const PairTouch& touch : touches) {
    now.bodies().budget().spend(work_per_pair);
    std::vector<Member> members;
    for (const ContactLocation& location : locations_of(now, touch, Side::at))
      members.push_back({&touch, location});
    for (const Member& member : members) contacts.push_back({member, members.size() > 1});
    if (members.size() > 1) manifold.push_back({Features::edge_edge, std::move(members), {touch}});
  }
  for (const auto& [key, group] : group_by_point(now.bodies(), contacts))
    add_corners(now.bodies(), group, manifold);
  return manifold;
}

}  // namespace osculate::detail
