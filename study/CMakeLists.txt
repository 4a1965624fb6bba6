find_package(fmt REQUIRED)

add_executable(osculate_study main.cpp plain.cpp)
target_link_libraries(osculate_study PRIVATE osculate::testing fmt::fmt)
set_target_properties(osculate_study PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(OSCULATE_BUILD_TESTS)
  # It fails if osculate gets a case wrong.
  add_test(NAME study.measures COMMAND osculate_study 2)
  find_package(Python3 COMPONENTS Interpreter)
  if(Python3_FOUND)
    add_test(NAME study.reports COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/cli/study_test.py)
    set_tests_properties(study.reports PROPERTIES ENVIRONMENT OSCULATE=$<TARGET_FILE:osculate_cli>)
  endif()
endif()

find_package(Eigen3 REQUIRED NO_MODULE)
add_executable(osculate_solver_study mass_ratio_scenes.cpp solvers.cpp)
target_link_libraries(osculate_solver_study PRIVATE osculate::solver fmt::fmt Eigen3::Eigen)
target_compile_options(osculate_solver_study PRIVATE -O0)
