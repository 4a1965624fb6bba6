#pragma once

#include <exception>
#include <iostream>
#include <span>

namespace osculate::benchmark {

/// Runs a program on its arguments, its own name first, and reports what it throws.
inline int run_program(int (*program)(std::span<char*>), int argc, char** argv) {
  try {
    return program({argv, static_cast<std::size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace osculate::benchmark
