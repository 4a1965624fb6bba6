#pragma once

// Each of these draws from the property that is running.

#include <osculate/rapidcheck.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <vector>

namespace osculate::test {

/// From `lo` to `hi`, both included.
int draw_int(int lo, int hi);
/// With a full mantissa, within `most` of 0.
double draw_real(double most);
/// Points of a small grid, in no order.
std::vector<Vec2> draw_grid_points(int count, int most);

/// Any kind of shape and motion, in general position.
Query draw_general_query();
/// Small whole numbers and no spin, so that corners, edges, seams and rests coincide all the time.
Query draw_grid_query();
/// One or the other. It is logged if the property fails, as the next is.
Query draw_unit_query();
/// One of those, or a generated case of any size and window.
Query draw_query();

/// `rc::check` for a slow property, with that many times fewer cases.
bool check_fewer(int divisor, const std::function<void()>& property);

}  // namespace osculate::test
