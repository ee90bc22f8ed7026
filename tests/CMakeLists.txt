# Every folder here that has a CMakeLists.txt is added. All but unit/ and fuzz/ run whole programs.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)

# Starts the command of a test that recurses deeply. Under the sanitizers frames are several times
# larger, and the shell cannot move to a further stack.
set(with_deep_stack)
if(SPRY_SANITIZE)
  set(with_deep_stack prlimit --stack=134217728:)
endif()

if(SPRY_BUILD_UNIT_TESTS)
  add_subdirectory(unit)
endif()
if(SPRY_BUILD_UNIT_TESTS OR SPRY_FUZZ)
  add_subdirectory(fuzz)
endif()

if(SPRY_BUILD_TESTS)
  file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM suites REPLACE /CMakeLists.txt "")
  list(REMOVE_ITEM suites unit fuzz)
  foreach(suite IN LISTS suites)
    add_subdirectory(${suite})
  endforeach()
endif()
