#include "io/svg/plot.hpp"
#include "io/svg/plot_panels.hpp"
#include "io/text/text.hpp"

#include <cmath>

namespace osculate::io {
namespace {

double middle_of(Interval x) { return x.lo / 2 + x.hi / 2 + 0.0; }

bool is_infinite(const IntervalEnd& end) {
  const auto* const x = std::get_if<double>(&end.value);
  return x != nullptr && std::isinf(*x);
}

/// The part of the interval to draw. An infinite end is cut a little past the nearest few roots and poles.
Interval window_of(const std::array<IntervalEnd, 2>& ends, const Roots& roots) {
  const auto number = [](const IntervalEnd& end) {
    const auto* const constant = std::get_if<Expression>(&end.value);
    return constant != nullptr ? middle_of(constant->enclose({})) : std::get<double>(end.value);
  };
  const Interval whole{number(ends[0]), number(ends[1])};
  const double anchor = std::isfinite(whole.lo) ? whole.lo : std::isfinite(whole.hi) ? whole.hi : 0;
  std::vector<double> distances{1};
  for (const Root& root : roots.roots) distances.push_back(std::abs(root.x.lo - anchor));
  for (const Singularity& point : roots.singularities) distances.push_back(std::abs(point.x.lo - anchor));
  std::ranges::sort(distances);
  const double reach =
      std::max(1.5 * distances[std::min(distances.size() - 1, most_labels)], 1e-6 * std::abs(anchor));
  return {std::isfinite(whole.lo) ? whole.lo : std::floor(anchor - reach),
          std::isfinite(whole.hi) ? whole.hi : std::ceil(anchor + reach)};
}

/// Samples the function at even spacing, from coarse to fine, and then between neighbouring roots. A function
/// that is slow to evaluate gets fewer samples.
template <class Value>
std::vector<Vec2> sample_function(Value value_at, Interval window, std::span<const double> roots) {
  std::vector<double> places{window.lo, window.hi};
  for (int parts = 2; parts <= 2048; parts *= 2) {
    for (int i = 1; i < parts; i += 2) places.push_back(time_at(window, 1.0 * i / parts));
  }
  for (std::size_t i = 1; i < std::min<std::size_t>(roots.size(), 2048); ++i)
    places.push_back(middle_of({roots[i - 1], roots[i]}));

  std::vector<Vec2> samples;
  const SamplingDeadline deadline;
  for (const double x : places) {
    if (const double y = value_at(x); std::isfinite(y)) samples.push_back({x, y});
    if (deadline.has_passed()) break;
  }
  return samples;
}

/// Keeps poles from flattening the rest of the curve. The line is broken at each pole, and is left out where
/// its magnitude is over six times the upper quartile.
void clip_poles(std::vector<Vec2>& samples, std::span<const double> poles) {
  if (poles.empty() || samples.empty()) return;
  const auto usual = samples.begin() + std::ssize(samples) * 3 / 4;
  std::ranges::nth_element(samples, usual, {}, [](Vec2 s) { return std::abs(s.y); });
  const double most = 6 * std::abs(usual->y);
  for (Vec2& s : samples) s.y = std::abs(s.y) > most ? NAN : s.y;
  for (const double x : poles.first(std::min<std::size_t>(poles.size(), 2048))) samples.push_back({x, NAN});
}

/// Breaks the line wherever it would cross zero at no root. @pre Both lists are in rising order.
void break_at_jumps(std::vector<Vec2>& samples, std::span<const double> roots) {
  std::vector<Vec2> broken;
  for (const Vec2 s : samples) {
    if (!broken.empty() && broken.back().y * s.y < 0) {
      const auto root = std::ranges::lower_bound(roots, broken.back().x);
      if (root == roots.end() || *root > s.x) broken.push_back({s.x, NAN});
    }
    broken.push_back(s);
  }
  samples = std::move(broken);
}

/// A curve and its roots, each with a note. `remarks` go below the list of roots.
struct RootsPicture {
  Interval window;
  std::string variable = "x";
  std::vector<double> roots{};
  std::vector<std::string> notes{};
  std::vector<double> poles{};
  std::vector<double> gaps{};  ///< Further places where the line is broken.
  std::vector<std::string> remarks{};

