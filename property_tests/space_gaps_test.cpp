// Exponential polynomials must hold the gaps of bodies that spin in space. These tests multiply such gaps out
// from Rodrigues' formula, and check them against rotations by quaternions in MPFR.

#include "generators.hpp"
#include "oracle.hpp"
#include "roots/exact/exp_poly_roots.hpp"

#include <osculate/vec3.hpp>

namespace osculate::test::space_gaps {
namespace {

using detail::Dyadic;
using detail::ExpPoly;
using detail::Instant;
using detail::Wave;
using oracle::Real;
using oracle::real_of;

/// A function of time, as a sum of waves in normal form.
struct WaveSum {
  std::vector<Wave> waves;
};

WaveSum constant(const Dyadic& x) { return {detail::normal_form({{0, 0, {{x, 0}}}})}; }

WaveSum operator+(WaveSum a, const WaveSum& b) {
  a.waves.insert(a.waves.end(), b.waves.begin(), b.waves.end());
  return {detail::normal_form(std::move(a.waves))};
}

// Re x Re y = (Re xy + Re xȳ) / 2.
WaveSum operator*(const WaveSum& a, const WaveSum& b) {
  std::vector<Wave> product;
  for (const Wave& x : a.waves) {
    for (const Wave& y : b.waves) {
      for (const double side : {1, -1}) {
        Wave wave{x.phase + y.phase * side,
                  x.rate + y.rate * side,
                  {},
                  x.radicand.value_or(1) * y.radicand.value_or(1)};
        wave.polynomial.resize(x.polynomial.size() + y.polynomial.size() - 1);
        for (std::size_t i = 0; i < x.polynomial.size(); ++i) {
          for (std::size_t j = 0; j < y.polynomial.size(); ++j) {
            const detail::Complex half{0.5 * y.polynomial[j].re, 0.5 * side * y.polynomial[j].im};
            wave.polynomial[i + j] = wave.polynomial[i + j] + x.polynomial[i] * half;
          }
        }
        product.push_back(std::move(wave));
      }
    }
  }
  return {detail::normal_form(std::move(product))};
}

WaveSum operator-(const WaveSum& a, const WaveSum& b) { return a + constant(-1) * b; }

template <class Number>
using Vector = std::array<Number, 3>;

template <class Number>
Number dot_product(const Vector<Number>& a, const Vector<Number>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class Number>
Vector<Number> cross_product(const Vector<Number>& a, const Vector<Number>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class Number>
Vector<Number> as(Vec3 v) {
  return {v.x, v.y, v.z};
}

/// A body with one feature: a face with that normal, an edge with that direction, or just the point.
struct SpinningBody {
  Vec3 spin;
  Vec3 point;
  Vec3 direction;

  [[nodiscard]] Dyadic squared_rate() const { return dot_product(as<Dyadic>(spin), as<Dyadic>(spin)); }
};

/// The bodies move in the time s = 3t - 1. So their angles have irrational phases, and they are in their
/// first poses at t = 1/3, which is not dyadic.
struct Scene {
  SpinningBody a;
  SpinningBody b;
  std::array<Vec3, 3> offset;  ///< From the centre of a to that of b, by rising power of s.
  bool is_edge_edge = false;
};

const WaveSum& moving_time() {
  static const WaveSum s{{{0, 0, {{-1, 0}, {3, 0}}}}};
  return s;
}

/// With A = |ω|², Rodrigues' formula is A R v = A v + √A sin θ (ω × v) + (1 - cos θ) ω × (ω × v).
Vector<WaveSum> rotated_times_squared_rate(const SpinningBody& body, Vec3 vector) {
  const Dyadic square = body.squared_rate();
  const detail::SurdSum rate(detail::Surd{1, square});
  const Vector<Dyadic> v = as<Dyadic>(vector);
  const Vector<Dyadic> once = cross_product(as<Dyadic>(body.spin), v);
  const Vector<Dyadic> twice = cross_product(as<Dyadic>(body.spin), once);
  Vector<WaveSum> result;
  for (std::size_t i = 0; i < 3; ++i) {
    result[i] = constant(square * v[i] + twice[i]) +
                WaveSum{{{-rate, rate * 3, {{0, -once[i]}}, square}, {-rate, rate * 3, {{-twice[i], 0}}}}};
  }
  return result;
}

/// The positive factor by which `exact_gap` exceeds `true_gap`, since it has no denominators.
Dyadic cleared_denominator(const Scene& scene) {
  const Dyadic a = scene.a.squared_rate();
  const Dyadic b = scene.b.squared_rate();
  return a * a * b * (scene.is_edge_edge ? b : 1);
}

WaveSum exact_gap(const Scene& scene) {
  const WaveSum a = constant(scene.a.squared_rate());
  const WaveSum b = constant(scene.b.squared_rate());
  const Vector<WaveSum> point_a = rotated_times_squared_rate(scene.a, scene.a.point);
  const Vector<WaveSum> point_b = rotated_times_squared_rate(scene.b, scene.b.point);
  Vector<WaveSum> between;
  for (std::size_t i = 0; i < 3; ++i) {
    WaveSum offset;
    for (const int power : {2, 1, 0})
      offset = offset * moving_time() + constant(as<Dyadic>(scene.offset[power])[i]);
    between[i] = a * b * offset + a * point_b[i] - b * point_a[i];
  }
  Vector<WaveSum> normal = rotated_times_squared_rate(scene.a, scene.a.direction);
  if (scene.is_edge_edge)
    normal = cross_product(normal, rotated_times_squared_rate(scene.b, scene.b.direction));
  return dot_product(normal, between);
}

/// For the unit quaternion (w, q), R v = v + 2 w (q × v) + 2 q × (q × v).
Vector<Real> truly_rotated(const SpinningBody& body, Vec3 vector, const Real& s) {
  Vector<Real> q = as<Real>(body.spin);
  const Real rate = sqrt(dot_product(q, q));
  const Real scale = sin(rate * s / 2) / rate;
  for (Real& x : q) x *= scale;
  const Real w = cos(rate * s / 2);
  Vector<Real> v = as<Real>(vector);
  const Vector<Real> once = cross_product(q, v);
  const Vector<Real> twice = cross_product(q, once);
  for (std::size_t i = 0; i < 3; ++i) v[i] += 2 * (w * once[i] + twice[i]);
  return v;
}

/// The gap along the normal of the face, or along the cross product of the edges, times
/// `cleared_denominator`.
Real true_gap(const Scene& scene, const Real& t) {
  const Real s = 3 * t - 1;
  Vector<Real> between = truly_rotated(scene.b, scene.b.point, s);
  const Vector<Real> point_a = truly_rotated(scene.a, scene.a.point, s);
  for (std::size_t i = 0; i < 3; ++i) {
    between[i] -= point_a[i];
    for (const int power : {0, 1, 2}) between[i] += as<Real>(scene.offset[power])[i] * pow(s, power);
  }
  Vector<Real> normal = truly_rotated(scene.a, scene.a.direction, s);
  if (scene.is_edge_edge) normal = cross_product(normal, truly_rotated(scene.b, scene.b.direction, s));
  return dot_product(normal, between) * real_of(cleared_denominator(scene));
}

Vec3 draw_real_vector(double most) { return {draw_real(most), draw_real(most), draw_real(most)}; }

/// Small whole numbers, of which the first is not zero.
Vec3 draw_whole_vector() { return {1.0 * draw_int(1, 2), 1.0 * draw_int(-2, 2), 1.0 * draw_int(-2, 2)}; }

/// Half of the scenes have rates in a ratio such as 5/3 or 1, about different axes.
Scene draw_scene(bool whole_numbers) {
  const auto draw = [&] { return whole_numbers ? draw_whole_vector() : draw_real_vector(2); };
  Scene scene{
      {draw(), draw(), draw()}, {draw(), draw(), draw()}, {draw(), draw(), draw()}, draw_int(0, 1) == 0};
  if (draw_int(0, 1) == 0) {
    const Vec3 axis = draw_whole_vector();
    const double unit = whole_numbers ? 1 : 0.25;
    const double a = unit * draw_int(1, 5);
    const double b = unit * draw_int(1, 5);
    scene.a.spin = {a * axis.x, a * axis.y, a * axis.z};
    scene.b.spin = {b * axis.z, -b * axis.x, b * axis.y};
  }
  RC_PRE(!scene.a.squared_rate().is_zero() && !scene.b.squared_rate().is_zero());
  return scene;
}

/// Its rates are √14 and √3, and its axes are skew.
Scene general_scene(bool is_edge_edge) {
  return {{{1, 2, 3}, {1, 0.5, -1}, {2, -1, 1}},
          {{1, -1, 1}, {-0.5, 1, 2}, {1, 3, -1}},
          {{{0.25, 1, -0.5}, {1, -0.5, 0.75}, {0.5, 0.25, -1}}},
          is_edge_edge};
}

/// A value of the true function, in the scale in which `f` is stored.
Real in_scale_of(const ExpPoly& f, const Real& value) { return ldexp(value, -f.exponent()); }

TEST(SpaceGaps, HaveFifteenAndTwentySevenTerms) {
  EXPECT_EQ(ExpPoly(exact_gap(general_scene(false)).waves).highest_order(), 14);
  EXPECT_EQ(ExpPoly(exact_gap(general_scene(true)).waves).highest_order(), 26);
}

// The radii of rounded features add constants with square roots of their own.
TEST(SpaceGaps, EnclosuresHoldTheTruth) {
  oracle::use_bits(1200);
  EXPECT_TRUE(check_fewer(2, [] {
    const Scene scene = draw_scene(false);
    const double radius = draw_real(1);
    const ExpPoly f((exact_gap(scene) + WaveSum{{{0, 0, {{radius, 0}}, 7}}}).waves, {-radius, 11});
    const auto gap = [&](const Real& t) {
      return true_gap(scene, t) + radius * (sqrt(Real(7)) - sqrt(Real(11)));
    };
    const double t = std::ldexp(draw_real(1), draw_int(-2, 12));
    for (int order = 0; order <= 6; order += draw_int(1, 3)) {
      const Real truth = in_scale_of(f, oracle::derivative(gap, order, t));
      RC_ASSERT(oracle::holds(f.derivative(order, t), truth));
      RC_ASSERT(abs(truth) <= f.bound(order, {t, t}));
      RC_ASSERT(abs(truth) <= real_of(f.precise_bound(order, t)));
      const detail::Ball ball = f.precise(order, t, 128);
      RC_ASSERT(abs(truth - real_of(ball.middle)) <= real_of(ball.radius));
      RC_ASSERT(ball.radius <= f.precise_bound(order, t).scaled(-120));
    }
  }));
}

TEST(SpaceGaps, ChangeSignAtTheirRootsAndNowhereElse) {
  oracle::use_bits(600);
  EXPECT_TRUE(check_fewer(3, [] {
    const Scene scene = draw_scene(false);
    const auto f = std::make_shared<const ExpPoly>(exact_gap(scene).waves);
    RC_PRE(!f->is_zero());
    detail::BudgetMeter budget;
    std::vector<Instant> roots = find_roots(f, {0, 2}, budget);
    for (Instant& root : roots) {
      root.refine(300, budget);
      RC_ASSERT(root.is_narrower(300));
      RC_ASSERT(true_gap(scene, real_of(root.lo())) * true_gap(scene, real_of(root.hi())) < 0);
      RC_ASSERT(leading_term_at(*f, root, budget).sign == sgn(true_gap(scene, real_of(root.hi()))));
    }
    const int first_sign = sgn(true_gap(scene, 0));
    for (int i = 1; i <= 128; ++i) {
      const auto passed =
          std::ranges::count_if(roots, [i](const Instant& root) { return root.hi() < i / 64.0; });
      RC_ASSERT(sgn(true_gap(scene, i / 64.0)) == (passed % 2 == 0 ? first_sign : -first_sign));
    }
  }));
}

// With whole numbers as input, the gap's derivatives in s are whole at s = 0, so the oracle's can be rounded
// to their exact values. Taking the start of the Taylor series away leaves a root of known order at t = 1/3.
TEST(SpaceGaps, HaveProvedMultipleRootsAtRationalTimes) {
  oracle::use_bits(1600);
  EXPECT_TRUE(check_fewer(5, [] {
    const Scene scene = draw_scene(true);
    const auto gap_in_s = [&](const Real& s) { return true_gap(scene, (s + 1) / 3); };
    const auto whole_derivative = [&](int order) {
      const Real x = round(oracle::derivative(gap_in_s, order, 0));
      return Dyadic(x.toDouble()) + Real(x - x.toDouble()).toDouble();
    };
    const int order = draw_int(2, 8);
    RC_PRE(!whole_derivative(order).is_zero());
    double factor = 5040;  // 7! / k! is whole for each k below the order.
    WaveSum rest = constant(factor) * exact_gap(scene);
    WaveSum power = constant(1);
    for (int k = 0; k < order; factor /= ++k, power = power * moving_time())
      rest = rest - constant(factor * whole_derivative(k)) * power;

    const auto f = std::make_shared<const ExpPoly>(rest.waves);
    for (int k = 0; k <= order; ++k) RC_ASSERT(f->vanishes(k, {1, 3}) == (k < order));
    RC_ASSERT(!f->vanishes(0, {1.0 / 3}));
    detail::BudgetMeter budget;
    std::vector<Instant> roots = find_roots(f, {0.3125, 0.375}, budget);
    std::erase_if(roots, [](const Instant& root) { return !(3 * root.lo() < 1 && 3 * root.hi() > 1); });
    RC_ASSERT(roots.size() == 1U);
    const detail::TaylorTerm term = leading_term_at(*f, roots[0], budget);
    RC_ASSERT(term.order == order && term.sign == whole_derivative(order).sign());
    RC_ASSERT(!term.doubt && roots[0].exact());
  }));
}

TEST(SpaceGaps, ASquaredGapHasADoubleRootAtEachRootOfTheGap) {
  oracle::use_bits(600);
  const Scene scene = general_scene(false);
  const WaveSum gap = exact_gap(scene);
  const auto squared = std::make_shared<const ExpPoly>((gap * gap).waves);
  detail::BudgetMeter budget;
  std::vector<Instant> simple = find_roots(std::make_shared<const ExpPoly>(gap.waves), {0, 1}, budget);
  std::vector<Instant> doubled = find_roots(squared, {0, 1}, budget);
  ASSERT_FALSE(simple.empty());
  ASSERT_EQ(doubled.size(), simple.size());
  for (std::size_t i = 0; i < simple.size(); ++i) {
    const detail::TaylorTerm term = leading_term_at(*squared, doubled[i], budget);
    EXPECT_TRUE(term.order == 2 && term.sign == 1);
    EXPECT_LT(true_gap(scene, real_of(doubled[i].lo())) * true_gap(scene, real_of(doubled[i].hi())), 0);
    EXPECT_EQ(compare(doubled[i], simple[i], budget), 0);
  }
}

void check_is_zero_until_nudged(Scene scene) {
  const double t = draw_real(2);
  RC_ASSERT(ExpPoly(exact_gap(scene).waves).is_zero());
  RC_ASSERT(abs(true_gap(scene, t)) < 1e-150);
  scene.b.spin.x = std::nextafter(scene.b.spin.x, 9);
  RC_PRE(abs(true_gap(scene, t)) > 1e-150);
  RC_ASSERT(!ExpPoly(exact_gap(scene).waves).is_zero());
}

// An edge and its mirror image meet in the mirror, or are parallel, however they turn. The rates are equal,
// so waves of the two bodies must cancel each other.
TEST(SpaceGaps, MirroredEdgesAreAlwaysCoplanar) {
  oracle::use_bits(600);
  EXPECT_TRUE(check_fewer(5, [] {
    const SpinningBody a{draw_real_vector(2), draw_real_vector(2), draw_real_vector(2)};
    RC_PRE(!a.squared_rate().is_zero());
    const auto mirrored = [](Vec3 v) { return Vec3{v.x, v.y, -v.z}; };
    const SpinningBody b{{-a.spin.x, -a.spin.y, a.spin.z}, mirrored(a.point), mirrored(a.direction)};
    check_is_zero_until_nudged(
        {a, b, {{{0, 0, draw_real(2)}, {0, 0, draw_real(2)}, {0, 0, draw_real(2)}}}, true});
  }));
}

// The axes are skew, and the rates have no relation.
TEST(SpaceGaps, TheTipOfATopStaysOnATurntable) {
  oracle::use_bits(600);
  EXPECT_TRUE(check_fewer(5, [] {
    const Vec3 up = draw_whole_vector();
    const Vec3 tip = draw_whole_vector();
    const Vec3 along = cross(up, draw_whole_vector());
    const Vec3 above_table{along.x - tip.x, along.y - tip.y, along.z - tip.z};
    check_is_zero_until_nudged(
        {{up, cross(up, tip), up}, {tip, tip, {}}, {above_table, along, cross(up, along)}});
  }));
}

}  // namespace
}  // namespace osculate::test::space_gaps
