# kernelbind_add_library, and how the system's compilers compile kernels. docs/building.md has its arguments.
# The helpers read its arguments as arg_*, and its variables checks_macro and def_files.
include_guard(GLOBAL)
cmake_policy(VERSION 3.24)
include("${CMAKE_CURRENT_LIST_DIR}/kernelbind-built-in.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kernelbind-cuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kernelbind-link.cmake")

# The sources' deepest common folder, to which the generated #line names are relative.
function(_kernelbind_source_root result)
  list(GET arg_SOURCES 0 first)
  cmake_path(GET first PARENT_PATH root)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(IS_PREFIX root "${source}" inside)
    while(NOT inside)
      cmake_path(HAS_RELATIVE_PART root has_parent)
      if(NOT has_parent)
        break()
      endif()
      cmake_path(GET root PARENT_PATH root)
      cmake_path(IS_PREFIX root "${source}" inside)
    endwhile()
  endforeach()
  set(${result} "${root}" PARENT_SCOPE)
endfunction()

# The user's headers and macros are copied into the generated files, so the compilers need only the -isystem folders.
function(_kernelbind_system_folders result)
  set(folders "")
  set(expecting FALSE)
  foreach(flag IN LISTS arg_CLANG_FLAGS)
    if(flag STREQUAL "-isystem")
      set(expecting TRUE)
    elseif(expecting OR flag MATCHES "^-isystem")
      string(REGEX REPLACE "^-isystem" "" folder "${flag}")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
      list(APPEND folders "${folder}")
      set(expecting FALSE)
    endif()
  endforeach()
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Sets `result` to the option that lets a command's progress through, which Ninja would hold back until the end. Ninja
# runs such commands one at a time, so a library of a few sources does without, and builds beside others.
function(_kernelbind_progress_option result)
  list(LENGTH arg_SOURCES count)
  set(${result} "" PARENT_SCOPE)
  if(count GREATER 3)
    set(${result} USES_TERMINAL PARENT_SCOPE)
  endif()
endfunction()

