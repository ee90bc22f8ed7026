spry_glob_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(compare-scripts ${sources})
spry_unite(compare-scripts)
# A sanitized driver would only be slower to start each shell.
target_compile_options(compare-scripts PRIVATE -O1 -fno-sanitize=all)
target_link_options(compare-scripts PRIVATE -fno-sanitize=all)

if(NOT TARGET spry)
  return()
endif()

if(SPRY_SANITIZE)
  add_test(NAME generate.detach
           COMMAND compare-scripts --sanitized --count 40 --budget 12 --sweep 12 $<TARGET_FILE:spry>)
  add_test(NAME generate.bash.detach COMMAND compare-scripts
           --bash --sanitized --count 15 --budget 12 --sweep 8 $<TARGET_FILE:spry>)
else()
  add_test(NAME generate.bash COMMAND compare-scripts --bash --count 300 $<TARGET_FILE:spry>)
  add_test(NAME generate.bash.traps COMMAND compare-scripts --bash --count 300
           --favour EXIT --favour ERR --favour RETURN --favour @Q $<TARGET_FILE:spry>)
  add_test(NAME generate.small COMMAND compare-scripts --count 500 $<TARGET_FILE:spry>)
  add_test(NAME generate.large
           COMMAND compare-scripts --seed 1000000 --count 100 --budget 30 $<TARGET_FILE:spry>)
endif()
