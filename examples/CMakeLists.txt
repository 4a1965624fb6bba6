# Each example checks its own results, and fails if they are not as its comments say.
foreach(example first_query batch pipeline character_controller bezier_impact black_box)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE osculate::osculate)
endforeach()

foreach(example first_query batch pipeline bezier_impact black_box)
  add_test(NAME example.${example} COMMAND example_${example})
endforeach()
if(OSCULATE_SANITIZE)
  add_test(NAME example.character_controller COMMAND example_character_controller 3000)
else()
  add_test(NAME example.character_controller COMMAND example_character_controller 100000)
endif()

find_package(rapidcheck REQUIRED)
add_executable(example_engine_property engine_property.cpp)
target_link_libraries(example_engine_property PRIVATE osculate::testing rapidcheck)
target_compile_options(example_engine_property PRIVATE -O0)
add_test(NAME example.engine_property COMMAND example_engine_property)
set_tests_properties(example.engine_property PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

# It does not link osculate, as your own adapter need not.
find_package(box2d REQUIRED)
find_package(simdjson REQUIRED)
add_executable(box2d_adapter box2d_adapter.cpp)
target_compile_features(box2d_adapter PRIVATE cxx_std_20)
target_link_libraries(box2d_adapter PRIVATE box2d::box2d simdjson::simdjson)
set_target_properties(box2d_adapter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
