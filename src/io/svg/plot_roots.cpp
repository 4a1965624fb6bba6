#include "io/svg/plot.hpp"
#include "io/svg/plot_panels.hpp"
#include "io/text/text.hpp"

#include <cmath>

namespace osculate::io {
namespace {

/// Samples the function at even spacing, from coarse to fine, and then between neighbouring roots. An
/// expression that is slow to evaluate gets fewer samples.
std::vector<Vec2> sample_function(const Expression& f, Interval interval, const Roots& roots) {
  std::vector<double> places{interval.lo, interval.hi};
  for (int parts = 2; parts <= 2048; parts *= 2) {
    for (int i = 1; i < parts; i += 2) places.push_back(time_at(interval, 1.0 * i / parts));
  }
  for (std::size_t i = 1; i < std::min<std::size_t>(roots.roots.size(), 2048); ++i)
    places.push_back(roots.roots[i - 1].x.hi / 2 + roots.roots[i].x.lo / 2);

  std::vector<Vec2> samples;
  const SamplingDeadline deadline;
  for (const double x : places) {
    const Interval y = f.enclose({x, x});
    if (std::isfinite(y.hi - y.lo)) samples.push_back({x, y.lo / 2 + y.hi / 2});
    if (deadline.has_passed()) break;
  }
  return samples;
}

/// Keeps poles from flattening the rest of the curve. The line is broken at each pole, and is left out where
/// its magnitude is over six times the upper quartile.
void clip_poles(std::vector<Vec2>& samples, std::span<const Singularity> singularities) {
  if (singularities.empty() || samples.empty()) return;
  const auto usual = samples.begin() + std::ssize(samples) * 3 / 4;
  std::ranges::nth_element(samples, usual, {}, [](Vec2 s) { return std::abs(s.y); });
  const double most = 6 * std::abs(usual->y);
  for (Vec2& s : samples) s.y = std::abs(s.y) > most ? NAN : s.y;
  for (const Singularity& point : singularities.first(std::min<std::size_t>(singularities.size(), 2048)))
    samples.push_back({point.x.lo, NAN});
}

}  // namespace

std::string plot(const Expression& f, Interval interval, const Roots& roots, std::string_view formula) {
  Curve curve{"f(x)", "x", interval, sample_function(f, interval, roots), {}};
  clip_poles(curve.samples, roots.singularities);
  std::vector<std::string> captions;
  for (const Root& root : std::span(roots.roots).first(std::min(roots.roots.size(), most_labels))) {
    const double x = curve.marked.emplace_back(root.x.lo / 2 + root.x.hi / 2 + 0.0);
    curve.samples.push_back({x, 0});
    captions.push_back(fmt::format(
        "{}.  x = {:.9g}:  {}{}", captions.size() + 1, x,
        root.multiplicity > 0 ? fmt::format("multiplicity {}", root.multiplicity) : "no whole multiplicity",
        root.bound ? fmt::format(", a cluster within {:.2g} of zero", *root.bound) : ""));
  }
  if (roots.roots.size() > most_labels)
    captions.push_back(fmt::format("and {} more", roots.roots.size() - most_labels));
  if (captions.empty()) captions.emplace_back("No roots.");
  if (!roots.singularities.empty())
    captions.push_back(fmt::format("Points with no value: {}", roots.singularities.size()));
  std::ranges::stable_sort(curve.samples, {}, &Vec2::x);
  const Panel panel{84, 60, page_width - 104, 280};
  return page(one_line(formula), draw_curve(curve, panel), panel, captions);
}

}  // namespace osculate::io