  /// @pre The title is UTF-8, as every formula that can be parsed is.
  template <class Value>
  [[nodiscard]] std::string drawn(std::string_view title, Value value_at) const {
    Curve curve{"f(" + variable + ")", variable, window, sample_function(value_at, window, roots), {}};
    clip_poles(curve.samples, poles);
    for (const double x : gaps) curve.samples.push_back({x, NAN});
    std::vector<std::string> captions;
    for (std::size_t i = 0; i < std::min(roots.size(), most_labels); ++i) {
      curve.samples.push_back({curve.marked.emplace_back(roots[i]), 0});
      captions.push_back(fmt::format("{}.  {} = {:.9g}:  {}", i + 1, variable, roots[i], notes[i]));
    }
    if (roots.size() > most_labels)
      captions.push_back(fmt::format("and {} more", roots.size() - most_labels));
    if (captions.empty()) captions.emplace_back("No roots.");
    captions.insert(captions.end(), remarks.begin(), remarks.end());
    std::ranges::stable_sort(curve.samples, {}, &Vec2::x);
    break_at_jumps(curve.samples, roots);
    const Panel panel{84, 60, page_width - 104, 280};
    std::string heading(title);
    std::ranges::replace_if(
        heading, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return page(heading, draw_curve(curve, panel), panel, captions);
  }
};

std::string remark_on(std::string_view what, std::span<const Interval> stretches) {
  return fmt::format(
      "{} from {:.9g} to {:.9g}{}", what, stretches[0].lo + 0.0, stretches[0].hi + 0.0,
      stretches.size() > 1 ? fmt::format(", and on {} more stretches", stretches.size() - 1) : "");
}

}  // namespace

std::string plot(const Expression& f, const std::array<IntervalEnd, 2>& ends, const Roots& roots,
                 std::string_view formula, std::string_view variable) {
  RootsPicture picture{window_of(ends, roots), variable.empty() ? "x" : shortened(variable, 12)};
  const Interval window = picture.window;
  for (const Root& root : roots.roots) {
    if (root.x.hi < window.lo || root.x.lo > window.hi) continue;
    picture.roots.push_back(middle_of(root.x));
    picture.notes.push_back(
        (root.multiplicity > 0 ? fmt::format("multiplicity {}", root.multiplicity)
                               : "no whole multiplicity") +
        (root.bound ? fmt::format(", a cluster within {:.2g} of zero", *root.bound) : ""));
  }
  for (const Singularity& point : roots.singularities) picture.poles.push_back(point.x.lo);
  for (const Interval x : roots.undefined)
    picture.gaps.push_back(std::clamp(middle_of(x), window.lo, window.hi));
  if (picture.roots.size() < roots.roots.size())
    picture.remarks.push_back(
        fmt::format("Number of roots outside the picture: {}", roots.roots.size() - picture.roots.size()));
  if (std::ranges::any_of(ends, is_infinite))
    picture.remarks.emplace_back("The interval is infinite, and only a part is drawn.");
  if (!picture.poles.empty())
    picture.remarks.push_back(fmt::format("Number of single points with no value: {}", picture.poles.size()));
  if (!roots.undefined.empty()) picture.remarks.push_back(remark_on("No value", roots.undefined));
  if (!roots.undecided.empty())
    picture.remarks.push_back(remark_on("There may be more roots", roots.undecided));
  return picture.drawn(formula, [&](double x) {
    const auto stretch = std::ranges::lower_bound(roots.undefined, x, {}, &Interval::hi);
    return stretch != roots.undefined.end() && stretch->lo <= x ? NAN : middle_of(f.enclose({x, x}));
  });
}

std::string plot(const ChebyshevFunction<>& f, std::string_view title) {
  RootsPicture picture{{f.pieces().front().lo, f.pieces().back().hi}};
  const ChebyshevFunction<>::Roots found = f.roots();
  for (const ChebyshevFunction<>::Root& root : found.roots) {
    picture.roots.push_back(root.x);
    picture.notes.push_back(fmt::format("multiplicity {}", root.multiplicity));
  }
  for (const ChebyshevFunction<>::Piece& piece : f.pieces()) {
    if (!piece.resolved) picture.poles.push_back(middle_of({piece.lo, piece.hi}));
  }
  picture.remarks.emplace_back(found.resolved ? "Found from samples, without proof."
                                              : "Found from samples, without proof. Parts are unresolved.");
  return picture.drawn(title,
                       [&](double x) { return f(std::clamp(x, picture.window.lo, picture.window.hi)); });
}

}  // namespace osculate::io
