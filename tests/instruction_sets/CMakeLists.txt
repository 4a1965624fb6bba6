# The tools of scripts/test-instruction-sets.
add_executable(osculate_instruction_sets list.cpp)
add_library(osculate_instruction_set_limit MODULE limit.cpp)
foreach(target osculate_instruction_sets osculate_instruction_set_limit)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE hwy::hwy)
  target_compile_features(${target} PRIVATE cxx_std_20)
endforeach()
