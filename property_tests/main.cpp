#include <gtest/gtest.h>

#include <cstdlib>

// Seeded and quick by default. For a long run: RC_PARAMS="seed=7 max_success=100000".
int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1 max_success=300", /*replace=*/0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
