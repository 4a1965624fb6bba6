include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/osculate)
install(TARGETS osculate osculate_testing EXPORT osculate INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/osculate TYPE INCLUDE)
install(EXPORT osculate NAMESPACE osculate:: FILE osculate-targets.cmake DESTINATION ${package_folder})
# Every release serves the programs of those before it.
write_basic_package_version_file(osculate-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/osculate-config.cmake ${PROJECT_BINARY_DIR}/osculate-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
if(OSCULATE_BUILD_CLI)
  install(TARGETS osculate_cli)
endif()
