cmake_minimum_required(VERSION 3.25)
project(osculate VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Certified continuous collision detection and root finding")

option(OSCULATE_BUILD_CLI "Build the osculate command" ${PROJECT_IS_TOP_LEVEL})
option(OSCULATE_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(OSCULATE_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(OSCULATE_WERROR "Treat warnings as errors" OFF)
option(OSCULATE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(cmake/options.cmake)

add_subdirectory(src)
if(OSCULATE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(property_tests)
  add_subdirectory(examples)
  add_subdirectory(gpu)
endif()
if(OSCULATE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
