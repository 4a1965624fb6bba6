# The pipeline and its host executor are part of every build.
target_sources(osculate PRIVATE batcher.cpp chunk.cpp executor.cpp host_executor.cpp pipeline.cpp shape_table.cpp
               stages.cpp)
target_include_directories(osculate PRIVATE ..)

# Linking osculate::cuda gives a program the device. Without nvcc it adds nothing, and the program says so.
add_library(osculate_cuda INTERFACE)
add_library(osculate::cuda ALIAS osculate_cuda)
target_link_libraries(osculate_cuda INTERFACE osculate)
set_target_properties(osculate_cuda PROPERTIES EXPORT_NAME cuda)
if(NOT OSCULATE_HAS_CUDA)
  return()
endif()


add_library(osculate_cuda_layer STATIC cuda_executor.cu)
target_include_directories(osculate_cuda_layer PRIVATE .. ../src)
# The bounds count every rounding, and the host executor must give the same bits. CMake 3.25.1 has no name for C++20
# under nvcc.
set_target_properties(osculate_cuda_layer PROPERTIES
  COMPILE_OPTIONS "-std=c++20;--fmad=false;-Xcompiler=-Wall,-Wextra,-ffp-contract=off;$<$<BOOL:${OSCULATE_WERROR}>:-Werror=all-warnings>"
  CUDA_RUNTIME_LIBRARY None POSITION_INDEPENDENT_CODE ON EXPORT_NAME cuda_layer)
# With the static runtime, a program starts where there is no driver.
target_link_libraries(osculate_cuda_layer PRIVATE osculate CUDA::cudart_static)
target_link_libraries(osculate_cuda INTERFACE osculate_cuda_layer)
target_link_options(osculate_cuda INTERFACE LINKER:-u,osculate_cuda_is_linked)
