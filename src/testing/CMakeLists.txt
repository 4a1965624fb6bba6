add_library(osculate_testing case_json.cpp corner.cpp flat.cpp generate.cpp generate_linear.cpp
            linear_stories.cpp spinning.cpp staging.cpp story.cpp tangent.cpp)
add_library(osculate::testing ALIAS osculate_testing)
target_include_directories(osculate_testing PRIVATE ..)
target_link_libraries(osculate_testing PUBLIC osculate)
set_target_properties(osculate_testing PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME testing)
osculate_compile_together(osculate_testing)
