#pragma once

// Which instruction sets Highway compiles for. Include this before its headers.

// Vectors without a size at compile time cannot be members of a struct.
#define OSCULATE_UNSIZED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#ifdef OSCULATE_SANITIZED
// All targets have the same source, and each takes the sanitizers long to compile. So they check only one
// target with vectors and one without.
#define HWY_DISABLED_TARGETS (OSCULATE_UNSIZED_TARGETS | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#else
// SSE4 serves the processors before AVX2. AVX3_DL adds nothing for doubles, and Highway 1.0.3 fails to
// compile if `-march=native` makes it the baseline while it is not asked for.
#define HWY_DISABLED_TARGETS (OSCULATE_UNSIZED_TARGETS | HWY_SSSE3 | HWY_AVX3_DL)
#endif
