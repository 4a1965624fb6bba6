#include "ccd/rigid2d/shape/sector.hpp"

#include <algorithm>
#include <optional>

namespace osculate::detail {
namespace {

bool same_direction(Arrow a, Arrow b) { return cross_sign(a, b) == 0 && dot_sign(a, b) > 0; }

Sector::Angle angle_between(Arrow start, Arrow end) {
  const int turn = cross_sign(start, end);
  return turn > 0 ? Sector::Angle::convex : turn == 0 ? Sector::Angle::flat : Sector::Angle::reflex;
}

class SectorBuilder {
 public:
  SectorBuilder(const ConvexPieces& shape, std::span<const BoundarySite> sites, BudgetMeter& budget)
      : budget_(budget) {
    for (const BoundarySite site : sites)
      members_.push_back(
          {shape.pieces[shape.faces[site.face].piece].form, site.inside, wedge_at(shape, site)});
  }

  // Points and segments can join the sector of a solid, so the solids go first.
  Sectors build() && {
    for (Member& member : members_) {
      if (member.is_solid() && !member.sector) add_solid(member);
    }
    for (const Form form : {Form::segment, Form::point}) {
      for (Member& member : members_) {
        if (member.form == form) add_thin(member);
      }
    }
    for (const Member& member : members_) result_.of_site.push_back(member.sector.value_or(0));
    return std::move(result_);
  }

 private:
  struct Member {
    Form form;
    bool inside;
    Wedge wedge;
    std::optional<std::size_t> sector{};

    [[nodiscard]] bool is_solid() const { return form != Form::point && form != Form::segment; }
  };

  /// Grows a sector from `seed` by flood fill, taking in every solid whose wedge overlaps or abuts it. The
  /// sector's sides are the directions past which there is no further solid. If there is no such direction,
  /// the point is inside the body.
  void add_solid(Member& seed) {
    const std::size_t index = result_.all.size();
    std::optional<Arrow> start;
    std::optional<Arrow> end;
    seed.sector = index;
    for (std::vector<const Member*> pending{&seed}; !pending.empty();) {
      const Wedge wedge = pending.back()->wedge;
      pending.pop_back();
      budget_.spend(members_.size() / 2);
      bool is_first = true;
      bool is_last = true;
      for (Member& other : members_) {
        if (!other.is_solid()) continue;
        const bool before = other.wedge.holds_just_before(wedge.start);
        const bool past = other.wedge.holds_just_past(wedge.end);
        is_first = is_first && !before;
        is_last = is_last && !past;
        if (other.sector || !(before || past || wedge.holds_just_past(other.wedge.start))) continue;
        other.sector = index;
        pending.push_back(&other);
      }
      if (is_first) start = wedge.start;
      if (is_last) end = wedge.end;
    }
    result_.all.push_back(start && end ? Sector{angle_between(*start, *end), *start, *end}
                                       : Sector{Sector::Angle::reflex, seed.wedge.start, seed.wedge.end});
  }

  /// Adds a point or a segment. A point adds nothing to any other piece, and a segment adds nothing to a
  /// solid that holds it. Segments along one line make one sector, which is flat if they leave the apex in
  /// both directions.
  void add_thin(Member& thin) {
    budget_.spend(members_.size() / 2);
    const auto holds = [&thin](const Member& other) {
      if (!other.sector) return false;
      if (thin.form == Form::point) return true;
      if (!other.is_solid()) return cross_sign(other.wedge.start, thin.wedge.start) == 0;
      return std::ranges::all_of(std::array{thin.wedge.start, thin.wedge.end}, [&other](Arrow ray) {
        return other.wedge.holds_just_past(ray) || other.wedge.holds_just_before(ray);
      });
    };
    if (const auto host = std::ranges::find_if(members_, holds); host != members_.end()) {
      thin.sector = host->sector;
    } else {
      thin.sector = result_.all.size();
      result_.all.push_back({Sector::Angle::convex, thin.wedge.start, thin.wedge.start, true});
    }
    Sector& sector = result_.all[thin.sector.value_or(0)];
    if (sector.is_thin && thin.form == Form::segment &&
        (thin.inside || !same_direction(sector.start, thin.wedge.start))) {
      sector.angle = Sector::Angle::flat;
    }
  }

  BudgetMeter& budget_;
  std::vector<Member> members_;
  Sectors result_;
};

}  // namespace

bool Wedge::holds_just_past(Arrow ray) const {
  const int side = cross_sign(start, ray);
  return side == 0 ? dot_sign(start, ray) > 0 : side > 0 && cross_sign(ray, end) > 0;
}

bool Wedge::holds_just_before(Arrow ray) const {
  const int side = cross_sign(ray, end);
  return side == 0 ? dot_sign(ray, end) > 0 : side > 0 && cross_sign(start, ray) > 0;
}

Wedge wedge_at(const ConvexPieces& shape, BoundarySite site) {
  const Face& leaving = shape.faces[site.face];
  const Face& arriving = site.inside ? leaving : shape.faces[shape.pieces[leaving.piece].previous(site.face)];
  return {leaving.arrow(), reversed(arriving.arrow())};
}

bool Sector::is_on_outline(const Face& face) const {
  return is_thin || same_direction(face.arrow(), start) || same_direction(reversed(face.arrow()), end);
}

Sectors sectors_around(const ConvexPieces& shape, std::span<const BoundarySite> sites, BudgetMeter& budget) {
  return SectorBuilder(shape, sites, budget).build();
}

}  // namespace osculate::detail
