#pragma once

#include <osculate/query.hpp>

#include <optional>

namespace osculate::benchmark {

/// The first sampled time at which two convex polygons overlap by more than 1e-10. This judge shares no
/// collision code with either side: it tries every separating axis in plain doubles, at 1,000 even times in
/// [0, 1] and at `also`.
[[nodiscard]] std::optional<double> first_witness(const Query& query, double also);

}  // namespace osculate::benchmark
