#pragma once

// The library's source files whose functions the kernels call. The host takes those functions from the
// library. A device has no library, so its pass of the compiler reads the same files here.

#ifdef __CUDA_ARCH__
#include "ccd/rigid2d/advance/parallel_faces.cpp"
#include "ccd/rigid3d/advance/expanding_polytope.cpp"
#include "ccd/rigid3d/advance/hill_climbing.cpp"
#include "ccd/rigid3d/advance/hit_proof.cpp"
#include "ccd/rigid3d/advance/overlap.cpp"
#include "ccd/rigid3d/advance/parallel.cpp"
#include "ccd/rigid3d/advance/patch.cpp"
#include "ccd/rigid3d/advance/portable.cpp"
#include "ccd/rigid3d/advance/resume.cpp"
#include "ccd/rigid3d/advance/simplex.cpp"
#include "ccd/rigid3d/advance/slop.cpp"
#include "ccd/rigid3d/advance/upright.cpp"
#endif
