# What `cmake --install` installs. All of it may be moved to another prefix together.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS relume EXPORT relume INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS relume-jxr DESTINATION ${CMAKE_INSTALL_LIBDIR}) # the library looks for it beside itself
install(DIRECTORY include/relume TYPE INCLUDE)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(relume_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
install(TARGETS relume_command)
install(FILES cli/relume.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/relume)
install(EXPORT relume NAMESPACE relume:: FILE relume-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(relume-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/relume-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/relume.pc.in relume.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/relume.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# For scripts/build-addon.
if(TARGET relume_addon)
  install(TARGETS relume_addon relume-jxr DESTINATION . COMPONENT addon EXCLUDE_FROM_ALL)
endif()
