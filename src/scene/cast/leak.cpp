#include "scene/cast/leak.hpp"

#include "scene/cast/sweep.hpp"

namespace osculate::detail::scene {
namespace {

/// The axes of a frame that is turned by an odd angle, both ways. Any unit vector has a part of at least 0.57
/// along one of them.
boost::container::small_vector<Vec3, 7> probe_directions(int axes) {
  if (axes == 2) return {{0.28, 0.96, 0}, {-0.28, -0.96, 0}, {0.96, -0.28, 0}, {-0.96, 0.28, 0}};
  const std::array frame{Vec3{2, 3, 6}, Vec3{3, -6, 2}, Vec3{6, 2, -3}};
  return {unit(frame[0]), -unit(frame[0]), unit(frame[1]), -unit(frame[1]), unit(frame[2]), -unit(frame[2])};
}

/// Unit vectors all round a normal. In space they are 108° apart, so that some lead well away from the seams
/// that meet at a point.
std::vector<Vec3> directions_across(Vec3 normal, int axes) {
  const Vec3 first = unit(cross(normal, axes == 2                  ? Vec3{0, 0, 1}
                                        : std::abs(normal.x) < 0.5 ? Vec3{6, 2, -3}
                                                                   : Vec3{0, 2, 1}));
  if (axes == 2) return {first, -first};
  std::vector<Vec3> directions(10);
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const double angle = 0.6 * std::numbers::pi * static_cast<double>(i);
    directions[i] = std::cos(angle) * first + std::sin(angle) * cross(normal, first);
  }
  return directions;
}

template <class In>
class LeakFinder {
 public:
  using FirstImpact = typename In::FirstImpact;

  LeakFinder(const CastScope<In>& scope, const typename In::Body& mover, const Settings& settings,
             const LeakSearch& search)
      : scope_{scope.store, scope.filter, scope.frozen_at, Among::standing},
        mover_(mover),
        settings_(settings),
        search_(search),
        path_(mover.motion),
        shift_(8 * search.seam_width),
        tolerance_(1e-9 * (settings.window.hi - settings.window.lo)),
        t_(settings.window.lo) {}

  FirstImpact run() && {
    auto shifts = probe_directions(scope_.store.index.axes());
    for (Vec3& shift : shifts) shift = shift_ * shift;
    const std::size_t fixed = shifts.size();
    for (std::size_t i = 0, agreed = 0;; ++i) {
      if (agreed >= shifts.size()) {
        const std::optional<Vec3> extra = groove_shift();
        if (!extra || (shifts.size() > fixed && taxicab(*extra - shifts.back()) < shift_)) break;
        shifts.resize(fixed);
        shifts.push_back(*extra);
        i = agreed = fixed;
      }
      FirstImpact copy =
          cast_copy(shifts[i % shifts.size()], {.window = {earlier(), search_.until},
                                                .separation = settings_.separation + search_.seam_width,
                                                .tolerance = tolerance_,
                                                .max_precision = settings_.max_precision});
      if (copy.status == Status::miss || copy.status == Status::error) return copy;
      const bool is_later = copy.status == Status::hit && copy.t.lo > t_;
      agreed = is_later ? 1 : agreed + 1;
      if (is_later) t_ = copy.t.lo;
      if (is_later || !last_.body) last_ = std::move(copy);
    }
    return last_.status == Status::hit ? along_the_surface() : std::move(last_);
  }

 private:
  FirstImpact cast_copy(Vec3 shift, const Settings& settings) const {
    const typename In::Body copy = shifted(mover_, shift);
    FirstImpact impact = Sweep<In>(scope_, copy, settings, false).search(Wanted::first);
    if (impact.status == Status::hit) shift_contacts(impact, -shift);
    return impact;
  }

  /// The copies pass through a surface without thickness at different times, the more so the flatter they
  /// meet it. Hits within this time of each other count as one.
  [[nodiscard]] double patience() const {
    if (last_.status != Status::hit) return 0;
    const double speed = length(path_.velocity_at(t_, in_space(last_.point)));
    return 4 * tolerance_ + 0x1p23 * search_.seam_width / (speed + DBL_MIN);
  }
  [[nodiscard]] double earlier() const { return std::max(settings_.window.lo, t_ - patience()); }

  /// At the bottom of a narrow groove, only a copy that is moved straight out of it is free.
  [[nodiscard]] std::optional<Vec3> groove_shift() const {
    const PieceSet& shape = PieceSet::of(mover_.shape);
    const Vec3 middle = path_.frame_at(t_).to_world(shape.core_box.centre());
    const bool is_hit = last_.status == Status::hit;
    const Vec3 point = is_hit ? in_space(last_.point) : middle;
    const double radius = 2 * shift_ + (is_hit ? 2 * tolerance_ * length(path_.velocity_at(t_, point)) : 0);
    const LocalSurface surface = surface_at(
        scope_.store.index, scope_.filter,
        {static_cast<std::uint32_t>(*last_.body), t_, point, -in_space(last_.normal), radius, middle});
    if (surface.normals.size() < 2 || surface.way_out() == Vec3{}) return std::nullopt;
    return 256 * shift_ * surface.way_out();
  }

  /// A copy that is moved along the surface meets it when the mover would, had the seam been closed.
  FirstImpact along_the_surface() {
    const Vec3 normal = in_space(last_.normal);
    Settings settings = settings_;
    settings.tolerance = settings_.tolerance.value_or(tolerance_);
    settings.window = {std::min(earlier(), settings_.window.hi),
                       std::min(settings_.window.hi, t_ + patience())};
    for (const Vec3 direction : directions_across(normal, scope_.store.index.axes())) {
      FirstImpact copy = cast_copy(2 * shift_ * direction, settings);
      if (copy.status == Status::hit && copy.transition == Transition::entering && copy.t.hi >= earlier() &&
          dot(in_space(copy.normal), normal) > 0.99)
        return copy;
    }
    if (last_.t.lo > settings_.window.hi) make_a_miss(last_, settings_);
    return std::move(last_);
  }

  CastScope<In> scope_;
  const typename In::Body& mover_;
  const Settings& settings_;
  const LeakSearch& search_;
  Path path_;
  double shift_;
  double tolerance_;
  double t_;          ///< The mover has not entered before this.
  FirstImpact last_;  ///< The copy that hit last, or if none has hit after the start, the first.
};

}  // namespace

template <class In>
typename In::FirstImpact find_leak(const CastScope<In>& scope, const typename In::Body& mover,
                                   const Settings& settings, const LeakSearch& search) {
  return LeakFinder<In>(scope, mover, settings, search).run();
}

template FirstImpact find_leak(const CastScope<Plane>&, const Body&, const Settings&, const LeakSearch&);
template space::FirstImpact find_leak(const CastScope<Space>&, const space::Body&, const Settings&,
                                      const LeakSearch&);

}  // namespace osculate::detail::scene
