find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# The folders are in the order of docs/architecture.md, where each uses only those before it.
add_library(osculate
  numeric/division.cpp
  numeric/dyadic.cpp
  numeric/elementary.cpp
  numeric/enclosure.cpp
  numeric/exp_i.cpp
  numeric/fused.cpp
  numeric/surd.cpp

  roots/chebyshev/chebyshev.cpp
  roots/chebyshev/colleague.cpp
  roots/chebyshev/isolate.cpp
  roots/chebyshev/polish.cpp

  roots/exact/exp_poly.cpp
  roots/exact/exp_poly_roots.cpp
  roots/exact/instant.cpp
  roots/exact/polynomial.cpp
  roots/exact/rounded_waves.cpp
  roots/exact/waves.cpp

  roots/expression/common_denominator.cpp
  roots/expression/derivative.cpp
  roots/expression/dominant_term.cpp
  roots/expression/expansion.cpp
  roots/expression/expression.cpp
  roots/expression/expression_root.cpp
  roots/expression/find_extrema.cpp
  roots/expression/find_roots.cpp
  roots/expression/functions.cpp
  roots/expression/monomials.cpp
  roots/expression/piece_roots.cpp
  roots/expression/root_problem.cpp
  roots/expression/sign_table.cpp
  roots/expression/step_tables.cpp
  roots/expression/stretch_search.cpp
  roots/expression/stretch_walk.cpp
  roots/expression/subdivision.cpp
  roots/expression/tape.cpp
  roots/expression/taylor.cpp

  roots/notation/builtin_functions.cpp
  roots/notation/parse.cpp
  roots/notation/suggestions.cpp
  roots/notation/tokens.cpp
  roots/notation/vocabulary.cpp

  ccd/search/input_checks.cpp
  ccd/search/local_time.cpp
  ccd/search/names.cpp
  ccd/search/refusal.cpp

  ccd/rigid2d/shape/convex_pieces.cpp
  ccd/rigid2d/shape/decompose.cpp
  ccd/rigid2d/shape/edge_tree.cpp
  ccd/rigid2d/shape/hierarchy.cpp
  ccd/rigid2d/shape/monotone.cpp
  ccd/rigid2d/shape/outline.cpp
  ccd/rigid2d/shape/predicates.cpp
  ccd/rigid2d/shape/sector.cpp
  ccd/rigid2d/shape/shape.cpp
  ccd/rigid2d/shape/surface.cpp

  ccd/rigid2d/motion/kinematics.cpp
  ccd/rigid2d/motion/motion.cpp
  ccd/rigid2d/motion/motion_bounds.cpp
  ccd/rigid2d/motion/relative_motion.cpp

  ccd/rigid2d/advance/adapter.cpp
  ccd/rigid2d/advance/lanes.cpp
  ccd/rigid2d/advance/outline_candidates.cpp
  ccd/rigid2d/advance/outlines.cpp
  ccd/rigid2d/advance/parallel_faces.cpp
  ccd/rigid2d/advance/portable.cpp
  ccd/rigid2d/advance/single.cpp

  ccd/rigid2d/gap/body_pair.cpp
  ccd/rigid2d/gap/closest_points.cpp
  ccd/rigid2d/gap/feature_gap.cpp
  ccd/rigid2d/gap/line_point_gap.cpp
  ccd/rigid2d/gap/proximity.cpp
  ccd/rigid2d/gap/separating_faces.cpp

  ccd/rigid2d/candidates/candidate_search.cpp
  ccd/rigid2d/candidates/separating_lines.cpp
  ccd/rigid2d/candidates/trace_recorder.cpp

  ccd/rigid2d/classify/body_touch.cpp
  ccd/rigid2d/classify/contact_classifier.cpp
  ccd/rigid2d/classify/manifold.cpp
  ccd/rigid2d/classify/pair_touch.cpp
  ccd/rigid2d/classify/report.cpp
  ccd/rigid2d/classify/seams.cpp
  ccd/rigid2d/classify/snapshot.cpp

  ccd/rigid2d/depth/critical_point.cpp
  ccd/rigid2d/depth/minimum_translation.cpp
  ccd/rigid2d/depth/obstacle.cpp
  ccd/rigid2d/depth/piece_depth.cpp
  ccd/rigid2d/depth/ray_search.cpp

  ccd/rigid2d/context/query_context.cpp

  ccd/rigid2d/slop/point_depth.cpp
  ccd/rigid2d/slop/slop_report.cpp
  ccd/rigid2d/slop/slop_search.cpp
  ccd/rigid2d/slop/witness.cpp

  ccd/rigid2d/query/clearance.cpp
  ccd/rigid2d/query/distance.cpp
  ccd/rigid2d/query/events.cpp
  ccd/rigid2d/query/exact_impact.cpp
  ccd/rigid2d/query/first_impact.cpp
  ccd/rigid2d/query/partial_queries.cpp
  ccd/rigid2d/query/safe_time.cpp
  ccd/rigid2d/query/sliding.cpp
  ccd/rigid2d/query/toi.cpp

  ccd/rigid3d/shape/hierarchy.cpp
  ccd/rigid3d/shape/hull.cpp
  ccd/rigid3d/shape/hull_faces.cpp
  ccd/rigid3d/shape/incremental_hull.cpp
  ccd/rigid3d/shape/polytope.cpp
  ccd/rigid3d/shape/predicates.cpp
  ccd/rigid3d/shape/shape.cpp
  ccd/rigid3d/shape/support_table.cpp
  ccd/rigid3d/shape/triangle_mesh.cpp

  ccd/rigid3d/motion/kinematics.cpp
  ccd/rigid3d/motion/motion_bounds.cpp
  ccd/rigid3d/motion/relative_motion.cpp
  ccd/rigid3d/motion/sag.cpp
  ccd/rigid3d/motion/shared_spin.cpp

  ccd/rigid3d/advance/expanding_polytope.cpp
  ccd/rigid3d/advance/filter.cpp
  ccd/rigid3d/advance/hill_climbing.cpp
  ccd/rigid3d/advance/hit_proof.cpp
  ccd/rigid3d/advance/lanes.cpp
  ccd/rigid3d/advance/overlap.cpp
  ccd/rigid3d/advance/parallel.cpp
  ccd/rigid3d/advance/patch.cpp
  ccd/rigid3d/advance/portable.cpp
  ccd/rigid3d/advance/resume.cpp
  ccd/rigid3d/advance/simplex.cpp
  ccd/rigid3d/advance/single.cpp
  ccd/rigid3d/advance/slop.cpp
  ccd/rigid3d/advance/upright.cpp
  ccd/rigid3d/advance/containment.cpp
  ccd/rigid3d/advance/node_step.cpp
  ccd/rigid3d/advance/piece_hit.cpp
  ccd/rigid3d/advance/relative_path.cpp
  ccd/rigid3d/advance/tree_search.cpp

  ccd/rigid3d/gap/axis_finder.cpp
  ccd/rigid3d/gap/body_pair.cpp
  ccd/rigid3d/gap/closest_points.cpp
  ccd/rigid3d/gap/level_proof.cpp
  ccd/rigid3d/gap/measures.cpp
  ccd/rigid3d/gap/near_pairs.cpp
  ccd/rigid3d/gap/nearest_point.cpp
  ccd/rigid3d/gap/node_core.cpp
  ccd/rigid3d/gap/separation.cpp
  ccd/rigid3d/gap/spin_polynomial.cpp
  ccd/rigid3d/candidates/candidate_search.cpp
  ccd/rigid3d/candidates/trace_recorder.cpp
  ccd/rigid3d/classify/contact_classifier.cpp
  ccd/rigid3d/classify/description.cpp
  ccd/rigid3d/classify/inner_edges.cpp
  ccd/rigid3d/classify/interior.cpp
  ccd/rigid3d/classify/manifold.cpp
  ccd/rigid3d/classify/pair_touch.cpp
  ccd/rigid3d/classify/seams.cpp
  ccd/rigid3d/classify/snapshot.cpp
  ccd/rigid3d/depth/depth.cpp
  ccd/rigid3d/depth/pair_gap.cpp
  ccd/rigid3d/depth/pusher.cpp
  ccd/rigid3d/depth/sphere_move.cpp
  ccd/rigid3d/context/query_context.cpp
  ccd/rigid3d/query/clearance.cpp
  ccd/rigid3d/query/distance.cpp
  ccd/rigid3d/query/exact_impact.cpp
  ccd/rigid3d/query/magnified.cpp
  ccd/rigid3d/query/queries.cpp
  ccd/rigid3d/query/safe_time.cpp

  ccd/linear/answer.cpp
  ccd/linear/exact.cpp
  ccd/linear/simd_filter.cpp

  batch/scheduler.cpp
  batch/rigid2d/arrays.cpp
  batch/rigid2d/structs.cpp
  batch/rigid3d/structs.cpp
  batch/linear/box_tree.cpp
  batch/linear/broad_phase.cpp
  batch/linear/crossing.cpp
  batch/linear/first_hit.cpp
  batch/linear/mesh.cpp
  batch/linear/pairs.cpp
  batch/linear/primitives.cpp
  batch/linear/resident_mesh.cpp

  scene/index/path.cpp
  scene/index/piece_set.cpp
  scene/index/r_tree.cpp
  scene/index/ray.cpp
  scene/index/scene_index.cpp
  scene/slide/convex_pair.cpp
  scene/slide/footing.cpp
  scene/slide/gathering.cpp
  scene/slide/move.cpp
  scene/slide/projection.cpp
  scene/slide/recovery.cpp
  scene/slide/slide.cpp
  scene/slide/slopes.cpp
  scene/slide/surroundings.cpp
  scene/cast/cast.cpp
  scene/cast/leak.cpp
  scene/cast/local_surface.cpp
  scene/cast/pair_rules.cpp
  scene/cast/proximity.cpp
  scene/cast/ray_cast.cpp
  scene/cast/union_exit.cpp
  scene/cast/union_search.cpp
  scene/level_shapes.cpp
  scene/scene.cpp)
