# One target a folder. Each sees the headers of only the folders that it links, which enforces the dependency rule.
include("${PROJECT_SOURCE_DIR}/cmake/clang.cmake")
find_package(fmt REQUIRED CONFIG)
find_package(inja REQUIRED CONFIG)
find_path(KERNELBIND_EXPAT_HEADERS expat.h REQUIRED)
find_library(KERNELBIND_EXPAT NAMES libexpat.a expat REQUIRED)

function(kernelbind_phase folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_SOURCES PREPEND "${folder}/")
  add_library(kernelbind_${folder} STATIC ${arg_SOURCES})
  set(headers "${CMAKE_CURRENT_BINARY_DIR}/headers/${folder}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${headers}/${folder}" SYMBOLIC)
  target_include_directories(kernelbind_${folder} PUBLIC "${headers}")
  target_compile_features(kernelbind_${folder} PUBLIC cxx_std_20)
  target_link_libraries(kernelbind_${folder} PRIVATE ${arg_USES})
  # Nearly all of the tool's time is Clang's, and its own code builds much sooner this way.
  target_compile_options(kernelbind_${folder} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
  # Most of a file's build goes on Clang's and the JSON library's templates, which a batch instantiates once.
  set_target_properties(kernelbind_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
endfunction()

kernelbind_phase(model SOURCES callable.cpp diagnostic.cpp shared_starts.cpp source.cpp symbols.cpp type.cpp)
kernelbind_phase(parse
  SOURCES actions.cpp any_case.cpp include_names.cpp invocation.cpp launches.cpp leading_includes.cpp overlay.cpp
    parse.cpp precompiled.cpp program_output.cpp shared_headers.cpp
  USES kernelbind_llvm)
target_compile_options(kernelbind_parse PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
kernelbind_phase(project
  SOURCES condition.cpp def_file.cpp evaluation.cpp vcxproj.cpp xml.cpp
  USES kernelbind_model kernelbind_parse kernelbind_llvm fmt::fmt-header-only "${KERNELBIND_EXPAT}")
target_include_directories(kernelbind_project SYSTEM PRIVATE "${KERNELBIND_EXPAT_HEADERS}")
kernelbind_phase(analysis
  SOURCES analyze.cpp classify.cpp merge.cpp read.cpp
    source/clang_messages.cpp source/conditions.cpp source/encoding.cpp source/files.cpp source/flows.cpp
    source/hidden_names.cpp source/input.cpp source/marks.cpp source/scope.cpp source/survey.cpp
    source/toolkit_names.cpp source/uncertain_text.cpp source/uncertainty.cpp source/unit.cpp
    recovery/cpu_text.cpp recovery/declarations.cpp recovery/excuses.cpp recovery/lost_exports.cpp
    recovery/recovered_types.cpp recovery/unknown_names.cpp recovery/uses.cpp recovery/words.cpp
    signature/parameters.cpp signature/signature.cpp signature/spelling.cpp signature/types.cpp
    device/annotations.cpp device/body.cpp device/const_writes.cpp device/device_code.cpp device/gpu_limits.cpp
    device/reach.cpp
    index/access.cpp index/findings.cpp index/index_kernels.cpp index/prologue.cpp index/range.cpp index/roles.cpp
    index/walk_calls.cpp index/walk_expressions.cpp index/walk_statements.cpp
    cuda/constants.cpp cuda/global_kernels.cpp cuda/lock_step.cpp cuda/texture_objects.cpp
    host/hand_written.cpp host/host_code.cpp host/host_functions.cpp host/narrowing.cpp
    link/graph.cpp link/join.cpp link/keys.cpp link/plan.cpp library.cpp
    dialect/c_sources.cpp dialect/includes.cpp dialect/leniency.cpp dialect/old_cuda.cpp
    amp/amp.cpp amp/dispatchers.cpp amp/lambdas.cpp amp/overloads.cpp amp/repair.cpp amp/specifiers.cpp
    amp/storage.cpp amp/strict.cpp amp/strict_library.cpp amp/strict_types.cpp amp/twins.cpp
    signature/type_aliases.cpp source/index_width.cpp values/evaluation.cpp values/macros.cpp values/named_constants.cpp
  USES kernelbind_model kernelbind_parse kernelbind_rewrite kernelbind_llvm fmt::fmt-header-only)
# GCC warns of code in Clang's headers once it has inlined it.
target_compile_options(kernelbind_analysis PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
kernelbind_phase(rewrite
  SOURCES dispatcher.cpp inline_source.cpp left_out.cpp overlaps.cpp scopes.cpp translate.cpp USES kernelbind_model)
kernelbind_phase(abi
  SOURCES claims.cpp dotnet_names.cpp exports.cpp mapped_types.cpp members.cpp mirrors.cpp names.cpp type_names.cpp
  USES kernelbind_model)
kernelbind_phase(emit
  SOURCES csharp_data.cpp csharp_methods.cpp csharp_mirrors.cpp csharp_overloads.cpp csharp_types.cpp doc.cpp
    emit.cpp explain.cpp c_data.cpp c_types.cpp render.cpp source_data.cpp
    csharp_mapped.cpp csharp_values.cpp
  USES kernelbind_model kernelbind_rewrite kernelbind_abi pantor::inja fmt::fmt-header-only)
kernelbind_phase(compile
  SOURCES cache.cpp clang_run.cpp commands.cpp compile.cpp gpu_targets.cpp host_tables.cpp installation.cpp lane_reports.cpp
    link.cpp link_dll.cpp lld.cpp narrow_stores.cpp platform.cpp
    passes/link_maths.cpp passes/thread_storage.cpp passes/windows.cpp
    llvm_setup.cpp openings.cpp places.cpp products.cpp request.cpp whole_file.cpp
    passes/divisions.cpp passes/failed_checks.cpp passes/global_tables.cpp passes/loop_ranges.cpp passes/pipeline.cpp
    passes/private_functions.cpp passes/sites.cpp passes/short_loops.cpp passes/undefined_functions.cpp
    passes/managed_variables.cpp passes/vector_math.cpp
    lanes/addresses.cpp lanes/barriers.cpp lanes/calls.cpp lanes/common_case.cpp lanes/counters.cpp lanes/flatten.cpp
    lanes/in_step.cpp lanes/in_turn.cpp lanes/kernel.cpp lanes/lanes.cpp lanes/nest.cpp lanes/polish.cpp
    lanes/primitives.cpp lanes/private_memory.cpp lanes/shapes.cpp lanes/simplify.cpp lanes/stack.cpp lanes/strides.cpp
    lanes/waits.cpp lanes/widen_control.cpp lanes/widen_lanes.cpp lanes/widen_memory.cpp lanes/widen_strides.cpp
    lanes/widen_values.cpp
  USES kernelbind_model kernelbind_lld kernelbind_llvm)
target_compile_options(kernelbind_compile PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
kernelbind_phase(driver
  SOURCES build.cpp choice.cpp diff.cpp files.cpp options.cpp projects.cpp reading.cpp report.cpp
    progress.cpp system_build.cpp windows_host.cpp wsl.cpp
  USES kernelbind_model kernelbind_parse kernelbind_analysis kernelbind_abi kernelbind_emit kernelbind_compile
    kernelbind_project kernelbind_llvm fmt::fmt-header-only)

# The templates become string literals, so the tool is one file.
file(GLOB templates CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/templates/*.inja")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded/templates.inc")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/templates" "-DOUTPUT=${embedded}"
    -P "${PROJECT_SOURCE_DIR}/cmake/embed-templates.cmake"
  DEPENDS ${templates} "${PROJECT_SOURCE_DIR}/cmake/embed-templates.cmake"
  VERBATIM)
target_sources(kernelbind_emit PRIVATE "${embedded}")
target_include_directories(kernelbind_emit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
target_compile_definitions(kernelbind_driver PRIVATE "KERNELBIND_VERSION=\"${PROJECT_VERSION}\"")

add_executable(kernelbind driver/main.cpp)
add_executable(kernelbind::tool ALIAS kernelbind)
target_link_libraries(kernelbind PRIVATE
  kernelbind_driver kernelbind_project kernelbind_analysis kernelbind_parse kernelbind_emit kernelbind_rewrite kernelbind_abi
  kernelbind_compile kernelbind_model kernelbind_llvm)
set_target_properties(kernelbind PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kernelbind RUNTIME DESTINATION bin)

set(KERNELBIND_CLANG_HEADERS "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include" PARENT_SCOPE)
