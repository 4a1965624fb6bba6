#pragma once

#include <osculate/space/trace.hpp>

namespace osculate::detail::rigid3d {

/// What a search of one body against many needs to know of bodies in space. list_search.hpp describes it.
struct InSpace {
  using Body = space::Body;
  using Impact = space::Impact;
  using FirstImpact = space::FirstImpact;

  /// That of the filter.
  static constexpr double depth_error = 0x1p-20;

  static void check_query(const Body& a, const Body& b, const Settings& settings);
  static void check_other(const Body& a, const Body& b, Interval window);
  [[nodiscard]] static double bounding_radius(const Body& body, double far);
  [[nodiscard]] static double arrival_time(const Body& a, const Body& b, double reach, Interval window);
  [[nodiscard]] static bool filter_proves_miss(const Body& a, const Body& b, const Settings& settings);
  [[nodiscard]] static Impact solve(const Body& a, const Body& b, const Settings& settings, Method method,
                                    space::Trace* trace = nullptr);
  [[nodiscard]] static double safe_time(const Body& a, const Body& b, const Settings& settings, Method method,
                                        double t);
};

}  // namespace osculate::detail::rigid3d
