include_guard(GLOBAL)

# Links a shared library so that it shows only its exports and needs no C++ runtime beside it.
function(kernelbind_link_self_contained target def_file version_script)
  if(WIN32)
    target_sources(${target} PRIVATE "${def_file}")
    set_target_properties(${target} PROPERTIES PREFIX "")
    if(MINGW)
      target_link_options(${target} PRIVATE -static LINKER:--kill-at LINKER:--enable-stdcall-fixup)
    endif()
  elseif(NOT APPLE)
    # -Xlinker, because -Wl would split a path at its commas.
    target_link_options(${target} PRIVATE
      "SHELL:-Xlinker \"--version-script=${version_script}\"" LINKER:--gc-sections LINKER:-z,defs)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${version_script}")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
      OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${archive}")
      target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
  endif()
endfunction()
