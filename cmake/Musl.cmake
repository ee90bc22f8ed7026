# The static flavour's toolchain: the host's compiler and libstdc++ over musl's headers and libc.
#
# Defines the target spry_musl, which carries the flags, if musl is installed.
# It is a target, not a CMAKE_TOOLCHAIN_FILE, so that one build folder holds both flavours.
# libstdc++.a may be built for glibc: use only those of its parts that touch no structure of libc.

include(CheckCXXSourceCompiles)

# Sets `result` to the path at which the compiler finds the file `name`, or to nothing.
function(spry_find_compiler_file result name)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT IS_ABSOLUTE "${path}")
    set(path "")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Sets `result` to the options that put musl's headers in the place of the host's.
function(spry_use_musl_headers result)
  # The kernel's headers lie among glibc's, which must stay out of sight.
  set(kernel_headers ${PROJECT_BINARY_DIR}/kernel-headers)
  file(MAKE_DIRECTORY ${kernel_headers})
  foreach(directory IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    foreach(name linux asm asm-generic)
      if(EXISTS ${directory}/${name}/errno.h)
        file(CREATE_LINK ${directory}/${name} ${kernel_headers}/${name} SYMBOLIC)
      endif()
    endforeach()
  endforeach()

  set(library_headers ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(FILTER library_headers INCLUDE REGEX "/c\\+\\+(/|$)")
  set(compiler_headers ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(FILTER compiler_headers INCLUDE REGEX "/(gcc/[^/]+|gcc-cross/[^/]+|clang)/[0-9.]+/include$")

  set(options ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/musl ${library_headers}
      ${SPRY_MUSL_INCLUDE_DIR} ${compiler_headers} ${kernel_headers})
  list(TRANSFORM options PREPEND -isystem)
  set(${result} -nostdinc ${options} PARENT_SCOPE)
endfunction()

check_cxx_source_compiles("#include <bits/alltypes.h>\nint main() {}" SPRY_HOST_IS_MUSL)
if(SPRY_HOST_IS_MUSL)
  spry_find_compiler_file(libc libc.a)
  cmake_path(GET libc PARENT_PATH SPRY_MUSL_LIBRARY_DIR)
else()
  set(musl_triplet ${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
  find_path(SPRY_MUSL_INCLUDE_DIR bits/alltypes.h NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/include/${musl_triplet} /usr/${musl_triplet}/include /usr/lib/musl/include)
  find_path(SPRY_MUSL_LIBRARY_DIR libc.a NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/lib/${musl_triplet} /usr/${musl_triplet}/lib64 /usr/lib/musl/lib)
endif()
if(NOT SPRY_MUSL_LIBRARY_DIR OR NOT (SPRY_HOST_IS_MUSL OR SPRY_MUSL_INCLUDE_DIR))
  message(WARNING "Without musl's libc.a, spry will be dynamic and start several times later. "
    "Install it, or pass -DSPRY_MUSL=OFF.")
  return()
endif()
spry_find_compiler_file(cxx_library libstdc++.a)
if(NOT cxx_library)
  message(WARNING "Without libstdc++.a, spry will be dynamic and start several times later. "
    "Install it, or pass -DSPRY_MUSL=OFF.")
  return()
endif()

set(musl_compile_options)
if(NOT SPRY_HOST_IS_MUSL)
  spry_use_musl_headers(musl_compile_options)
endif()
list(APPEND musl_compile_options -fno-pie -fno-threadsafe-statics -U_FORTIFY_SOURCE)

# There is no crtbegin.o: it would register the unwind tables, and the first throw would sort them.
# With code and constants in one segment, exec makes two mappings fewer and the start is 7% shorter.
set(musl_link_options -static -nostdlib LINKER:--eh-frame-hdr LINKER:-z,noseparate-code
    $<$<CXX_COMPILER_ID:GNU>:-no-pie> ${SPRY_MUSL_LIBRARY_DIR}/crt1.o ${SPRY_MUSL_LIBRARY_DIR}/crti.o)
set(musl_libraries -Wl,--start-group -lstdc++ -lgcc -lgcc_eh ${SPRY_MUSL_LIBRARY_DIR}/libc.a
    -Wl,--end-group ${SPRY_MUSL_LIBRARY_DIR}/crtn.o)

add_library(spry_musl INTERFACE)
target_compile_options(spry_musl INTERFACE ${musl_compile_options})
target_link_options(spry_musl INTERFACE ${musl_link_options})
list(JOIN musl_libraries " " musl_libraries)
target_link_libraries(spry_musl INTERFACE "${musl_libraries}")
