# What `cmake --install` and the packages hold. The result can be moved to another prefix.

include(CMakePackageConfigHelpers)

foreach(target spry spry-host spry-calibrate spry-bench spry_preload spry_with)
  if(NOT TARGET ${target})
    continue()
  endif()
  get_target_property(original ${target} ALIASED_TARGET)
  if(NOT original)
    install(TARGETS ${target})
  endif()
endforeach()

if(TARGET spry)
  install(PROGRAMS $<TARGET_FILE_DIR:spry>/spry-bash TYPE BIN)
endif()

install(FILES README.md LICENSE TYPE DOC OPTIONAL)
file(GLOB manuals CONFIGURE_DEPENDS docs/*.md docs/*.svg)
install(FILES ${manuals} DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
file(GLOB pages CONFIGURE_DEPENDS docs/man/*.[1-9])
foreach(page IN LISTS pages)
  string(REGEX MATCH ".$" section ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()

if(NOT TARGET spry_static)
  return()
endif()

install(TARGETS spry_static spry_shared EXPORT spry)
install(DIRECTORY include/spry TYPE INCLUDE)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/spry)
install(EXPORT spry NAMESPACE spry:: FILE spry-config.cmake DESTINATION ${package_directory})
write_basic_package_version_file(spry-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/spry-config-version.cmake DESTINATION ${package_directory})

file(RELATIVE_PATH headers_from_libraries
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/spry.pc.in spry.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spry.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
