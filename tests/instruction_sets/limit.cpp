// Loaded into any program with LD_PRELOAD, this makes Highway pick the instruction set that the variable
// OSCULATE_TEST_INSTRUCTION_SET names. The library itself reads no such variable.
//
// Checked alone, since it must choose Highway's targets before any other file includes Highway.

#include "numeric/simd/targets.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

namespace {

[[gnu::constructor]] void limit_the_instruction_set() {
  const char* wanted = std::getenv("OSCULATE_TEST_INSTRUCTION_SET");
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    if (wanted != nullptr && std::string_view(wanted) == hwy::TargetName(target))
      hwy::SetSupportedTargetsForTest(target);
  }
}

}  // namespace
