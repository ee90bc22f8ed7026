if(NOT TARGET spry OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name utilities identity)
  add_test(NAME ${name} COMMAND
    Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:spry>)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/profile)
endforeach()

add_test(NAME utilities.differential COMMAND spry-calibrate --test)
set_tests_properties(utilities.differential PROPERTIES COST 1000 TIMEOUT 900)
if(SPRY_SANITIZE)
  # It forks thousands of times, and each fork copies the map of all that ASan holds.
  set_tests_properties(utilities.differential PROPERTIES
    ENVIRONMENT "ASAN_OPTIONS=quarantine_size_mb=4;SPRY_TEST_SCALE=0.3")
endif()
