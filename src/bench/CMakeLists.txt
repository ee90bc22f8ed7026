# spry-bench. Each folder uses only those before it:
#   support  stats  results  input  report  running  helpers  cases  cli

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(helpers)

link_libraries(fmt::fmt Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)

# Compiled one by one and optimised, these sources would take longer than the shell's. So they are
# compiled in batches, and only what sees every point of `stat` is optimised.
file(GLOB core CONFIGURE_DEPENDS
  support/*.cpp stats/*.cpp results/*.cpp input/*.cpp report/*.cpp running/*.cpp)
file(GLOB commands CONFIGURE_DEPENDS main.cpp cases/*.cpp cli/*.cpp)
file(GLOB hot CONFIGURE_DEPENDS
  support/strings.cpp stats/inference.cpp stats/summary.cpp input/*.cpp report/dot_plot.cpp)
file(GLOB alone cli/options.cpp results/json.cpp stats/student.cpp)
set(cold ${core})
list(REMOVE_ITEM cold ${hot})

add_library(spry_bench_cold OBJECT ${cold})
add_library(spry_bench STATIC ${hot} $<TARGET_OBJECTS:spry_bench_cold>)
target_link_libraries(spry_bench PUBLIC spry_base Threads::Threads)
add_executable(spry-bench ${commands})
target_link_libraries(spry-bench PRIVATE spry_bench spry_bench_images)
# Under the sanitizers only the unit tests run, which need no program.
set_target_properties(spry-bench PROPERTIES EXCLUDE_FROM_ALL "$<BOOL:${SPRY_SANITIZE}>")

set_target_properties(spry_bench PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(spry_bench spry_bench_cold spry-bench PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${alone} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
foreach(target spry_bench_cold spry-bench)
  target_compile_options(${target} PRIVATE -O0 -U_FORTIFY_SOURCE) # Fortifying needs an optimiser.
endforeach()

# Never built. It gives each source its entry in compile_commands.json, for editors and linters.
add_library(spry_bench_sources OBJECT EXCLUDE_FROM_ALL ${core} ${commands})
