# There is no GPU path yet. Where nvcc is found, this checks that the filter's source compiles for a device.
find_program(OSCULATE_NVCC nvcc)
if(OSCULATE_NVCC AND NOT OSCULATE_SANITIZE)
  add_test(NAME gpu.filter_compiles
           COMMAND ${OSCULATE_NVCC} -std=c++20 -arch=sm_80 --fmad=false -Werror all-warnings
                   -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
                   -cubin ${CMAKE_CURRENT_SOURCE_DIR}/filter.cu -o filter.cubin)
endif()
