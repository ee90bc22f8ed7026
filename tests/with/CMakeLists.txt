if(NOT TARGET spry OR NOT TARGET spry_with)
  return()
endif()

add_executable(with_starter starter.c)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME with COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/with_test.py
                           $<TARGET_FILE:spry> $<TARGET_FILE:spry_with> $<TARGET_FILE:with_starter>)
