find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)

add_library(osculate_io STATIC answer_json.cpp decoder.cpp json_fields.cpp json_output.cpp plot.cpp plot_gap.cpp
            plot_curve.cpp plot_roots.cpp plot_shapes.cpp question_json.cpp query_json.cpp records.cpp table_output.cpp text.cpp trace_output.cpp)
target_include_directories(osculate_io PUBLIC ..)
target_link_libraries(osculate_io PUBLIC osculate fmt::fmt PRIVATE simdjson::simdjson)
osculate_guide_fuzzer(osculate_io)
