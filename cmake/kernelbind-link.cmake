include_guard(GLOBAL)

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
