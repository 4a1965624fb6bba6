#pragma once

#include <osculate/toi.hpp>

namespace osculate::detail {

/// What a search of one body against many needs to know of bodies in the plane. list_search.hpp describes it.
class InThePlane {
 public:
  using Body = osculate::Body;
  using Impact = osculate::Impact;
  using FirstImpact = osculate::FirstImpact;

  static constexpr double depth_error = 0;

  static void check_query(const Body& a, const Body& b, const Settings& settings);
  static void check_other(const Body& a, const Body& b, Interval window);
  [[nodiscard]] static double bounding_radius(const Body& body, double far);
  [[nodiscard]] static double arrival_time(const Body& a, const Body& b, double reach, Interval window);
  [[nodiscard]] static bool filter_proves_miss(const Body& a, const Body& b, const Settings& settings);
  [[nodiscard]] Impact solve(const Body& a, const Body& b, const Settings& settings, Method method);
  [[nodiscard]] double safe_time(const Body& a, const Body& b, const Settings& settings, Method method,
                                 double t);

 private:
  [[nodiscard]] Body body_for_exact_stages(const Body& b);

  std::size_t exact_bodies_ = 0;
};

}  // namespace osculate::detail
