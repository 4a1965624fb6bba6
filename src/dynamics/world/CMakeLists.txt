add_library(osculate_world actor.cpp broad_phase.cpp gather.cpp group.cpp impact.cpp log.cpp mass.cpp prediction.cpp
            stack.cpp step.cpp touch.cpp world.cpp)
osculate_publish(osculate_world world)
target_include_directories(osculate_world PRIVATE ../..)
target_link_libraries(osculate_world PUBLIC osculate osculate_solver PRIVATE $<BUILD_INTERFACE:Boost::headers>)
osculate_compile_together(osculate_world broad_phase.cpp)
