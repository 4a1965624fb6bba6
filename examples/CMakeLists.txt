# Each example checks its own results, and fails if they are not as its comments say.
foreach(example first_query batch pipeline character_controller)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE osculate::osculate)
endforeach()

add_test(NAME example.first_query COMMAND example_first_query)
add_test(NAME example.batch COMMAND example_batch)
add_test(NAME example.pipeline COMMAND example_pipeline)
if(OSCULATE_SANITIZE)
  add_test(NAME example.character_controller COMMAND example_character_controller 3000)
else()
  add_test(NAME example.character_controller COMMAND example_character_controller 100000)
endif()
