# libspry. Its archive holds the engine too, so that a user links one file.

# The engine and the C functions need nothing but libc, which keeps the preload library cheap to
# load. Unwind tables let a C++ callback's exception, or a cancellation, pass through them.
file(GLOB core_sources CONFIGURE_DEPENDS ../sys/*.cpp ../spawn/*.cpp core/*.cpp c/*.cpp)
list(FILTER core_sources EXCLUDE REGEX
  "/(spawn/(search|in_place)|sys/(own_program|process_title))\\.cpp$")
add_library(spry_api_core OBJECT ${core_sources})
target_compile_options(spry_api_core PRIVATE -fno-exceptions -fno-rtti -funwind-tables)

spry_glob_sources(class_sources cpp)
add_library(spry_api_classes OBJECT ${class_sources})
set_target_properties(spry_api_core spry_api_classes PROPERTIES POSITION_INDEPENDENT_CODE ON)

spry_unite(spry_api_classes)
spry_count_lines(spry_api_core)

set(objects $<TARGET_OBJECTS:spry_api_core> $<TARGET_OBJECTS:spry_api_classes>)
add_library(spry_shared SHARED ${objects})
add_library(spry_static STATIC ${objects})
add_library(spry::spry ALIAS spry_shared)
add_library(spry::static ALIAS spry_static)
add_library(spry_api ALIAS spry_static)

foreach(library spry_shared spry_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spry LINKER_LANGUAGE CXX)
endforeach()

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spry_static PROPERTIES EXPORT_NAME static)
set_target_properties(spry_shared PROPERTIES
  EXPORT_NAME spry VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${exports})
target_link_options(spry_shared PRIVATE LINKER:--version-script=${exports} LINKER:-z,now)
