# A user's project, built against the installed package.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

find_package(osculate 0.1 REQUIRED COMPONENTS cuda)
find_package(rapidcheck REQUIRED)
add_executable(user ../../examples/engine_property.cpp)
target_link_libraries(user PRIVATE osculate::testing osculate::cuda rapidcheck)
