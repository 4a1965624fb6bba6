find_package(CLI11 REQUIRED)

add_executable(osculate_cli cast.cpp commands.cpp fuzzing.cpp input.cpp inspect.cpp main.cpp output.cpp output_file.cpp
               progress_bar.cpp roots.cpp simulate.cpp solve.cpp step.cpp stop_signals.cpp stream.cpp)
target_compile_definitions(osculate_cli PRIVATE OSCULATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(osculate_cli PRIVATE osculate_fuzz osculate::cuda CLI11::CLI11 TBB::tbb)
set_target_properties(osculate_cli PROPERTIES OUTPUT_NAME osculate RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The parser of flags runs once, and compiles three times as fast without optimisation.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# oneTBB's allocator takes a fifth off the time for a large file. The sanitizers need their own.
if(TARGET TBB::tbbmalloc_proxy AND NOT OSCULATE_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_libraries(osculate_cli PRIVATE -Wl,--push-state,--no-as-needed TBB::tbbmalloc_proxy -Wl,--pop-state)
endif()
osculate_compile_together(osculate_cli main.cpp)