# Adds the target NAME_generate, which runs the tool.
function(_kernelbind_generate name folder files)
  if(NOT TARGET kernelbind::tool)
    message(FATAL_ERROR "${name}: this installation of kernelbind has no tool, so it needs the GENERATED argument")
  endif()
  set(options "")
  foreach(keyword IN ITEMS NAME NAMESPACE CLASS VISIBILITY BIND EXPORT MAP_TYPE CONSTANT)
    string(TOLOWER "--${keyword}" option)
    string(REPLACE "_" "-" option "${option}")
    foreach(value IN LISTS arg_${keyword})
      list(APPEND options "${option}" "${value}")
    endforeach()
  endforeach()
  if(arg_BIND_ALL)
    list(APPEND options --bind-all)
  endif()
  # Whichever compiler follows, the code shares this project's C++ library, so the parse reads that one's headers.
  list(APPEND options --compiler system)
  if(CMAKE_CXX_COMPILER_TARGET)
    list(APPEND options --target "${CMAKE_CXX_COMPILER_TARGET}")
  elseif(CMAKE_HOST_WIN32 AND NOT WIN32)
    list(APPEND options --target "${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
  elseif(CMAKE_HOST_WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
    list(APPEND options --target i686-w64-mingw32)
  endif()
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")

  # The tool leaves unchanged files alone, so they are by-products; the depfile is always written.
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.kernelbind.d")
  # A flag that is a generator expression may give a list.
  list(TRANSFORM arg_CLANG_FLAGS REPLACE "^(\\$<.*>)$" "$<JOIN:\\1,\n>")
  set(arguments ${arg_SOURCES} ${def_files} -o "${folder}" --depfile "${depfile}" ${options}
    --cache "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.kernelbind" --
    "$<$<BOOL:${includes}>:-I$<JOIN:${includes},\n-I>>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},\n-D>>"
    "$<JOIN:$<FILTER:$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>,INCLUDE,^-D.>,\n>" ${arg_CLANG_FLAGS})
  # The arguments go through a file, because on Windows cmd would take the < of a kernel's name for a redirection.
  # Options may differ by language, and the file is evaluated once for each.
  list(JOIN arguments "\n" arguments)
  set(argument_file "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.kernelbind/arguments$<CONFIG>.txt")
  file(GENERATE OUTPUT "${argument_file}" CONTENT "${arguments}\n" CONDITION "$<COMPILE_LANGUAGE:CXX>")
  # Windows' compiler is of no use to a tool in WSL.
  set(tool "$<TARGET_FILE:kernelbind::tool>")
  if(NOT CMAKE_HOST_WIN32)
    list(PREPEND tool "${CMAKE_COMMAND}" -E env "CXX=${CMAKE_CXX_COMPILER}" --)
  endif()
  _kernelbind_progress_option(progress)
  add_custom_command(OUTPUT "${depfile}" BYPRODUCTS ${files}
    COMMAND ${tool} generate "@${argument_file}"
    DEPENDS kernelbind::tool ${arg_SOURCES} "${argument_file}"
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Generating the bindings of ${name}"
    ${progress} VERBATIM)
  add_custom_target(${name}_generate DEPENDS "${depfile}")
  add_dependencies(${name} ${name}_generate)
endfunction()

# A macro in CMAKE_CXX_FLAGS, such as NDEBUG, would reach neither the tool nor nvcc, and the back ends would differ.
# Macros that start with an underscore are kept, because they configure the standard library.
function(_kernelbind_cancel_global_macros name)
  set(flags " ${CMAKE_CXX_FLAGS}")
  foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${configuration}" configuration)
    string(APPEND flags " ${CMAKE_CXX_FLAGS_${configuration}}")
  endforeach()
  string(REGEX MATCHALL " [-/]D *[A-Za-z][A-Za-z0-9_]*" macros "${flags}")
  list(TRANSFORM macros REPLACE "^ [-/]D *" "-U")
  target_compile_options(${name} PRIVATE ${macros})
endfunction()

function(_kernelbind_compile_for_cpu name files root debug include_folder system_folders)
  target_sources(${name} PRIVATE ${files})
  # These are properties of the files, because the target's own include folders and macros go to the tool.
  set_source_files_properties(${files} PROPERTIES
    INCLUDE_DIRECTORIES "${include_folder}/kernelbind/compat;${include_folder}/kernelbind/amp")
  set_property(SOURCE ${files} PROPERTY COMPILE_DEFINITIONS "$<${debug}:KB_DEBUG=1>" ${checks_macro} _GLIBCXX_NO_ASSERTIONS)
  _kernelbind_cancel_global_macros(${name})

  if(MSVC)
    list(TRANSFORM system_folders PREPEND /external:I)
    target_compile_options(${name} PRIVATE /utf-8 /bigobj /Zc:__cplusplus ${system_folders})
    return()
  endif()
  list(TRANSFORM system_folders PREPEND -isystem)
  set_property(SOURCE ${files} APPEND PROPERTY COMPILE_DEFINITIONS KB_OPENMP_SIMD)
  # Make compiles in the current folder, and Ninja in the top one.
  set(compile_folder "${CMAKE_CURRENT_BINARY_DIR}")
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(compile_folder "${CMAKE_BINARY_DIR}")
  endif()
  target_compile_options(${name} PRIVATE
    "$<IF:${debug},-O0,-O3>" "$<${debug}:-g>" -fopenmp-simd -ffunction-sections -fdata-sections -fno-plt
    -fno-math-errno -fno-trapping-math -fno-strict-aliasing -ffp-contract=fast -Wno-psabi ${system_folders})
  # A debugger must resolve #line names from the sources' root. The second map wins for paths inside the folder, and
  # keeps them as they are.
  target_compile_options(${name} PRIVATE
    "-fdebug-prefix-map=${compile_folder}=${root}" "-fdebug-prefix-map=${compile_folder}/=${compile_folder}/")
  if(NOT WIN32)
    target_link_libraries(${name} PRIVATE m)
  endif()
endfunction()

# Leaves the library and the runtime side by side, so that the pair works wherever it is copied.
function(_kernelbind_link name def_file)
  set(version_script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.kernelbind.map")
  # Hand-written exports may have any name, so the script lists what to hide. The compiler has hidden everything but
  # the instances of other libraries' templates, and the linker's own symbols.
  file(CONFIGURE OUTPUT "${version_script}" @ONLY
    CONTENT "{\n  global: @arg_NAME@_*;\n  local: _Z*; __*; _init; _fini; _edata; _end;\n};\n")
  _kernelbind_link_self_contained(${name} "${def_file}" "${version_script}")
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  target_link_libraries(${name} PUBLIC kernelbind::runtime)
  set_target_properties(${name} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:kernelbind::runtime>" "$<TARGET_FILE_DIR:${name}>"
    VERBATIM)
endfunction()

# Puts the kernel sources themselves into compile_commands.json, through a target that is not built.
function(_kernelbind_describe_to_editors name include_folder)
  add_library(${name}_sources OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
  set_target_properties(${name}_sources PROPERTIES CXX_STANDARD 20 CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${name}_sources PRIVATE
    "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>" "${include_folder}/kernelbind/compat"
    "${include_folder}/kernelbind/amp")
  target_compile_definitions(${name}_sources PRIVATE "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  # The flags are passed as one group, or CMake would drop the second of two -isystem.
  string(REGEX REPLACE "([\\\\\" '])" "\\\\\\1" flags "${arg_CLANG_FLAGS}")
  list(JOIN flags " " flags)
  target_compile_options(${name}_sources PRIVATE "SHELL:${flags}")
endfunction()

# _ARCHIVE is for standalone/CMakeLists.txt alone: it leaves the objects in an archive, and does not link them.
function(kernelbind_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BIND_ALL;_ARCHIVE" "NAME;NAMESPACE;CLASS;VISIBILITY;GENERATED;COMPILER;CUDA;DEBUG;CHECKS"
    "SOURCES;BIND;EXPORT;MAP_TYPE;CONSTANT;LINK;CLANG_FLAGS;CUDA_ARCHITECTURES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kernelbind_add_library(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "kernelbind_add_library(${name}): SOURCES is missing")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "kernelbind_add_library(${name}): add CXX to the project's LANGUAGES")
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^([0-9]|1[01])(\\.|$)")
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is too old: install g++ 12 or later, and name it in CXX")
  elseif(CMAKE_CXX_COMPILER_ARG1)
    message(FATAL_ERROR "CXX must name the compiler alone, for nvcc's sake: "
      "put flags in CXXFLAGS, and a launcher such as ccache in CMAKE_CXX_COMPILER_LAUNCHER")
  endif()

  if(NOT DEFINED arg_NAME)
    set(arg_NAME "${name}")
  endif()
  if(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "'${arg_NAME}' cannot name a kernel library: NAME must be a C identifier")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}-generated")
  if(DEFINED arg_GENERATED)
    cmake_path(ABSOLUTE_PATH arg_GENERATED NORMALIZE OUTPUT_VARIABLE folder)
  endif()
  set(sources "")
  set(stems "")
  set(taken "")
  set(def_files "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY own)
    if(source MATCHES "[.]vcxproj$")
      message(FATAL_ERROR "kernelbind_add_library(${name}) cannot read ${source}; list its sources and its .def file")
    elseif(source IN_LIST sources)
      message(FATAL_ERROR "kernelbind_add_library(${name}): ${source} is listed twice")
    elseif(source MATCHES "[.][dD][eE][fF]$")
      list(APPEND def_files "${source}")
      continue()
    endif()
    # As the tool names the generated files.
    set(stem "${own}")
    string(TOLOWER "${stem}" key)
    set(number 1)
    while(key IN_LIST taken)
      math(EXPR number "${number} + 1")
      set(stem "${own}.${number}")
      string(TOLOWER "${stem}" key)
    endwhile()
    list(APPEND taken "${key}")
    list(APPEND sources "${source}")
    list(APPEND stems "${folder}/${stem}")
  endforeach()
  set(arg_SOURCES "${sources}")
  list(TRANSFORM stems APPEND .g.cpp OUTPUT_VARIABLE cpu_files)
  list(TRANSFORM stems APPEND .g.cu OUTPUT_VARIABLE cuda_files)
  set(base "${folder}/${arg_NAME}")

  set(debug "$<CONFIG:Debug>")
  if(DEFINED arg_DEBUG)
    set(debug "$<BOOL:${arg_DEBUG}>")
  endif()
  set(checks_macro "")
  if(DEFINED arg_CHECKS)
    set(checks_macro "KB_CHECKS=$<BOOL:${arg_CHECKS}>")
  endif()
  get_target_property(include_folder kernelbind::runtime _KERNELBIND_INCLUDE_FOLDER)
  _kernelbind_source_root(root)
  _kernelbind_system_folders(system_folders)

  if(NOT DEFINED arg_COMPILER)
    set(arg_COMPILER auto)
  endif()
  string(TOLOWER "${arg_COMPILER}" arg_COMPILER)
  _kernelbind_reason_for_own_rules(reason)

  if(arg__ARCHIVE)
    add_library(${name} STATIC)
    target_link_libraries(${name} PRIVATE kernelbind::runtime)
  else()
    add_library(${name} SHARED)
    _kernelbind_link(${name} "${base}.def")
  endif()
  set_target_properties(${name} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF DEFINE_SYMBOL ""
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON CXX_SCAN_FOR_MODULES OFF UNITY_BUILD OFF
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  set_target_properties(${name} PROPERTIES OUTPUT_NAME "${arg_NAME}" KERNELBIND_CSHARP_FILE "${base}.g.cs")
  if(NOT DEFINED arg_GENERATED)
    _kernelbind_generate(${name} "${folder}"
      "${cpu_files};${cuda_files};${base}.exports.g.cpp;${base}.g.h;${base}.def;${base}.g.cs")
  endif()
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    _kernelbind_describe_to_editors(${name} "${include_folder}")
  endif()
  if(NOT reason)
    _kernelbind_compile_with_tool(${name} "${folder}" "${cpu_files};${cuda_files};${base}.exports.g.cpp;${base}.g.h"
      "${system_folders}" "${debug}")
    _kernelbind_link_users_libraries(${name} "")
    return()
  endif()

  _kernelbind_compile_for_cpu(${name} "${cpu_files};${base}.exports.g.cpp" "${root}" "${debug}" "${include_folder}"
    "${system_folders}")
  _kernelbind_find_cuda(without_cuda)
  if(without_cuda)
    set(back_ends "the CPU only (${without_cuda})")
  else()
    _kernelbind_compile_for_cuda(${name} "${cuda_files}" "${root}" "${debug}" "${include_folder}" "${system_folders}"
      architectures)
    set_property(SOURCE "${base}.exports.g.cpp" APPEND PROPERTY COMPILE_DEFINITIONS KB_WITH_CUDA=1)
    set(back_ends "the CPU and CUDA (${architectures})")
  endif()
  _kernelbind_link_users_libraries(${name} "${without_cuda}")
  set_target_properties(${name} PROPERTIES _KERNELBIND_BACK_ENDS "${back_ends}" _KERNELBIND_SOURCE_ROOT "${root}")
  message(STATUS "kernelbind: building ${arg_NAME} for ${back_ends} with the system's compiler, because ${reason}")
endfunction()
