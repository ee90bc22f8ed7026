# The library as a user's program meets it: under load, on poor systems, and beside libc.

find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include_directories(..)

add_executable(library_imitate imitate.cpp)
add_executable(library_stress stress.cpp)
target_link_libraries(library_stress PRIVATE spry::spry Threads::Threads)
if(SPRY_SANITIZE)
  # This check opens a pipe, and cries wolf when descriptors are scarce.
  target_compile_options(library_stress PRIVATE -fno-sanitize=vptr)
endif()

function(spry_add_library_test name)
  add_test(NAME library.${name} COMMAND ${ARGN})
  set_tests_properties(library.${name} PROPERTIES LABELS library TIMEOUT 300)
endfunction()

set(stress $<TARGET_FILE:library_stress>)
foreach(system native container old-kernel no-sharing)
  spry_add_library_test(stress.${system} library_imitate ${system} ${stress} 16 4 usual)
endforeach()
foreach(system native no-sharing)
  foreach(setting closed unwaited scarce)
    spry_add_library_test(stress.${system}.${setting}
      library_imitate ${system} ${stress} 16 2 ${setting})
  endforeach()
endforeach()

if(SPRY_SANITIZE)
  return()
endif()

add_executable(library_caller_libc caller.c)
add_executable(library_caller_spry caller.c)
target_link_libraries(library_caller_spry PRIVATE spry::spry)
target_compile_definitions(library_caller_spry PRIVATE WITH_SPRY)
spry_add_library_test(libc Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/libc_test.py
  $<TARGET_FILE:library_caller_libc> $<TARGET_FILE:library_caller_spry> $<TARGET_FILE:spry_preload>)
spry_add_library_test(symbols Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/symbols_test.py
  $<TARGET_FILE:spry_static> $<TARGET_FILE:spry_shared> $<TARGET_FILE:spry_preload>)
spry_add_library_test(valgrind
  valgrind -q --error-exitcode=9 --child-silent-after-fork=yes ${stress} 4 1 usual)
spry_add_library_test(qemu qemu-${CMAKE_SYSTEM_PROCESSOR} ${stress} 16 1 usual)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64" AND NOT CMAKE_CROSSCOMPILING)
  add_executable(library_late_release late_release.cpp)
  add_executable(library_starts starts.cpp)
  target_link_libraries(library_starts PRIVATE spry::spry)
  set(programs $<TARGET_FILE:library_late_release> $<TARGET_FILE:library_starts>)
  if(TARGET spry)
    list(APPEND programs $<TARGET_FILE:spry>)
  endif()
  spry_add_library_test(late-release
    Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/late_release_test.py ${programs})
endif()
