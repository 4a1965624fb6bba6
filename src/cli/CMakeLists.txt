find_package(CLI11 REQUIRED)

add_executable(osculate_cli commands.cpp input.cpp main.cpp progress.cpp)
target_compile_definitions(osculate_cli PRIVATE OSCULATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(osculate_cli PRIVATE osculate_io CLI11::CLI11 TBB::tbb)
set_target_properties(osculate_cli PROPERTIES OUTPUT_NAME osculate RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
