#pragma once

// Which instruction sets Highway compiles for. Include this before its headers.

// Vectors without a size at compile time cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
