if(NOT TARGET spry)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(spry_add_rows name)
  add_test(NAME behaviour.${name}
           COMMAND ${with_deep_stack} ${Python3_EXECUTABLE} -B
                   ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${ARGN})
  set_tests_properties(behaviour.${name} PROPERTIES TIMEOUT 600)
endfunction()

# spry_add_dialect(NAME [option...])
#
# Each run differs from the others in several ways at once, so that few are needed.
function(spry_add_dialect dialect)
  set(shell $<TARGET_FILE:spry> ${ARGN})
  if(SPRY_SANITIZE)
    spry_add_rows(${dialect}.sanitized ${shell} --sanitized --timeout 60)
    set_tests_properties(behaviour.${dialect}.sanitized PROPERTIES COST 100)
    return()
  endif()
  spry_add_rows(${dialect}.shortcuts ${shell})
  spry_add_rows(${dialect}.ordinary-user ${shell} --user)
  spry_add_rows(${dialect}.no-shortcuts ${shell} --user)
  set_tests_properties(behaviour.${dialect}.no-shortcuts PROPERTIES ENVIRONMENT SPRY_DISABLE=all)
  spry_add_rows(${dialect}.peer-bash bash ${ARGN} --user)
endfunction()

spry_add_dialect(posix)
spry_add_dialect(bash --bash)
if(NOT SPRY_SANITIZE)
  spry_add_rows(posix.peer-dash dash --user)
endif()
