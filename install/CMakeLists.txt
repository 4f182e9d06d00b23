# What `make install` puts where. The prefix may still change when installing, so nothing here builds it in.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Before 1.0, any minor release may change the interface.
set(interface_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(lern_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${interface_version})
install(TARGETS lern lern_shared lern_static)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/lern TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lern)
configure_package_config_file(lern-config.cmake.in lern-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(lern-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lern-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/lern-config-version.cmake
  DESTINATION ${package_folder})

set(libdir "\${prefix}/${CMAKE_INSTALL_LIBDIR}")
set(includedir "\${prefix}/${CMAKE_INSTALL_INCLUDEDIR}")
if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(libdir ${CMAKE_INSTALL_LIBDIR})
endif()
if(IS_ABSOLUTE ${CMAKE_INSTALL_INCLUDEDIR})
  set(includedir ${CMAKE_INSTALL_INCLUDEDIR})
endif()
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
set(prefix @prefix@)
configure_file(lern.pc.in lern.pc.in @ONLY)
install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  string(REPLACE \" \" \"\\\\ \" prefix \"\${prefix}\")
  configure_file(\"${CMAKE_CURRENT_BINARY_DIR}/lern.pc.in\" \"${CMAKE_CURRENT_BINARY_DIR}/lern.pc\" @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lern.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The command writes these from its own tables of options.
function(install_generated what name folder)
  add_custom_command(OUTPUT ${name} COMMAND lern --generate ${what} > ${name} DEPENDS lern VERBATIM)
  add_custom_target(generate_${what} ALL DEPENDS ${name})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  install_generated(man lern.1 ${CMAKE_INSTALL_MANDIR}/man1)
  install_generated(bash lern.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install_generated(zsh _lern ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install_generated(fish lern.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()
