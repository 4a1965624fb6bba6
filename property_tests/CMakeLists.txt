find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_library(OSCULATE_MPFR mpfr REQUIRED)
include(GoogleTest)

add_executable(osculate_property_tests cases_test.cpp depth_judge.cpp depth_test.cpp dyadic_test.cpp enclosures_test.cpp
               filter_test.cpp functions_test.cpp generators.cpp lattice_test.cpp linear_test.cpp main.cpp numerics_test.cpp
               oracle.cpp oracle_test.cpp polygons_test.cpp queries_test.cpp shortcuts_test.cpp
               hull_test.cpp rigid_meshes_test.cpp scene_list_test.cpp scene_moves_test.cpp scene_seams_test.cpp
               space_filter_test.cpp space_hit_proof_test.cpp
               space_gaps_test.cpp space_oracle.cpp space_test.cpp special_functions_test.cpp special_oracle.cpp)
target_include_directories(osculate_property_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(osculate_property_tests PRIVATE osculate::special osculate::testing rapidcheck GTest::gtest ${OSCULATE_MPFR})
target_compile_options(osculate_property_tests PRIVATE -O0)
gtest_discover_tests(osculate_property_tests DISCOVERY_TIMEOUT 60)
# Brute force needs the optimiser.
set_source_files_properties(depth_judge.cpp space_oracle.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
osculate_compile_together(osculate_property_tests filter_test.cpp main.cpp)

# Seeded small scenes for the world, and their judge. The tests run the first seeds, and the campaign any others.
add_library(osculate_world_trials STATIC world_json.cpp world_judge.cpp world_shapes.cpp world_trials.cpp
            ../benchmarks/world_geometry.cpp)
target_include_directories(osculate_world_trials PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(osculate_world_trials PUBLIC osculate::world)

add_executable(osculate_world_property_tests world_test.cpp)
target_link_libraries(osculate_world_property_tests PRIVATE osculate_world_trials GTest::gtest_main)
target_compile_options(osculate_world_property_tests PRIVATE -O0)
gtest_discover_tests(osculate_world_property_tests DISCOVERY_TIMEOUT 60)

add_executable(osculate_world_campaign world_campaign.cpp)
target_link_libraries(osculate_world_campaign PRIVATE osculate_world_trials)

if(NOT OSCULATE_SANITIZE)
  add_executable(osculate_backend_campaign backend_campaign.cpp ../benchmarks/workloads.cpp ../benchmarks/space_workloads.cpp)
  target_include_directories(osculate_backend_campaign PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(osculate_backend_campaign PRIVATE osculate::testing osculate::cuda)
  target_compile_options(osculate_backend_campaign PRIVATE -O1)
  osculate_compile_together(osculate_backend_campaign)
  add_test(NAME back_ends_agree COMMAND osculate_backend_campaign 1 2500 2900 500 100)
endif()
