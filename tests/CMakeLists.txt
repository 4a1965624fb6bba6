find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
include(GoogleTest)

add_executable(osculate_tests
  numeric/numeric_test.cpp
  roots/spectral_test.cpp
  roots/precise_test.cpp
  geometry/shape_test.cpp
  gap/gap_test.cpp
  kernel/filter_test.cpp
  contact/toi_test.cpp
  contact/classification_test.cpp
  contact/engine_test.cpp
  contact/limits_test.cpp
  batch/batch_test.cpp)
target_include_directories(osculate_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(osculate_tests PRIVATE osculate hwy::hwy GTest::gtest_main)
# Tests spend their time in the library, and compile three times as fast without optimisation.
target_compile_options(osculate_tests PRIVATE -O0)
gtest_discover_tests(osculate_tests DISCOVERY_TIMEOUT 60)

if(OSCULATE_BUILD_CLI)
  target_sources(osculate_tests PRIVATE io/input_test.cpp)
  target_link_libraries(osculate_tests PRIVATE osculate_io)

  find_package(Python3 COMPONENTS Interpreter)
  if(Python3_FOUND)
    add_test(NAME cli COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/cli/cli_test.py)
    set_tests_properties(cli PROPERTIES ENVIRONMENT OSCULATE=$<TARGET_FILE:osculate_cli>)
  else()
    message(WARNING "Python was not found, so the command's tests are left out")
  endif()
endif()
