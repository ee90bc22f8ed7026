# spry-calibrate, which also runs the differential tests. cases/ uses harness/.

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp blame.cpp)
file(GLOB sources CONFIGURE_DEPENDS cases/*.cpp *.cpp)
list(REMOVE_ITEM sources ${harness})

add_library(spry_calibrate STATIC ${harness})
target_link_libraries(spry_calibrate PUBLIC spry_utilities)
set_target_properties(spry_calibrate PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(spry-calibrate ${sources})
target_link_libraries(spry-calibrate PRIVATE spry_calibrate)

foreach(target spry_calibrate spry-calibrate)
  spry_set_flavour(${target} host)
  spry_unite(${target})
  # Its time goes to making processes. Fortifying needs an optimiser.
  target_compile_options(${target} PRIVATE -O0 -U_FORTIFY_SOURCE)
endforeach()
