# The shell's programs. Without musl there is one, the host flavour, under both names.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp IN_LIST sources)
  return()
endif()

add_executable(spry ${sources})
if(TARGET spry_musl)
  target_link_libraries(spry PRIVATE spry_runtime spry_interactive_musl)
  spry_set_flavour(spry musl)
  set(order ${CMAKE_CURRENT_SOURCE_DIR}/start-order.ld)
  target_link_options(spry PRIVATE -ffunction-sections LINKER:-T,${order})
  set_target_properties(spry PROPERTIES LINK_DEPENDS ${order})
  add_executable(spry-host ${sources})
  set(host spry-host)
else()
  add_executable(spry-host ALIAS spry)
  add_custom_command(TARGET spry POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink spry $<TARGET_FILE_DIR:spry>/spry-host)
  set(host spry)
endif()
add_custom_command(TARGET spry POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink spry $<TARGET_FILE_DIR:spry>/spry-bash)
target_link_libraries(${host} PRIVATE spry_interactive)
spry_set_flavour(${host} host)
spry_count_lines(${host})
if(SPRY_SANITIZE)
  # Loading the run time, and relocating the sanitizers' data, would take most of a script's time.
  target_link_options(${host} PRIVATE
    -no-pie "$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
endif()

find_path(SPRY_LIBEDIT_INCLUDE_DIR histedit.h)
find_library(SPRY_LIBEDIT_LIBRARY edit)
get_target_property(interactive_type spry_interactive TYPE)
if(SPRY_LIBEDIT_INCLUDE_DIR AND SPRY_LIBEDIT_LIBRARY AND interactive_type STREQUAL STATIC_LIBRARY)
  target_compile_definitions(spry_interactive PUBLIC SPRY_HAVE_LIBEDIT)
  target_include_directories(spry_interactive SYSTEM PRIVATE ${SPRY_LIBEDIT_INCLUDE_DIR})
  target_link_libraries(spry_interactive PRIVATE ${SPRY_LIBEDIT_LIBRARY})
endif()
