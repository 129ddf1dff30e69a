# How the tool, the runtime and kernel libraries are linked, so that they work on a machine without the toolchain.
include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# Conda's GCC adds an RPATH into its environment through a specs file. GCC's built-in rules have none.
function(_kernelbind_drop_toolchain_rpath target)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=specs
    OUTPUT_VARIABLE specs OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT IS_ABSOLUTE "${specs}")
    return()
  endif()
  file(STRINGS "${specs}" rpaths REGEX "-rpath /")
  if(rpaths)
    set(built_in "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/gcc.specs")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpspecs OUTPUT_FILE "${built_in}" COMMAND_ERROR_IS_FATAL ANY)
    target_link_options(${target} PRIVATE "-specs=${built_in}")
  endif()
endfunction()

# Links a binary so that it needs nothing of the toolchain at run time.
function(_kernelbind_link_portably target)
  if(MINGW)
    target_link_options(${target} PRIVATE -static)
  elseif(NOT WIN32 AND NOT APPLE)
    _kernelbind_drop_toolchain_rpath(${target})
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
      OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${archive}")
      target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
  endif()
endfunction()

# Links a shared library so that it shows only its exports and needs no C++ runtime beside it.
function(_kernelbind_link_self_contained target def_file version_script)
  _kernelbind_link_portably(${target})
  if(WIN32)
    target_sources(${target} PRIVATE "${def_file}")
    set_target_properties(${target} PROPERTIES PREFIX "")
    if(MINGW)
      # On x86 the .def file says f where the object file has f@8.
      target_link_options(${target} PRIVATE LINKER:--kill-at LINKER:--enable-stdcall-fixup)
    endif()
  elseif(NOT APPLE)
    # -Xlinker, because -Wl would split a path at its commas.
    target_link_options(${target} PRIVATE
      "SHELL:-Xlinker \"--version-script=${version_script}\"" LINKER:--gc-sections LINKER:-z,defs)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${version_script}")
  endif()
endfunction()

# Sets `result` to the file name by which the system's loader will look for a library that is linked by its path.
# It is empty for what must not be copied: an archive, a linker script, the system's libraries and the toolkit's stubs.
function(_kernelbind_name_to_ship result library)
  set(${result} "" PARENT_SCOPE)
  cmake_path(GET library PARENT_PATH folder)
  cmake_path(GET library FILENAME name)
  if(NOT IS_ABSOLUTE "${library}" OR NOT EXISTS "${library}" OR NOT name MATCHES "\\.(dll|so[.0-9]*)$"
      OR folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES OR folder MATCHES "/stubs$")
    return()
  endif()
  if(NOT WIN32)
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}"
      OUTPUT_VARIABLE headers ERROR_QUIET RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      return()
    elseif(headers MATCHES "\n +SONAME +([^\n/]+)\n")
      set(name "${CMAKE_MATCH_1}")
    endif()
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# Copies a shared library that `target` links by its path to the target's folder, where the target looks for it.
# The target's property _KERNELBIND_SHIPPED lists each such library as "path|name".
function(_kernelbind_ship_beside target library)
  _kernelbind_name_to_ship(name "${library}")
  if(name STREQUAL "")
    return()
  endif()
  # A new version of the library may have another name.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${library}")
  set_property(TARGET ${target} APPEND PROPERTY _KERNELBIND_SHIPPED "${library}|${name}")
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${library}" "$<TARGET_FILE_DIR:${target}>/${name}" VERBATIM)
endfunction()
