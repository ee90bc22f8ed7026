if(NOT TARGET spry-bench OR SPRY_SANITIZE)
  return()
endif()

foreach(command stat compare hyperfine run)
  add_test(NAME bench.${command}
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${command}_test.py)
  set_tests_properties(bench.${command} PROPERTIES
    ENVIRONMENT SPRY_BENCH=$<TARGET_FILE:spry-bench> LABELS bench TIMEOUT 180)
endforeach()
