find_package(GTest REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_package(hwy REQUIRED)
include(GoogleTest)

add_executable(osculate_tests
  numeric/numeric_test.cpp
  roots/spectral_test.cpp
  roots/precise_test.cpp
  roots/find_roots_test.cpp
  roots/chebyshev_function_test.cpp
  roots/multiprecision_test.cpp
  geometry/shape_test.cpp
  gap/gap_test.cpp
  kernel/filter_test.cpp
  contact/toi_test.cpp
  contact/budget_test.cpp
  contact/classification_test.cpp
  contact/depth_test.cpp
  contact/engine_test.cpp
  contact/limits_test.cpp
  contact/scaling_test.cpp
  contact/trace_test.cpp
  linear/primitives_test.cpp
  linear/mesh_test.cpp
  batch/arrays_test.cpp
  batch/batch_test.cpp
  c/api_test.cpp
  testing/generate_test.cpp
  world/world_test.cpp
  ../benchmarks/scenes.cpp)
target_include_directories(osculate_tests PRIVATE . .. ../src)
target_link_libraries(osculate_tests PRIVATE osculate::c osculate::testing osculate::world Boost::headers hwy::hwy GTest::gtest_main)
# Tests spend their time in the library, and compile three times as fast without optimisation.
target_compile_options(osculate_tests PRIVATE -O0)
gtest_discover_tests(osculate_tests DISCOVERY_TIMEOUT 60)

# A program of its own, so that it can be taken to a machine with a device.
add_executable(osculate_gpu_tests gpu/batch_test.cpp gpu/pipeline_test.cpp gpu/chebyshev_test.cpp
               gpu/linear_test.cpp gpu/rebound_test.cpp ../benchmarks/workloads.cpp ../study/mass_ratio_scenes.cpp)
target_include_directories(osculate_gpu_tests PRIVATE . .. ../src)
target_link_libraries(osculate_gpu_tests PRIVATE osculate::testing osculate::cuda GTest::gtest_main)
target_compile_options(osculate_gpu_tests PRIVATE -O0)
gtest_discover_tests(osculate_gpu_tests DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

# It links nothing else of osculate, as a user of the solver need not.
find_package(Eigen3 REQUIRED NO_MODULE)
add_executable(osculate_solver_tests solver/methods_test.cpp solver/impulses_test.cpp ../study/mass_ratio_scenes.cpp)
target_include_directories(osculate_solver_tests PRIVATE . .. ../src)
target_link_libraries(osculate_solver_tests PRIVATE osculate::solver Eigen3::Eigen GTest::gtest_main)
target_compile_options(osculate_solver_tests PRIVATE -O0)
gtest_discover_tests(osculate_solver_tests DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

osculate_compile_together(osculate_tests roots/multiprecision_test.cpp ../benchmarks/scenes.cpp
                          ../benchmarks/workloads.cpp ../study/mass_ratio_scenes.cpp)
osculate_compile_together(osculate_gpu_tests)
osculate_compile_together(osculate_solver_tests)

add_executable(osculate_memory_tests contact/memory_test.cpp kernel/allocation_test.cpp ../benchmarks/heap.cpp)
target_include_directories(osculate_memory_tests PRIVATE .. ../src)
target_link_libraries(osculate_memory_tests PRIVATE osculate GTest::gtest_main)
target_compile_options(osculate_memory_tests PRIVATE -O0)
gtest_discover_tests(osculate_memory_tests DISCOVERY_TIMEOUT 60)

add_subdirectory(instruction_sets)
add_subdirectory(linking)

if(OSCULATE_BUILD_CLI)
  target_sources(osculate_tests PRIVATE io/input_test.cpp fuzz/verdict_test.cpp)
  target_link_libraries(osculate_tests PRIVATE osculate_fuzz)
  if(TARGET PkgConfig::HDF5)
    target_sources(osculate_tests PRIVATE io/fclib_test.cpp)
    target_link_libraries(osculate_tests PRIVATE PkgConfig::HDF5)
  endif()
  add_subdirectory(parsers)

  find_package(Python3 COMPONENTS Interpreter)
  if(Python3_FOUND)
    foreach(script cli fuzz manual rows simulate solve)
      add_test(NAME ${script} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/${script}_test.py)
      set_tests_properties(${script} PROPERTIES ENVIRONMENT OSCULATE=$<TARGET_FILE:osculate_cli>)
    endforeach()
    add_test(NAME released_files COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/released/files_test.py)
    set_tests_properties(released_files PROPERTIES ENVIRONMENT
                         "OSCULATE=$<TARGET_FILE:osculate_cli>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/cli")
  else()
    message(WARNING "Python was not found, so the command's tests are left out")
  endif()
endif()
