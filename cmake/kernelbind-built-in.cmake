# The built-in compiler under kernelbind_add_library, whose arguments these functions read as arg_*.
# The tool compiles the generated files into one object. The project links that, with whatever it adds to the target.
include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# Sets `result` to why the project's own rules must compile, in words that follow "because", or to nothing.
# With nothing, the tool chooses when it runs, as only it knows what the sources include.
function(_kernelbind_reason_for_own_rules result)
  set(obstacle "")
  _kernelbind_toolkit_libraries(toolkit_libraries ${arg_LINK})
  if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8
      OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(obstacle "the project is not a native one for Linux x64")
  elseif(NOT TARGET kernelbind::tool)
    set(obstacle "this installation has no tool")
  elseif(toolkit_libraries)
    list(GET toolkit_libraries 0 library)
    set(obstacle "${arg_NAME} links ${library}")
  else()
    get_target_property(has_compiler kernelbind::tool _KERNELBIND_HAS_COMPILER)
    if(NOT has_compiler)
      set(obstacle "this installation has no built-in compiler")
    endif()
  endif()

  set(${result} "${obstacle}" PARENT_SCOPE)
  if(NOT arg_COMPILER MATCHES "^(auto|built-in|system)$")
    message(FATAL_ERROR "${arg_NAME}: the compiler option is '${arg_COMPILER}', but must be auto or built-in or system")
  elseif(arg_COMPILER STREQUAL "system")
    set(${result} "it was asked for" PARENT_SCOPE)
  elseif(obstacle AND arg_COMPILER STREQUAL "built-in")
    message(FATAL_ERROR "the built-in compiler cannot be used, because ${obstacle}; choose auto or system")
  elseif(NOT obstacle AND arg_COMPILER STREQUAL "auto" AND CMAKE_CXX_FLAGS MATCHES "[^ ]")
    set(${result} "CMAKE_CXX_FLAGS is set" PARENT_SCOPE)
  endif()
endfunction()

# standalone/request.cmake describes the format.
function(_kernelbind_write_request name folder work system_folders debug)
  list(JOIN arg_CUDA_ARCHITECTURES "," architectures)
  set(lines "name=${arg_NAME}" "generated=${folder}" "object=${work}/kernels.o" "directory=${CMAKE_CURRENT_SOURCE_DIR}"
    "compiler=${arg_COMPILER}" "cuda=${arg_CUDA}" "architectures=${architectures}" "debug=${debug}"
    "checks=${arg_CHECKS}")
  list(TRANSFORM arg_SOURCES PREPEND "source=" OUTPUT_VARIABLE sources)
  list(TRANSFORM system_folders PREPEND "flag=-isystem")
  list(TRANSFORM CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES PREPEND "header=" OUTPUT_VARIABLE headers)
  list(APPEND lines ${sources} ${system_folders} ${headers})
  list(JOIN lines "\n" text)
  # The target's options that change the code, and its macros that change the C++ library.
  set(options "$<FILTER:$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>,EXCLUDE,^-([DW]|O[23]|pedantic|pthread|fPIC|fdiag)>")
  set(macros "$<FILTER:$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>,INCLUDE,^_GLIBCXX>")
  string(APPEND text "\noption=$<JOIN:${options},\noption=>\noption=$<$<BOOL:${macros}>:-D>$<JOIN:${macros},\noption=-D>\n")
  # Options may differ by language, and the file is evaluated once for each.
  file(GENERATE OUTPUT "${work}/request.txt" CONTENT "${text}" CONDITION "$<COMPILE_LANGUAGE:CXX>")
endfunction()

function(_kernelbind_compile_with_tool name folder files system_folders debug)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.kernelbind/compile$<CONFIG>")
  _kernelbind_write_request(${name} "${folder}" "${work}" "${system_folders}" "${debug}")

  # If the tool finds that it needs the system's compilers, it is to take this project's.
  cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
  cmake_path(GET CMAKE_MAKE_PROGRAM PARENT_PATH make_folder)
  set(environment --unset=CXXFLAGS --unset=LDFLAGS "CXX=${CMAKE_CXX_COMPILER}"
    "PATH=$ENV{PATH}:${cmake_folder}:${make_folder}")
  if(CUDAToolkit_BIN_DIR)
    list(APPEND environment "CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")
  elseif(CUDAToolkit_ROOT)
    list(APPEND environment "CUDAToolkit_ROOT=${CUDAToolkit_ROOT}")
  endif()

  _kernelbind_progress_option(progress)
  add_custom_command(OUTPUT "${work}/kernels.o"
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} -- "$<TARGET_FILE:kernelbind::tool>" compile "${work}"
    COMMAND "${CMAKE_COMMAND}" -E touch_nocreate "${work}/kernels.o"
    DEPENDS kernelbind::tool ${files} "${work}/request.txt"
    DEPFILE "${work}/kernels.o.d"
    COMMENT "Compiling the kernels of ${name}"
    ${progress} VERBATIM)
  target_sources(${name} PRIVATE "${work}/kernels.o")
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  # The object may name libmvec's newer functions only weakly, which alone would not keep that library.
  target_link_libraries(${name} PRIVATE -Wl,--push-state,--no-as-needed,-lmvec,--pop-state m dl rt pthread)
endfunction()
