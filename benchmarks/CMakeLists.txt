find_package(box2d QUIET)
find_package(fmt REQUIRED)

add_executable(osculate_benchmark command.cpp main.cpp witness.cpp workloads.cpp)
target_link_libraries(osculate_benchmark PRIVATE osculate_io osculate::testing)
add_dependencies(osculate_benchmark osculate_cli)
if(box2d_FOUND)
  target_sources(osculate_benchmark PRIVATE box2d_peer.cpp)
  target_link_libraries(osculate_benchmark PRIVATE box2d::box2d)
else()
  message(STATUS "Box2D was not found: the benchmark will run without its peer")
  target_sources(osculate_benchmark PRIVATE no_peer.cpp)
endif()
set_target_properties(osculate_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(osculate_roots_benchmark roots.cpp)
target_link_libraries(osculate_roots_benchmark PRIVATE osculate fmt::fmt)

if(OSCULATE_BUILD_TESTS)
  # It fails if sampling finds a collision that osculate did not report. Its timings are not judged.
  add_test(NAME benchmark.misses_nothing COMMAND osculate_benchmark 300)
endif()
