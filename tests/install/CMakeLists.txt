# Each way of installing, tried in a scratch folder. They need every part, as it is shipped.

if(NOT (SPRY_INSTALL AND CMAKE_BUILD_TYPE STREQUAL Release AND TARGET spry AND TARGET spry-bench
        AND TARGET spry_preload))
  return()
endif()

add_executable(old_linux old_linux.cpp)
target_include_directories(old_linux PRIVATE ..)

foreach(way deb rpm tarball source embedded)
  add_test(NAME install.${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/try ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(install.${way} PROPERTIES LABELS install SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
