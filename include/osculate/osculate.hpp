#pragma once

// Includes all the collision queries and the root finders. The solver, the world, the generators and the GPU
// pipeline have headers of their own. Later releases may add members at the end of a struct or an enum.

#include <osculate/batch.hpp>
#include <osculate/batch_arrays.hpp>
#include <osculate/budget.hpp>
#include <osculate/chebyshev.hpp>
#include <osculate/clearance.hpp>
#include <osculate/distance.hpp>
#include <osculate/events.hpp>
#include <osculate/find_roots.hpp>
#include <osculate/gap.hpp>
#include <osculate/limits.hpp>
#include <osculate/mesh.hpp>
#include <osculate/roots.hpp>
#include <osculate/space.hpp>
#include <osculate/space/trace.hpp>
#include <osculate/toi.hpp>
#include <osculate/trace.hpp>
