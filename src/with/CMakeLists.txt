# libspry-with.so, which `spry --with` preloads. It holds libspry-preload's system and popen too.
spry_glob_sources(sources .)
add_library(spry_with SHARED ${sources} ../preload/interpose.cpp ../preload/checks.cpp
  $<TARGET_OBJECTS:spry_api_core>)
target_compile_options(spry_with PRIVATE -fno-exceptions -fno-rtti)
target_compile_definitions(spry_with PRIVATE SPRY_HAS_OWN_EXECVPE)
target_link_libraries(spry_with PRIVATE ${CMAKE_DL_LIBS})

# It loads into every compiler, so it binds nothing before it is used, and has few mappings.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spry_with PROPERTIES OUTPUT_NAME spry-with LINK_DEPENDS ${exports})
target_link_options(spry_with PRIVATE
  LINKER:--version-script=${exports} LINKER:-z,lazy LINKER:-z,noseparate-code)