osculate_publish(osculate osculate)
target_include_directories(osculate PRIVATE .)
target_link_libraries(osculate PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>
                      hwy::hwy TBB::tbb)

# These files store single doubles and read them back at once. If a compiler reads two as one vector, the processor
# must wait for the stores, which costs a third of a query's time. A file with options of its own cannot be compiled
# together with others, so the sanitizers' build goes without.
if(NOT OSCULATE_SANITIZE)
  get_target_property(scene_sources osculate SOURCES)
  list(FILTER scene_sources INCLUDE REGEX "^scene/")
  set_source_files_properties(
    ccd/rigid2d/advance/lanes.cpp ccd/rigid2d/advance/outline_candidates.cpp ccd/rigid2d/advance/outlines.cpp
    ccd/rigid2d/advance/parallel_faces.cpp ccd/rigid2d/advance/single.cpp ccd/rigid2d/query/toi.cpp
    batch/rigid2d/arrays.cpp batch/rigid2d/structs.cpp ${scene_sources}
    PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

if(OSCULATE_LIBFUZZER)
  set_source_files_properties(roots/expression/expression.cpp roots/notation/parse.cpp roots/notation/tokens.cpp
                              roots/notation/suggestions.cpp roots/notation/vocabulary.cpp PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

# Most of a file's compile time goes on the same headers, so the files that match a pattern are compiled as one. A
# program should take only what it uses, so the library's own build joins only files that are always used together.
function(osculate_join_sources)
  foreach(pattern IN LISTS ARGN)
    get_target_property(sources osculate SOURCES)
    list(FILTER sources INCLUDE REGEX "${pattern}")
    list(FILTER sources EXCLUDE REGEX "simd|/expression.cpp|/common_denominator|/notation/|/tape|line_point|critical_point")
    string(MAKE_C_IDENTIFIER ${pattern} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

add_subdirectory(../gpu gpu)
set_target_properties(osculate PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
osculate_join_sources(^roots/exact/ ^roots/expression/ ^ccd/rigid2d/shape/ ^ccd/rigid3d/shape/
                      "^ccd/rigid2d/(gap|candidates|classify|depth|context|slop)/"
                      "^ccd/rigid3d/(gap|candidates|classify|depth|context)/"
                      "^ccd/rigid3d/advance/(containment|node_step|piece_hit|relative_path|tree_search)"
                      "/gpu/(runtime/|batcher_pool|executors/(executors|isolated|simulated))" /gpu/rigid2d/ /gpu/rigid3d/)
if(OSCULATE_SANITIZE)
  osculate_join_sources(^roots/ "^ccd/rigid2d/(gap|candidates|classify|depth|context|slop|query)/"
                        "^ccd/rigid3d/(shape|motion|gap|candidates|classify|depth|context|query)/"
                        "^ccd/rigid3d/advance/([^ls]|simplex|slop)" ^ccd/linear/ ^batch/ ^scene/ /gpu/)
endif()
set_source_files_properties(roots/expression/dominant_term.cpp roots/expression/expansion.cpp
                            roots/expression/find_extrema.cpp roots/expression/monomials.cpp
                            PROPERTIES UNITY_GROUP expansions)

add_subdirectory(roots/special)
add_subdirectory(dynamics/solver)
add_subdirectory(dynamics/world)
add_subdirectory(testing/generators)
add_subdirectory(c)

if(OSCULATE_BUILD_CLI)
  add_subdirectory(io)
  add_subdirectory(testing/fuzzer)
  add_subdirectory(cli)
endif()
