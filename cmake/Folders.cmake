# One target for each folder of src/, in each flavour.

# Sets `result` to the C++ sources in and below `directory`.
function(spry_glob_sources result directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(spry_add_subdirectory_if_present directory)
  file(GLOB present CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${directory}/CMakeLists.txt)
  if(present)
    add_subdirectory(${directory})
  endif()
endfunction()

# Makes `target` part of the shell's flavour `host` or `musl`.
function(spry_set_flavour target flavour)
  target_compile_options(${target} PRIVATE -fno-rtti)
  if(flavour STREQUAL musl)
    target_link_libraries(${target} PRIVATE spry_musl)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  else()
    target_compile_definitions(${target} PRIVATE SPRY_HOST_FLAVOUR)
  endif()
  # Beside a static shell, the host flavour is not where the time goes.
  if(flavour STREQUAL musl OR NOT TARGET spry_musl)
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${SPRY_USE_LTO})
  endif()
endfunction()

# Compiles the sources of each directory as one unit, since most of a file's time would go to the
# standard headers. So no two files in a directory may define the same private name.
function(spry_unite target)
  if(NOT SPRY_UNITY OR CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "^\\$<")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
  # A local name may hide another file's private one here. The lint checks for real shadowing.
  target_compile_options(${target} PRIVATE -Wno-shadow)
endfunction()

# Gives `target` the standard headers that most units include, compiled once for each flavour.
# Compiler caches do better without.
function(spry_share_headers target flavour)
  if(NOT SPRY_UNITY OR CMAKE_CXX_COMPILER_LAUNCHER OR CMAKE_CXX_COMPILER MATCHES ccache)
    return()
  endif()
  set(headers spry_headers_${flavour})
  if(NOT TARGET ${headers})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${headers} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    spry_set_flavour(${headers} ${flavour})
    target_precompile_headers(${headers} PRIVATE <algorithm> <array> <bit> <charconv>
      <optional> <span> <string> <string_view> <utility> <vector>)
  endif()
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()

function(spry_count_lines target)
  if(SPRY_COVERAGE)
    target_compile_options(${target} PRIVATE
      --coverage -fprofile-update=atomic -fprofile-exclude-files=^/usr/include/)
  endif()
endfunction()

# spry_add_folder(DIRECTORY [COLD] [COLD_PARTS subfolder...] [IN_LIBRARY] [USES folder...])
#
# Adds the static library spry_<folder> and, if musl is in use, spry_<folder>_musl.
#   COLD        Optimise for size.
#   COLD_PARTS  Optimise these for size, since their time goes to system calls.
#   IN_LIBRARY  The host flavour also goes into libspry, so it is plain position-independent code.
function(spry_add_folder directory)
  cmake_parse_arguments(PARSE_ARGV 1 folder "COLD;IN_LIBRARY" "" "USES;COLD_PARTS")
  cmake_path(GET directory FILENAME name)
  spry_glob_sources(sources ${directory})
  list(TRANSFORM folder_USES PREPEND spry_)

  spry_add_folder_flavour(spry_${name} host ${folder_USES})
  if(TARGET spry_musl)
    list(TRANSFORM folder_USES APPEND _musl)
    spry_add_folder_flavour(spry_${name}_musl musl ${folder_USES})
  endif()
endfunction()

# Replaces the folder's cold parts in `sources` by the objects of a new target.
function(spry_split_off_cold_parts target)
  list(JOIN folder_COLD_PARTS | parts)
  set(cold_sources ${sources})
  list(FILTER cold_sources INCLUDE REGEX "/${directory}/(${parts})/")
  list(REMOVE_ITEM sources ${cold_sources})
  add_library(${target} OBJECT ${cold_sources})
  spry_set_flavour(${target} musl)
  spry_unite(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
  set(sources ${sources} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# The part of spry_add_folder that is done once for each flavour.
function(spry_add_folder_flavour target flavour)
  if(NOT sources)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${ARGN})
    return()
  endif()
  if(folder_COLD_PARTS AND flavour STREQUAL musl)
    spry_split_off_cold_parts(${target}_cold)
  endif()
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC ${ARGN})
  set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  spry_set_flavour(${target} ${flavour})
  spry_unite(${target})
  spry_count_lines(${target})
  if(folder_COLD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
  elseif(folder_IN_LIBRARY AND flavour STREQUAL host)
    set_target_properties(${target} PROPERTIES
      POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  else()
    spry_share_headers(${target} ${flavour})
  endif()
endfunction()
