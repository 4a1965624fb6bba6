find_package(fmt REQUIRED)

add_executable(osculate_study main.cpp plain.cpp)
target_link_libraries(osculate_study PRIVATE osculate::testing fmt::fmt)
set_target_properties(osculate_study PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(OSCULATE_BUILD_TESTS)
  # It fails if osculate gets a case wrong.
  add_test(NAME study.measures COMMAND osculate_study 2)
endif()
