# Compiles the kernels of the whole-array operations to PTX, which is the same for Linux and Windows, and writes it as
# C++ strings to gpu-kernels/gpu_kernels.inc. That needs Clang, but no CUDA toolkit. Without Clang the file is empty,
# and those operations run only on the CPU.

# As a script, this joins the PTX of SOURCES in FOLDER.
if(CMAKE_SCRIPT_MODE_FILE)
  set(all "")
  foreach(source IN LISTS SOURCES)
    file(READ "${FOLDER}/${source}.ptx" text)
    string(REPLACE "\t" " " text "${text}")
    string(REGEX REPLACE " *\n[\n ]*" "\n" text "${text}")
    string(REGEX REPLACE "\n// (begin|end) inline asm" "" text "${text}")
    string(REPLACE "\"" "\\\"" text "${text}")
    string(REPLACE "\n" "\\n\"\n\"" text "${text}")
    string(APPEND all "{\"${source}\", \"${text}\\0\"},\n")
  endforeach()
  file(WRITE "${FOLDER}/gpu_kernels.inc" "${all}")
  return()
endif()

# The oldest GPUs and drivers that kernelbind supports. The runtime raises both when it loads the PTX.
set(gpu_flags -x cuda --cuda-device-only --cuda-gpu-arch=sm_52 --cuda-feature=+ptx70 --cuda-path-ignore-env
  -Wno-unknown-cuda-version -nogpuinc -nogpulib -nostdlibinc -ffreestanding -std=c++20 -O3 -ffp-contract=off
  -fno-verbose-asm -Wall -Wextra "-I${CMAKE_CURRENT_SOURCE_DIR}/src" -S)
set(gpu_sources compact histogram permute scan sort32 sort64 top_k)
set(gpu_input "${CMAKE_CURRENT_SOURCE_DIR}/src/backends/cuda/algorithms")
set(gpu_output "${CMAKE_CURRENT_BINARY_DIR}/gpu-kernels")
file(MAKE_DIRECTORY "${gpu_output}")

find_program(KERNELBIND_GPU_CLANG clang++ NO_CMAKE_FIND_ROOT_PATH DOC "The Clang for the runtime's own GPU kernels")
set(gpu_failure "there is no clang++")
if(KERNELBIND_GPU_CLANG)
  execute_process(COMMAND "${KERNELBIND_GPU_CLANG}" ${gpu_flags} "${gpu_input}/permute.cu" -o -
    RESULT_VARIABLE gpu_status OUTPUT_QUIET ERROR_VARIABLE gpu_errors)
  set(gpu_failure "${KERNELBIND_GPU_CLANG} cannot compile for GPUs. ${gpu_errors}")
endif()

if(KERNELBIND_GPU_CLANG AND gpu_status EQUAL 0)
  file(GLOB gpu_headers "${gpu_input}/*.cuh" "${gpu_input}/parameters.h")
  set(gpu_texts "")
  foreach(source IN LISTS gpu_sources)
    add_custom_command(OUTPUT "${gpu_output}/${source}.ptx"
      COMMAND "${KERNELBIND_GPU_CLANG}" ${gpu_flags} $<$<BOOL:${KERNELBIND_WERROR}>:-Werror>
        "${gpu_input}/${source}.cu" -o "${gpu_output}/${source}.ptx"
      DEPENDS "${gpu_input}/${source}.cu" ${gpu_headers} "${CMAKE_CURRENT_SOURCE_DIR}/src/algorithms/elements.h"
      COMMENT "Building ${source}.ptx"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND gpu_texts "${gpu_output}/${source}.ptx")
  endforeach()
elseif(KERNELBIND_TOOL AND PROJECT_IS_TOP_LEVEL AND KERNELBIND_HAS_CARRIED)
  message(FATAL_ERROR "The packages' runtime needs its GPU kernels, but ${gpu_failure}")
else()
  message(STATUS "kernelbind: whole-array operations will run only on the CPU: ${gpu_failure}")
  set(gpu_sources "")
  set(gpu_texts "")
endif()

# The file changes only with the list, so finding or losing Clang rebuilds the strings.
file(CONFIGURE OUTPUT "${gpu_output}/sources.txt" CONTENT "${gpu_sources}")
add_custom_command(OUTPUT "${gpu_output}/gpu_kernels.inc"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${gpu_output}" "-DSOURCES=${gpu_sources}" -P "${CMAKE_CURRENT_LIST_FILE}"
  DEPENDS ${gpu_texts} "${gpu_output}/sources.txt" "${CMAKE_CURRENT_LIST_FILE}"
  COMMENT "Embedding the runtime's GPU kernels"
  VERBATIM)
add_custom_target(kernelbind_gpu_kernels DEPENDS "${gpu_output}/gpu_kernels.inc")
add_dependencies(kernelbind_runtime kernelbind_gpu_kernels)
set_source_files_properties(src/backends/cuda/algorithms/kernels.cpp PROPERTIES INCLUDE_DIRECTORIES "${gpu_output}")
