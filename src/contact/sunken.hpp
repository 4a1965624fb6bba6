#pragma once

#include "contact/scene.hpp"

namespace osculate::detail {

/// The face whose normal to report for two pieces that have sunk into each other by a slop.
///
/// Their depth is set by `face`, which may lie against another piece, as the foot of a ramp does against the
/// floor. Its normal would stop a body dead there. So a face nearly as shallow that is open to the outside is
/// preferred. This is a choice among normals, made in doubles; no time or label depends on it.
[[nodiscard]] Probe surface_face(const Scene& scene, const Passage& passage, PiecePair pair, Probe face);

}  // namespace osculate::detail
