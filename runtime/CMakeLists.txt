find_package(Threads REQUIRED)

add_library(kernelbind_runtime SHARED
  src/api.cpp
  src/call.cpp
  src/check_call.cpp
  src/copy.cpp
  src/device_choice.cpp
  src/error.cpp
  src/host_code.cpp
  src/host_memory.cpp
  src/jobs.cpp
  src/library_guard.cpp
  src/pinned.cpp
  src/placement.cpp
  src/reduction.cpp
  src/region.cpp
  src/run.cpp
  src/schedule.cpp
  src/settings.cpp
  src/synced.cpp
  src/team.cpp
  src/texture.cpp
  src/cpu/cpu_device.cpp
  src/cpu/execute.cpp
  src/cpu/fiber.cpp
  src/cpu/grid.cpp
  src/cpu/scheduler.cpp
  src/cuda/driver.cpp
  src/cuda/execute.cpp
  src/cuda/gpu.cpp
  src/cuda/gpu_buffer.cpp
  src/cuda/gpu_stream.cpp
  src/cuda/gpu_texture.cpp
  src/cuda/launch.cpp
  src/cuda/staging.cpp
  src/cuda/transfer.cpp)
add_library(kernelbind::runtime ALIAS kernelbind_runtime)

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
  "${CMAKE_CURRENT_SOURCE_DIR}/src/kernelbind_runtime.def" "${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Its threads run until the process ends, so it must never be unloaded.
  target_link_options(kernelbind_runtime PRIVATE LINKER:-z,nodelete)
endif()

install(TARGETS kernelbind_runtime DESTINATION lib COMPONENT runtime)
install(DIRECTORY include/ DESTINATION include COMPONENT runtime)
