# The compiler's settings, for every target of this project and for nobody else's.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -ffunction-sections -fdata-sections)
# Clang's -Wconversion includes this one and GCC's does not; both must accept the same code.
add_compile_options(-Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlaps that cannot happen inside std::string (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
# A newer compiler's new warning must not keep anybody from building.
set(compiler ${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION})
if(SPRY_WERROR AND (NOT SPRY_WERROR STREQUAL AUTO OR compiler MATCHES "^(GNU-12|Clang-14)\\."))
  add_compile_options(-Werror)
endif()

add_compile_definitions(SPRY_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(SPRY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(SPRY_TEST_HOOKS _GLIBCXX_ASSERTIONS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_compile_definitions(__SANITIZE_ADDRESS__=1) # As GCC does.
    # The same checks in less code, which saves a quarter of the build. These three raise SIGILL,
    # which ASAN_OPTIONS=handle_sigill=1 turns into a report.
    add_compile_options(-fsanitize-trap=null,alignment,pointer-overflow
      -fsanitize-address-outline-instrumentation -fno-data-sections)
  endif()
endif()

if(SPRY_COVERAGE)
  add_link_options(--coverage)
endif()

if(SPRY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(SPRY_BUILD_SHELL AND SPRY_LTO)
  include(CheckIPOSupported)
  if(NOT DEFINED SPRY_LTO_WORKS)
    check_ipo_supported(RESULT supported LANGUAGES CXX)
    set(SPRY_LTO_WORKS ${supported} CACHE INTERNAL "")
  endif()
  set(SPRY_USE_LTO ${SPRY_LTO_WORKS})
else()
  set(SPRY_USE_LTO OFF)
endif()
