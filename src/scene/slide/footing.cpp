#include "scene/slide/footing.hpp"

namespace osculate::detail::scene {

double Footing::height_above_feet(const Vec3& point, const Vec3& position) const {
  return dot(point - position, slopes_.up()) + around_.extent(-slopes_.up());
}

// A point is dropped just behind the contact, from as high as a floor could rise there. Behind a steep slope
// it starts under the surface.
bool Footing::is_edge_of_a_floor(const SurfaceContact& contact) {
  const Surroundings::Setup& setup = around_.setup();
  const double behind = std::max(around_.thickness() / 256, 256 * around_.skin());
  const Vec3 drop = -(slopes_.steepest_gradient() + 0x1p-6) * behind * slopes_.up();
  Path path;
  path.position = contact.point - behind * unit(across(contact.normal, slopes_.up())) - drop;
  const PieceSet& point = setup.shape.axes == 2 ? PieceSet::of(Shape()) : PieceSet::of(space::Shape());
  Surroundings probe({setup.scene, setup.filter, setup.among, point, path, 0, 0, setup.budget});
  probe.begin(path.position, {contact.t, contact.t}, Box{path.position, path.position}.swept(2 * drop));
  if (probe.deepest({path.position}, 0)) return false;
  const std::optional<Obstacle> below = probe.sweep({path.position}, 2 * drop);
  return below && slopes_.kind_of(below->normal) == SurfaceKind::floor;
}

// A rounded body meets the edge of a step at a steep angle. It could never climb slowly unless it could stand
// there.
bool Footing::carries(SurfaceContact& contact, const Moment& at) {
  if (contact.kind == SurfaceKind::wall && dot(contact.normal, slopes_.up()) > 0x1p-20 &&
      height_above_feet(contact.point, at.position) < std::max(step_height_, snap_distance_) &&
      is_edge_of_a_floor(contact))
    contact.kind = SurfaceKind::floor;
  return contact.kind == SurfaceKind::floor;
}

std::optional<SurfaceContact> Footing::floor_at(const Moment& at) {
  constexpr std::size_t most_planes = 6;
  const Vec3 fall = -standing_gap() * slopes_.up();
  Constraints walls;
  for (Vec3 move = fall; walls.size() < most_planes;) {
    const std::optional<Obstacle> below = around_.sweep(at, move);
    if (!below) break;
    SurfaceContact contact = contact_with(around_, slopes_, *below, at);
    if (carries(contact, at)) return contact;
    walls.push_back({contact.normal, 0});
    move = project(fall, walls, around_.skin() / 16, 0).value_or(Vec3{});
    if (length(move) > length(fall) / 1024) continue;
    contact.kind = SurfaceKind::floor;
    return contact;
  }
  return std::nullopt;
}

std::optional<SurfaceContact> Footing::put_down(Moment& at, double distance) {
  const Vec3 fall = -(distance + standing_gap()) * slopes_.up();
  const std::optional<Obstacle> below = around_.sweep(at, fall);
  if (!below) return std::nullopt;
  const Moment landed{at.position + below->fraction * fall, at.elapsed};
  std::optional<SurfaceContact> floor = contact_with(around_, slopes_, *below, landed);
  if (!carries(*floor, landed)) floor = floor_at(landed);
  if (floor) at = landed;
  return floor;
}

bool Footing::has_met_a_step(const Slide& stopped) const {
  return step_height_ > 0 && !stopped.is_crushed &&
         std::ranges::any_of(stopped.hits, [&](const SurfaceContact& hit) {
           const double room =
               step_height_ + standing_gap() - height_above_feet(hit.point, stopped.end.position);
           const Vec3 above_the_step =
               hit.point + (room + standing_gap()) * slopes_.up() - 8 * around_.skin() * hit.normal;
           return hit.kind == SurfaceKind::wall && room >= 0 &&
                  !around_.is_solid_at(above_the_step, hit.t - around_.step().lo);
         });
}

std::optional<Slide> Footing::step_up(const Vec3& start, const Vec3& velocity, const Slide& stopped) {
  const Vec3 up = slopes_.up();
  const std::optional<Obstacle> above = around_.sweep({start}, step_height_ * up);
  const double lift = step_height_ * (above ? above->fraction : 1);
  Slide lifted = slide(around_, slopes_, start + lift * up, velocity);
  const double gain = dot(lifted.end.position - stopped.end.position, unit(across(velocity, up)));
  if (lifted.is_crushed || gain <= 16 * around_.skin()) return std::nullopt;
  const std::optional<SurfaceContact> floor = put_down(lifted.end, lift);
  // A rounded body can come down on an edge that is higher than it was lifted. So can any body on a slope,
  // which is why the height counts from the end of the slide that was stopped.
  if (!floor || height_above_feet(floor->point, stopped.end.position) > step_height_ + standing_gap())
    return std::nullopt;
  return lifted;
}

}  // namespace osculate::detail::scene
