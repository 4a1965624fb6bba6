find_package(TBB REQUIRED)
add_library(osculate_world
  body.cpp joint.cpp world_state.cpp broad_phase.cpp separating_axes.cpp contact_manifold.cpp depth_proof.cpp
  prediction.cpp island.cpp island_builder.cpp
  constraints.cpp impact.cpp stack_forces.cpp rattle.cpp resting_forces.cpp watched_constraints.cpp step_paths.cpp
  step_energy.cpp step.cpp plan.cpp
  placement.cpp driving.cpp mass.cpp scene_mirror.cpp snapshot.cpp world.cpp event_loop.cpp)
osculate_publish(osculate_world world)
target_include_directories(osculate_world PRIVATE ../..)
target_link_libraries(osculate_world PUBLIC osculate osculate_solver PRIVATE $<BUILD_INTERFACE:Boost::headers> TBB::tbb)
osculate_compile_together(osculate_world)
