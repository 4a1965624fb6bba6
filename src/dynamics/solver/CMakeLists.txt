# It does not link the rest of the library.
add_library(osculate_solver constraint_rows.cpp forces.cpp impulses.cpp least_norm.cpp one_contact.cpp problem.cpp
            rebound.cpp solve.cpp symbolic_factorisation.cpp system.cpp planar/active_set.cpp planar/block_cholesky.cpp
            planar/gauss_seidel.cpp planar/planar_solver.cpp)
osculate_publish(osculate_solver solver)
target_include_directories(osculate_solver PRIVATE ../..)
target_link_libraries(osculate_solver PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>)
osculate_compile_together(osculate_solver solve.cpp)
