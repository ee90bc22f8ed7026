# One GoogleTest program, <folder>_test, for each folder here.

find_package(GTest REQUIRED)

# Parsing GoogleTest's headers and optimising its macros would be most of the tests' build time.
add_compile_options(-O0)
add_compile_definitions(SPRY_HOST_FLAVOUR)
include_directories(${PROJECT_SOURCE_DIR}/tests)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(spry_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(spry_test_headers PRIVATE GTest::gmock)
target_precompile_headers(spry_test_headers PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
if(SPRY_SANITIZE)
  # The code under test has no RTTI, so its objects would all fail this check.
  add_compile_options(-fno-sanitize=vptr)
  target_compile_options(spry_test_headers PRIVATE -fno-sanitize=vptr)
endif()

# spry_add_unit_test(FOLDER [library...])
#
# Builds tests/unit/FOLDER/*.cpp as FOLDER_test, linked with spry_FOLDER if there is one.
function(spry_add_unit_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/unit/${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE
    $<TARGET_NAME_IF_EXISTS:spry_${folder}> ${ARGN} GTest::gmock GTest::gtest_main)
  spry_unite(${folder}_test)
  target_precompile_headers(${folder}_test REUSE_FROM spry_test_headers)
  set(command ${folder}_test) # By this name, it gets a cross build's emulator.
  if(with_deep_stack)
    set(command ${with_deep_stack} $<TARGET_FILE:${folder}_test>)
  endif()
  add_test(NAME unit.${folder} COMMAND ${command} --gtest_brief=1)
  set_tests_properties(unit.${folder} PROPERTIES LABELS unit TIMEOUT 300)
endfunction()

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} * */CMakeLists.txt)
foreach(entry IN LISTS entries)
  if(${entry}/CMakeLists.txt IN_LIST entries)
    add_subdirectory(${entry})
  elseif(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${entry})
    spry_add_unit_test(${entry})
  endif()
endforeach()
