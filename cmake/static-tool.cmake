# kernelbind_static, the tool that is packaged: the same objects, linked so as to need only glibc.
get_target_property(libraries kernelbind LINK_LIBRARIES)
add_executable(kernelbind_static EXCLUDE_FROM_ALL tool/driver/main.cpp)
set_target_properties(kernelbind_static PROPERTIES STATIC_CLANG ON SKIP_BUILD_RPATH ON EXPORT_COMPILE_COMMANDS OFF)
target_link_options(kernelbind_static PRIVATE -s LINKER:--gc-sections)
_kernelbind_link_portably(kernelbind_static)

# By file, because Clang's exported targets bring in the shared libLLVM. Only the members that are used get linked.
get_directory_property(folder DIRECTORY tool DEFINITION LLVM_LIBRARY_DIR)
file(GLOB archives "${folder}/libclang[A-Z]*.a" "${folder}/libLLVM*.a")
if(KERNELBIND_HAS_CARRIED)
  list(APPEND archives "${KERNELBIND_CARRIED}/lib/liblldELF.a" "${KERNELBIND_CARRIED}/lib/liblldCommon.a")
endif()
target_link_libraries(kernelbind_static PRIVATE
  ${libraries} "$<LINK_GROUP:RESCAN,${archives}>" "-L${folder}" -l:libz.a -l:libzstd.a ${CMAKE_DL_LIBS})
