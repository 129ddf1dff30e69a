# Cross-builds the runtime for Windows, and the code that the built-in compiler adds to each DLL.
# cmake/carried-windows.cmake sets the variables that name folders.

# With `clang --config=build/win-x64.cfg`, tests make Windows programs too.
set(configuration "${PROJECT_BINARY_DIR}/win-x64.cfg")
file(CONFIGURE OUTPUT "${configuration}" @ONLY CONTENT [[
--target=x86_64-w64-mingw32 -nostdlibinc
-stdlib++-isystem "@mingw_gcc@/include/c++" -stdlib++-isystem "@mingw_gcc@/include/c++/x86_64-w64-mingw32"
-idirafter "@mingw@/include"
-fuse-ld=lld "--ld-path=@KERNELBIND_CARRIED@/bin/ld.lld" -static -pthread -s
"-B@mingw_gcc@" "-B@mingw@/lib" "-L@mingw_gcc@" "-L@mingw@/lib"
]])
set(clang "${llvm_programs}/clang++" --no-default-config "--config=${configuration}")

function(kernelbind_cross_compile output source)
  cmake_path(GET output FILENAME name)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  add_custom_command(OUTPUT "${output}"
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${clang} -std=c++20 -O2 -DNDEBUG -ffunction-sections -Wall -Wextra
      $<$<BOOL:${KERNELBIND_WERROR}>:-Werror> ${ARGN} -MD -MF "${depfile}" -MT "${output}" -c "${source}" -o "${output}"
    DEPENDS "${source}" "${configuration}"
    DEPFILE "${depfile}"
    COMMENT "Building ${name} for Windows"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# A folder of the runtime is one batch, because most of a file's build goes on the standard headers.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")
get_target_property(sources kernelbind_runtime SOURCES)
list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
set(objects "")
foreach(folder IN LISTS folders)
  set(lines ${sources})
  list(FILTER lines INCLUDE REGEX "^${folder}/[^/]*$")
  list(TRANSFORM lines REPLACE "^src/(.*)" "#include \"\\1\"\n")
  list(JOIN lines "" text)
  string(MAKE_C_IDENTIFIER "${folder}" name)
  set(batch "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(CONFIGURE OUTPUT "${batch}.cpp" CONTENT "${text}")
  kernelbind_cross_compile("${batch}.o" "${batch}.cpp" "-I${runtime}/include" "-I${runtime}/src" -DNOMINMAX
    "-I${PROJECT_BINARY_DIR}/runtime/gpu-kernels")
  list(APPEND objects "${batch}.o")
endforeach()

set(products "${windows}/kernelbind_runtime.dll" "${windows}/kernelbind_runtime.lib")
add_custom_command(OUTPUT ${products}
  COMMAND ${clang} -shared ${objects} "${runtime}/src/api/kernelbind_runtime.def" -o "${windows}/kernelbind_runtime.dll"
    -Xlinker "--out-implib=${windows}/kernelbind_runtime.lib" -Wl,--gc-sections,--no-insert-timestamp
  COMMAND "${CMAKE_COMMAND}" -E touch ${products} # LLD leaves an unchanged import library alone.
  DEPENDS ${objects} "${runtime}/src/api/kernelbind_runtime.def"
  COMMENT "Linking kernelbind_runtime.dll"
  VERBATIM)

kernelbind_cross_compile("${windows}/lib/support.o" "${CMAKE_CURRENT_SOURCE_DIR}/support.cpp" -fno-builtin)
list(APPEND products "${windows}/lib/support.o")

# As in the names of glibc's vector functions, b is SSE2, d is AVX2 and e is AVX-512. A form can be inlined only if the
# kernel has all of its features. xsimd asks for AVX-512's conflict detection, but uses none of it.
set(features_b "")
set(features_d -mavx2 -mfma)
set(features_e ${features_d} -mavx512f -mavx512vl -mavx512bw -mavx512dq -D__AVX512CD__)
foreach(letter IN ITEMS b d e)
  kernelbind_cross_compile("${windows}/lib/maths-${letter}.bc" "${CMAKE_CURRENT_SOURCE_DIR}/maths.cpp" -emit-llvm
    ${features_${letter}} -fno-exceptions -fno-math-errno -fno-trapping-math -ffp-contract=off
    -isystem "${KERNELBIND_CARRIED_WINDOWS}/include")
  list(APPEND products "${windows}/lib/maths-${letter}.bc")
endforeach()

add_custom_target(kernelbind_windows ALL DEPENDS ${products})
add_dependencies(kernelbind_windows kernelbind_gpu_kernels)
