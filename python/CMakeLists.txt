# The wheel: the module, the command in bin, and in lib each library that they need and a system may lack.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(TBB REQUIRED)

nanobind_add_module(osculate_python NOMINSIZE NB_SUPPRESS_WARNINGS native/batch.cpp native/cases.cpp native/chebyshev.cpp
                    native/dynamics.cpp native/linear.cpp native/module.cpp native/pictures.cpp native/queries.cpp
                    native/roots.cpp)
target_include_directories(osculate_python PRIVATE ../src)
target_compile_definitions(osculate_python PRIVATE OSCULATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(osculate_python PRIVATE osculate_io osculate::cuda osculate::testing osculate::world TBB::tbb)
osculate_keep_inline_code_private(osculate_python)
set_target_properties(osculate_python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH $ORIGIN/lib)
osculate_compile_together(osculate_python)
# Our warnings are not for its sources.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(osculate_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
# The old kind of search path also serves the libraries' own needs.
foreach(target osculate_python osculate_cli)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

install(TARGETS osculate_python LIBRARY DESTINATION osculate)
install(TARGETS osculate_cli RUNTIME DESTINATION osculate/bin)
install(CODE "set(module \"$<TARGET_FILE:osculate_python>\")
              set(command \"$<TARGET_FILE:osculate_cli>\")
              set(nanobind \"${nanobind_DIR}\")")
install(SCRIPT bundle.cmake)
