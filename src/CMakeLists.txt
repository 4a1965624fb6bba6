find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# Each module uses only those before it.
add_library(osculate
  numeric/division.cpp
  numeric/dyadic.cpp
  numeric/elementary.cpp
  numeric/enclosure.cpp
  numeric/exp_i.cpp

  roots/chart.cpp
  roots/chebyshev.cpp
  roots/colleague.cpp
  roots/descent.cpp
  roots/exp_poly.cpp
  roots/expression.cpp
  roots/find_roots.cpp
  roots/fractions.cpp
  roots/instant.cpp
  roots/isolate.cpp
  roots/locus.cpp
  roots/parse.cpp
  roots/polish.cpp
  roots/polynomial.cpp
  roots/precise.cpp
  roots/search.cpp
  roots/tape.cpp
  roots/taylor.cpp

  geometry/decompose.cpp
  geometry/edge_tree.cpp
  geometry/hierarchy.cpp
  geometry/model.cpp
  geometry/monotone.cpp
  geometry/motion.cpp
  geometry/numbers.cpp
  geometry/outline.cpp
  geometry/planar.cpp
  geometry/sector.cpp
  geometry/shape.cpp
  geometry/surface.cpp

  gap/clock.cpp
  gap/feature_gap.cpp
  gap/line_point_gap.cpp
  gap/passage.cpp
  gap/relative_motion.cpp

  kernel/candidates.cpp
  kernel/flat.cpp
  kernel/lanes.cpp
  kernel/outlines.cpp
  kernel/portable.cpp
  kernel/single.cpp

  contact/best_faces.cpp
  contact/body_touch.cpp
  contact/critical_point.cpp
  contact/depth.cpp
  contact/distance.cpp
  contact/encounter.cpp
  contact/events.cpp
  contact/exact_impact.cpp
  contact/filtered.cpp
  contact/first_impact.cpp
  contact/inquiry.cpp
  contact/manifold.cpp
  contact/names.cpp
  contact/obstacle.cpp
  contact/pair_touch.cpp
  contact/point_depth.cpp
  contact/proximity.cpp
  contact/ray_search.cpp
  contact/recorder.cpp
  contact/refusal.cpp
  contact/report.cpp
  contact/safe_time.cpp
  contact/scene.cpp
  contact/seams.cpp
  contact/separating_lines.cpp
  contact/sliding.cpp
  contact/slop_report.cpp
  contact/slop_search.cpp
  contact/snapshot.cpp
  contact/sweep.cpp
  contact/toi.cpp
  contact/way_out.cpp
  contact/witness.cpp

  linear/answer.cpp
  linear/exact.cpp

  batch/arrays.cpp
  batch/batch.cpp
  batch/linear.cpp
  batch/linear_simd.cpp
  batch/mesh.cpp
  batch/swept_boxes.cpp)
osculate_publish(osculate osculate)
target_include_directories(osculate PRIVATE .)
target_link_libraries(osculate PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>
                      hwy::hwy TBB::tbb)

# These files store single doubles and read them back at once. If a compiler reads two as one vector, the processor
# must wait for the stores, which costs a third of a query's time.
set_source_files_properties(kernel/candidates.cpp kernel/flat.cpp kernel/lanes.cpp kernel/outlines.cpp kernel/single.cpp
                            contact/toi.cpp batch/arrays.cpp batch/batch.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

if(OSCULATE_LIBFUZZER)
  set_source_files_properties(roots/expression.cpp roots/parse.cpp PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

# The library's own build keeps its files apart, so that a program takes only what it uses. The sanitizers' need not.
if(OSCULATE_SANITIZE)
  set_target_properties(osculate PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder roots geometry gap contact linear batch)
    get_target_property(sources osculate SOURCES)
    list(FILTER sources INCLUDE REGEX "^${folder}/")
    list(FILTER sources EXCLUDE REGEX "simd|/expression|/fractions|/parse|/tape")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endif()

add_subdirectory(solver)
add_subdirectory(../gpu gpu)
add_subdirectory(world)
add_subdirectory(testing)
add_subdirectory(c)

if(OSCULATE_BUILD_CLI)
  add_subdirectory(io)
  add_subdirectory(fuzz)
  add_subdirectory(cli)
endif()
