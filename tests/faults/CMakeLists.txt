if(NOT TARGET spry OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(spry_add_fault_test name script)
  add_test(NAME faults.${name}
    COMMAND ${with_deep_stack} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(faults.${name} PROPERTIES LABELS faults SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# Sanitized helpers would only be slower to start.
add_compile_options(-fno-sanitize=all)
add_link_options(-fno-sanitize=all -static)
set(shell $<TARGET_FILE:spry>)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(saboteur saboteur.cpp)
  if(SPRY_SANITIZE)
    spry_add_fault_test(sweep sweep.py $<TARGET_FILE:saboteur> ${shell} --sanitized --every 23)
  else()
    spry_add_fault_test(sweep sweep.py $<TARGET_FILE:saboteur> ${shell})
  endif()
endif()

# ASan needs /proc and terabytes of address space.
if(SPRY_SANITIZE)
  return()
endif()

add_executable(exit_argc exit_argc.cpp)
if(TARGET spry_musl)
  spry_set_flavour(exit_argc musl)
endif()
spry_add_fault_test(soak soak.py ${shell} $<TARGET_FILE:exit_argc> 6000)
spry_add_fault_test(confinement confinement_test.py ${shell})

set(rows ../behaviour/run.py ${shell} --user --rows ${CMAKE_CURRENT_SOURCE_DIR}/rows)
spry_add_fault_test(rows ${rows})
spry_add_fault_test(rows.no-shortcuts ${rows})
set_tests_properties(faults.rows.no-shortcuts PROPERTIES ENVIRONMENT SPRY_DISABLE=all)
