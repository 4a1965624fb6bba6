add_library(osculate_world broad_phase.cpp contact_manifold.cpp event_log.cpp impact.cpp island.cpp island_builder.cpp
            mass.cpp prediction.cpp step.cpp warm_start.cpp world.cpp world_state.cpp)
osculate_publish(osculate_world world)
target_include_directories(osculate_world PRIVATE ../..)
target_link_libraries(osculate_world PUBLIC osculate osculate_solver PRIVATE $<BUILD_INTERFACE:Boost::headers>)
osculate_compile_together(osculate_world broad_phase.cpp)
