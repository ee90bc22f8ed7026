# ASan cannot follow the shell to a further stack.
if(NOT TARGET spry OR SPRY_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(shells spry)
if(TARGET spry_musl)
  list(APPEND shells spry-host)
endif()
foreach(shell IN LISTS shells)
  add_test(NAME limits.${shell} COMMAND
    Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.py $<TARGET_FILE:${shell}>)
  set_tests_properties(limits.${shell} PROPERTIES LABELS limits TIMEOUT 300)
endforeach()

add_test(NAME limits.memory COMMAND
  Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/memory_test.py $<TARGET_FILE:spry>)
set_tests_properties(limits.memory PROPERTIES LABELS limits TIMEOUT 300)
