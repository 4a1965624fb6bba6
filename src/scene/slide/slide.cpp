#include "scene/slide/slide.hpp"

namespace osculate::detail::scene {
namespace {

class Slider {
 public:
  Slider(Surroundings& around, const Slopes& slopes, const Vec3& position, const Vec3& velocity)
      : around_(around),
        slopes_(slopes),
        duration_(around.step().hi - around.step().lo),
        first_rise_(dot(velocity, slopes.up())),
        arriving_(velocity) {
    slide_.end.position = position;
    slide_.velocity = velocity;
  }

  Slide run() && {
    while (!slide_.is_crushed && around_.longest_step() >= duration_) {
      std::optional<Obstacle> next = sweep(slide_.velocity);
      if (is_free_to_move(next) && drop_needless_contacts()) next = sweep(slide_.velocity);
      if (is_free_to_move(next)) advance(next);
      if (!next || !meet(touch(*next))) break;
    }
    return std::move(slide_);
  }

 private:
  [[nodiscard]] double time_left() const { return duration_ - slide_.end.elapsed; }
  [[nodiscard]] double tolerance() const { return around_.skin() / (16 * duration_); }
  [[nodiscard]] static bool is_free_to_move(const std::optional<Obstacle>& next) {
    return !next || next->fraction > 0;
  }
  std::optional<Obstacle> sweep(const Vec3& velocity) {
    return around_.sweep(slide_.end, time_left() * velocity, time_left());
  }

  /// Where the body meets a floor and a seam at once, the side of the next tile can be found first. It is in
  /// the way only until the floor has turned the velocity. Returns whether it searched.
  bool drop_needless_contacts() {
    SurfaceContacts& touching = slide_.touching;
    bool has_searched = false;
    for (std::size_t i = 0; i + 1 < touching.size(); ++i) {
      SurfaceContacts others = touching;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
      const std::optional<Vec3> velocity = slopes_.resolve(arriving_, others, tolerance());
      if (!velocity || touching[i].kind == SurfaceKind::floor) continue;
      has_searched = true;
      if (!is_free_to_move(sweep(*velocity))) continue;
      slide_.velocity = *velocity;
      touching = std::move(others);
      --i;
    }
    return has_searched;
  }

  void record_contacts() {
    for (const SurfaceContact& contact : slide_.touching) {
      has_met_a_floor_ = has_met_a_floor_ || contact.kind == SurfaceKind::floor;
      // A surface that the body has been sliding along is met again with each new one.
      if (!is_among(contact, last_touching_)) slide_.hits.push_back(contact);
    }
    around_.setup().budget.hold(BudgetMeter::Store::results, slide_.hits.size() * sizeof(SurfaceContact));
  }

  void advance(const std::optional<Obstacle>& next) {
    const double time = next ? next->fraction * time_left() : time_left();
    slide_.end = {slide_.end.position + time * slide_.velocity, next ? slide_.end.elapsed + time : duration_};
    record_contacts();
    if (!next) return;
    // What a slope has lent to the velocity is not kept, or the body would hop up the next wall.
    arriving_ = slide_.velocity;
    if (has_met_a_floor_) arriving_ = across(arriving_, slopes_.up()) + first_rise_ * slopes_.up();
    last_touching_ = std::exchange(slide_.touching, {});
    if (time * taxicab(slide_.velocity - next->velocity) > 0x1p12 * around_.skin()) contacts_in_place_ = 0;
  }

  /// Lifts the body to one side of an obstacle, if it can then go on along that side. Returns whether it did.
  bool hop_over_lip(const Obstacle& next, const Obstacle& lip) {
    const Vec3 relative = slide_.velocity - next.velocity;
    if (dot(lip.normal, relative) <= dot(next.normal, relative)) return false;
    const double slop = around_.setup().slop;
    const Vec3 hop = (around_.skin() - lip.gap) * lip.normal;
    // If the obstacle's face goes on in a neighbour, the side is hidden in their seam.
    const Moment lifted{slide_.end.position + slop * lip.normal, slide_.end.elapsed};
    if (around_.sweep(slide_.end, hop) ||
        around_.sweep_out(lifted, -2 * slop * unit(across(next.normal, lip.normal))))
      return false;
    slide_.end.position = slide_.end.position + hop;
    return true;
  }

  /// The contact that the body makes with an obstacle that it has come to rest on.
  SurfaceContact touch(const Obstacle& next) {
    SurfaceContact contact = contact_with(around_, slopes_, next, slide_.end);
    for (const Obstacle& lip : around_.lips(next, slide_.end)) {
      if (!hop_over_lip(next, lip)) continue;
      contact.normal = lip.normal;
      contact.kind = slopes_.kind_of(lip.normal);
      break;
    }
    return contact;
  }

  /// Returns false if the body can go no further in this step.
  bool meet(const SurfaceContact& contact) {
    constexpr int most_contacts = 32;
    slide_.touching.push_back(contact);
    const std::optional<Vec3> velocity = slopes_.resolve(arriving_, slide_.touching, tolerance());
    slide_.is_crushed = !velocity;
    if (velocity && ++contacts_in_place_ <= most_contacts) {
      // A body that is wedged is at rest, and does not creep by the rounding of its velocity.
      slide_.velocity = taxicab(*velocity) < 0x1p-44 * taxicab(arriving_) ? Vec3{} : *velocity;
      return true;
    }
    record_contacts();
    slide_.velocity = {};
    if (velocity) slide_.is_crushed = sweep({}).has_value();
    if (!slide_.is_crushed) slide_.end.elapsed = duration_;
    return false;
  }

  Surroundings& around_;
  const Slopes& slopes_;
  double duration_;
  double first_rise_;
  Vec3 arriving_;  ///< The velocity with which the body came to its present place.
  SurfaceContacts last_touching_;
  bool has_met_a_floor_ = false;
  int contacts_in_place_ = 0;  ///< Since the body last went further than rounding could take it.
  Slide slide_;
};

}  // namespace

SurfaceContact contact_with(const Surroundings& around, const Slopes& slopes, const Obstacle& obstacle,
                            const Moment& at) {
  return {obstacle, around.step().lo + at.elapsed, around.contact_point(obstacle, at),
          slopes.kind_of(obstacle.normal)};
}

Slide slide(Surroundings& around, const Slopes& slopes, const Vec3& position, const Vec3& velocity) {
  return Slider(around, slopes, position, velocity).run();
}

}  // namespace osculate::detail::scene
