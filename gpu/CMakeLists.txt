# The pipeline and its host executor are part of every build.
target_sources(osculate PRIVATE
  runtime/batcher.cpp runtime/chunk.cpp runtime/compaction.cpp
  broad_phase/tree.cpp
  rigid2d/batch.cpp rigid2d/shape_layout.cpp
  rigid3d/batch.cpp rigid3d/shape_layout.cpp
  linear/batch.cpp linear/mesh_search.cpp
  executors/executors.cpp executors/host_executor.cpp executors/isolated_memory.cpp
  executors/simulated_device.cpp
  batcher_pool.cpp pipeline.cpp space_pipeline.cpp)
target_include_directories(osculate PRIVATE ..)

# Linking osculate::cuda gives a program the device. Without nvcc there is none, and the program says so.
add_library(osculate_cuda STATIC rebound.cpp)
osculate_publish(osculate_cuda cuda)
target_include_directories(osculate_cuda PRIVATE .. ../src)
target_link_libraries(osculate_cuda PUBLIC osculate osculate_solver)
if(NOT OSCULATE_HAS_CUDA)
  return()
endif()

# The bounds count every rounding, and the host executor must give the same bits.
add_library(osculate_cuda_layer OBJECT executors/cuda_executor.cu)
target_include_directories(osculate_cuda_layer PRIVATE .. ../src ../include)
set_target_properties(osculate_cuda_layer PROPERTIES CUDA_STANDARD 20 POSITION_INDEPENDENT_CODE ON COMPILE_OPTIONS
  "--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra,-ffp-contract=off;$<$<BOOL:${OSCULATE_WERROR}>:-Werror=all-warnings>")
target_sources(osculate_cuda PRIVATE $<TARGET_OBJECTS:osculate_cuda_layer>)
# With the static runtime, a program starts where there is no driver.
set_target_properties(osculate_cuda PROPERTIES CUDA_RUNTIME_LIBRARY None)
target_link_libraries(osculate_cuda PRIVATE CUDA::cudart_static)
target_link_options(osculate_cuda INTERFACE LINKER:-u,osculate_cuda_is_linked)
