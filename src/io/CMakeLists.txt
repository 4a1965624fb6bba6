find_package(Boost REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(simdjson REQUIRED)

file(READ replay.html replay_page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS replay.html)
configure_file(replay_template.cpp.in replay_template.cpp @ONLY)

add_library(osculate_io STATIC answer_json.cpp csv_row.cpp csv_vertices.cpp decoder.cpp json_fields.cpp
            json_output.cpp json_writer.cpp plot.cpp plot_gap.cpp plot_curve.cpp plot_roots.cpp plot_shapes.cpp
            problem_json.cpp question_json.cpp query_json.cpp rational_csv.cpp records.cpp replay.cpp scene_json.cpp
            shape_json.cpp table_output.cpp text.cpp trace_output.cpp world_output.cpp ${CMAKE_CURRENT_BINARY_DIR}/replay_template.cpp)
target_include_directories(osculate_io PUBLIC ..)
target_include_directories(osculate_io SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(osculate_io PUBLIC osculate osculate::world fmt::fmt PRIVATE Boost::headers Iconv::Iconv simdjson::simdjson)
osculate_guide_fuzzer(osculate_io)

if(OSCULATE_HDF5)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(HDF5 QUIET IMPORTED_TARGET GLOBAL hdf5)
  endif()
endif()
if(TARGET PkgConfig::HDF5)
  target_sources(osculate_io PRIVATE fclib.cpp)
  target_link_libraries(osculate_io PRIVATE PkgConfig::HDF5 Eigen3::Eigen)
else()
  message(STATUS "Without HDF5, osculate solve reads only JSON")
  target_sources(osculate_io PRIVATE no_fclib.cpp)
endif()
osculate_compile_together(osculate_io)
