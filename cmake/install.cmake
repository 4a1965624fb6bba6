include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/osculate)
install(TARGETS osculate osculate_solver osculate_testing osculate_world EXPORT osculate INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# Apart, so that a program which does not use the device needs no CUDA toolkit.
install(TARGETS osculate_cuda EXPORT osculate-cuda)
install(EXPORT osculate-cuda NAMESPACE osculate:: FILE osculate-cuda-targets.cmake DESTINATION ${package_folder})
install(DIRECTORY include/osculate TYPE INCLUDE)
install(EXPORT osculate NAMESPACE osculate:: FILE osculate-targets.cmake DESTINATION ${package_folder})
# Every release serves the programs of those before it.
write_basic_package_version_file(osculate-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/osculate-config.cmake.in osculate-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/osculate-config.cmake ${PROJECT_BINARY_DIR}/osculate-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
if(OSCULATE_BUILD_CLI)
  install(TARGETS osculate_cli)
endif()
