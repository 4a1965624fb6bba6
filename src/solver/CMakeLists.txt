# It does not link the rest of the library.
add_library(osculate_solver elimination.cpp forces.cpp impulses.cpp least_norm.cpp one_contact.cpp problem.cpp
            rebound.cpp rows.cpp solve.cpp system.cpp)
add_library(osculate::solver ALIAS osculate_solver)
target_compile_features(osculate_solver PUBLIC cxx_std_20)
target_include_directories(osculate_solver PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ..)
target_link_libraries(osculate_solver PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
set_target_properties(osculate_solver PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME solver)
target_compile_options(osculate_solver PRIVATE -fno-semantic-interposition)
osculate_compile_together(osculate_solver solve.cpp)
