find_package(Threads REQUIRED)

add_library(kernelbind_runtime SHARED
  src/algorithms/operation.cpp
  src/algorithms/request.cpp
  src/api/algorithms.cpp
  src/api/copy.cpp
  src/api/devices.cpp
  src/api/graphs.cpp
  src/api/libraries.cpp
  src/api/memory.cpp
  src/api/run.cpp
  src/backends/cpu/algorithms/histogram.cpp
  src/backends/cpu/algorithms/operations.cpp
  src/backends/cpu/algorithms/scan.cpp
  src/backends/cpu/algorithms/scratch.cpp
  src/backends/cpu/algorithms/sort.cpp
  src/backends/cpu/bin_copies.cpp
  src/backends/cpu/block_runner.cpp
  src/backends/cpu/cpu_device.cpp
  src/backends/cpu/execute.cpp
  src/backends/cpu/fiber.cpp
  src/backends/cpu/grid.cpp
  src/backends/cpu/host_api.cpp
  src/backends/cpu/host_api_memory.cpp
  src/backends/cpu/host_api_streams.cpp
  src/backends/cpu/host_api_textures.cpp
  src/backends/cpu/padded_memory.cpp
  src/backends/cpu/safeguards.cpp
  src/backends/cuda/algorithms/kernels.cpp
  src/backends/cuda/algorithms/launches.cpp
  src/backends/cuda/algorithms/operations.cpp
  src/backends/cuda/capture.cpp
  src/backends/cuda/driver.cpp
  src/backends/cuda/events.cpp
  src/backends/cuda/execute.cpp
  src/backends/cuda/functions.cpp
  src/backends/cuda/gpu.cpp
  src/backends/cuda/gpu_buffer.cpp
  src/backends/cuda/gpu_memory.cpp
  src/backends/cuda/gpu_stream.cpp
  src/backends/cuda/gpu_texture.cpp
  src/backends/cuda/host_api.cpp
  src/backends/cuda/host_api_memory.cpp
  src/backends/cuda/host_api_textures.cpp
  src/backends/cuda/launch.cpp
  src/backends/cuda/modules.cpp
  src/backends/cuda/pipeline.cpp
  src/backends/cuda/ptx.cpp
  src/backends/cuda/repeats.cpp
  src/backends/cuda/staging.cpp
  src/backends/cuda/transfer.cpp
  src/backends/devices.cpp
  src/call/call.cpp
  src/call/check_call.cpp
  src/call/constants.cpp
  src/call/dispatch.cpp
  src/call/graph.cpp
  src/call/host_code.cpp
  src/call/kernel.cpp
  src/call/library.cpp
  src/call/library_guard.cpp
  src/call/placement.cpp
  src/call/recorder.cpp
  src/call/reduction.cpp
  src/call/synced.cpp
  src/host_api/allocations.cpp
  src/host_api/errors.cpp
  src/host_api/rules.cpp
  src/memory/host_memory.cpp
  src/memory/pinned.cpp
  src/memory/region.cpp
  src/memory/texture.cpp
  src/queue/command.cpp
  src/queue/dependencies.cpp
  src/queue/failures.cpp
  src/queue/mark.cpp
  src/queue/recording.cpp
  src/queue/steps.cpp
  src/queue/submit.cpp
  src/queue/task.cpp
  src/support/copy_folder.cpp
  src/support/error.cpp
  src/support/gate.cpp
  src/support/process.cpp
  src/support/profiler.cpp
  src/support/settings.cpp
  src/support/shared_object.cpp
  src/support/slot.cpp
  src/support/team.cpp
  src/support/usage.cpp)
add_library(kernelbind::runtime ALIAS kernelbind_runtime)

include(gpu-kernels.cmake)

# A folder is one batch, because most of a file's build goes on the standard headers.
set_target_properties(kernelbind_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources kernelbind_runtime SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
endforeach()

target_compile_features(kernelbind_runtime PRIVATE cxx_std_20)
target_include_directories(kernelbind_runtime PUBLIC include PRIVATE src)
# A parent project may have no build type.
target_compile_options(kernelbind_runtime PRIVATE $<$<AND:$<CONFIG:>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O2>)
target_link_libraries(kernelbind_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(kernelbind_runtime PROPERTIES
  _KERNELBIND_INCLUDE_FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/include"
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>"
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
_kernelbind_link_self_contained(kernelbind_runtime
  "${CMAKE_CURRENT_SOURCE_DIR}/src/api/kernelbind_runtime.def" "${CMAKE_CURRENT_SOURCE_DIR}/src/api/exports.map")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Its threads run until the process ends, so it must never be unloaded.
  target_link_options(kernelbind_runtime PRIVATE LINKER:-z,nodelete)
endif()

install(TARGETS kernelbind_runtime DESTINATION lib COMPONENT runtime)
install(DIRECTORY include/ DESTINATION include COMPONENT runtime)
