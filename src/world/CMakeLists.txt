add_library(osculate_world actor.cpp broad_phase.cpp gather.cpp group.cpp impact.cpp log.cpp mass.cpp prediction.cpp
            stack.cpp step.cpp touch.cpp world.cpp)
add_library(osculate::world ALIAS osculate_world)
target_include_directories(osculate_world PRIVATE ..)
target_link_libraries(osculate_world PUBLIC osculate osculate_solver PRIVATE $<BUILD_INTERFACE:Boost::headers>)
set_target_properties(osculate_world PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME world)
target_compile_options(osculate_world PRIVATE -fno-semantic-interposition)
osculate_compile_together(osculate_world broad_phase.cpp)
