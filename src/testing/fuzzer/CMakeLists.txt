find_package(Boost REQUIRED CONFIG)

add_library(osculate_fuzz STATIC adapter.cpp campaign.cpp process.cpp verdict.cpp)
target_link_libraries(osculate_fuzz PUBLIC osculate_io osculate::testing PRIVATE Boost::headers)
osculate_compile_together(osculate_fuzz)
