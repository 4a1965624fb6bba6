// Prints each instruction set that osculate is compiled for and may use here, starting with the one that it
// picks.
//
// Checked alone, since it must choose Highway's targets before any other file includes Highway.

#include "numeric/simd/targets.hpp"

#include <hwy/targets.h>

#include <iostream>

int main() {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) std::cout << hwy::TargetName(target) << '\n';
}
