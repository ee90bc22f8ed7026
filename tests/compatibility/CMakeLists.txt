# What a release offered keeps working. README.md says how to add a release.

if(SPRY_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT TARGET spry OR NOT TARGET spry-bench)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(release ${CMAKE_CURRENT_SOURCE_DIR}/0.1.0)
add_compile_options(-O0 -U_FORTIFY_SOURCE)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

# Compiled with the release's headers and linked with today's library, as an old binary would be.
add_executable(compatibility_c ${release}/program.c)
add_executable(compatibility_cpp ${release}/program.cpp)
add_library(compatibility_old_types SHARED types.cpp)
add_library(compatibility_new_types SHARED types.cpp)
foreach(target c cpp old_types)
  target_include_directories(compatibility_${target} BEFORE PRIVATE ${release}/include)
endforeach()
foreach(target c cpp old_types new_types)
  target_link_libraries(compatibility_${target} PRIVATE spry::spry)
endforeach()
foreach(target old_types new_types)
  target_compile_options(compatibility_${target} PRIVATE
    -g2 $<$<CXX_COMPILER_ID:Clang>:-fstandalone-debug>)
  set_target_properties(compatibility_${target} PROPERTIES NO_SONAME ON)
endforeach()

set(programs)
foreach(target spry spry-bench spry_shared compatibility_c compatibility_cpp
               compatibility_old_types compatibility_new_types)
  list(APPEND programs $<TARGET_FILE:${target}>)
endforeach()
add_test(NAME compatibility COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/compatibility_test.py ${release} ${programs})
