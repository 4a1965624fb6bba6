# A user's project. It adds the folder `checkout`, or fetches the repository at `url`, or finds the installed package.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX)

if(checkout)
  add_subdirectory(${checkout} osculate)
elseif(url)
  include(FetchContent)
  FetchContent_Declare(osculate GIT_REPOSITORY ${url} GIT_TAG ${tag})
  FetchContent_MakeAvailable(osculate)
else()
  find_package(osculate REQUIRED)
  find_package(osculate 0.1 REQUIRED COMPONENTS c cuda solver testing world)
endif()
if(TARGET osculate_cli OR TARGET osculate_tests OR TARGET osculate_benchmark OR TARGET example_batch)
  message(FATAL_ERROR "A user's project should get no tests or tools")
endif()

add_executable(my_engine first_query.cpp)
target_link_libraries(my_engine PRIVATE osculate::osculate)

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE osculate::c)
add_executable(table table.cpp)
target_link_libraries(table PRIVATE osculate::solver)
add_executable(bouncing bouncing.cpp)
target_link_libraries(bouncing PRIVATE osculate::world osculate::testing osculate::cuda)

# These two compile inline code that osculate uses too, with other flags. Eigen is given the alignment that it takes
# for AVX-512, so that it differs from osculate's on every processor.
find_package(Eigen3 REQUIRED NO_MODULE)
add_executable(eigen_host eigen_host.cpp)
target_link_libraries(eigen_host PRIVATE osculate::solver Eigen3::Eigen)
target_compile_options(eigen_host PRIVATE -march=native -DEIGEN_MAX_ALIGN_BYTES=64)
add_executable(fast_math_host fast_math_host.cpp)
target_link_libraries(fast_math_host PRIVATE osculate::osculate osculate::solver)
target_compile_options(fast_math_host PRIVATE -march=native -ffast-math -O0)
target_link_options(fast_math_host PRIVATE -ffast-math)
