# A user's project with the C and C++ examples of the first release, which must keep compiling and passing their own
# checks. scripts/test-packages builds it against the installed package.
cmake_minimum_required(VERSION 3.25)
project(released_examples LANGUAGES C CXX)
enable_testing()

find_package(osculate 0.1 REQUIRED COMPONENTS c cuda solver testing world)
find_package(box2d REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(rapidcheck REQUIRED)
find_package(simdjson REQUIRED)

function(add_example source)
  cmake_path(GET source STEM name)
  add_executable(${name} examples/${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(name batch bezier_impact black_box character_controller cloth first_query pipeline)
  add_example(${name}.cpp osculate::osculate)
endforeach()
add_example(from_c.c osculate::c)
add_example(table.cpp osculate::solver)
add_example(bouncing.cpp osculate::world)
# It wants a normal of exactly (1, 0), so it also holds osculate to the last bits of that one answer.
add_example(with_eigen.cpp osculate::osculate Eigen3::Eigen)
# Its recipe upsets resting stacks, of which its own scene has none. The safe recipe is in today's example.
add_example(box2d_world.cpp osculate::osculate box2d::box2d)
add_example(engine_property.cpp osculate::testing rapidcheck)
set_tests_properties(engine_property PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

if(TARGET CUDA::cudart_static)
  add_example(resident.cpp osculate::cuda CUDA::cudart_static)
  set_tests_properties(resident PROPERTIES SKIP_RETURN_CODE 77)
endif()

# The installed command must still understand the adapter: no answer is an error, a hang or a crash, and some are right.
find_program(osculate_command osculate REQUIRED)
add_executable(box2d_adapter examples/box2d_adapter.cpp)
target_compile_features(box2d_adapter PRIVATE cxx_std_20)
target_link_libraries(box2d_adapter PRIVATE box2d::box2d simdjson::simdjson)
add_test(NAME box2d_adapter COMMAND ${osculate_command} fuzz --against $<TARGET_FILE:box2d_adapter> --family tunnel
                                    --count 100 --margin 0.01 --keep 0 --json)
set_tests_properties(box2d_adapter PROPERTIES PASS_REGULAR_EXPRESSION
                     [["family":"all".*"error":0,"hang":0,"crash":0,.*"right":[1-9].*]])
