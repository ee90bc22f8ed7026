if(SPRY_SANITIZE)
  return()
endif()

foreach(tool check_includes need)
  add_test(NAME tools.${tool} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${tool}_test.py)
endforeach()
