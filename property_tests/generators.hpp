#pragma once

// Each of these draws from the property that is running.

#include <osculate/query.hpp>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <ostream>
#include <vector>

namespace osculate {

/// As a line for `osculate toi`.
std::ostream& operator<<(std::ostream& out, const Query& query);

namespace test {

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
/// One or the other. It is logged if the property fails.
Query draw_query();

}  // namespace test
}  // namespace osculate
