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
  foreach(name IN ITEMS COFF ELF Common)
    list(APPEND archives "${KERNELBIND_CARRIED}/lib/liblld${name}.a")
  endforeach()
  target_sources(kernelbind_static PRIVATE tool/compile/llvm_stubs.cpp)
  get_directory_property(back_ends DIRECTORY tool DEFINITION LLVM_TARGETS_TO_BUILD)
  list(REMOVE_ITEM back_ends X86 NVPTX)
  foreach(back_end IN LISTS back_ends)
    foreach(part IN ITEMS TargetInfo Target TargetMC AsmPrinter AsmParser)
      target_link_options(kernelbind_static PRIVATE
        "LINKER:--defsym=LLVMInitialize${back_end}${part}=kernelbind_register_nothing")
    endforeach()
    list(FILTER archives EXCLUDE REGEX "/libLLVM${back_end}(CodeGen|Desc|Info|AsmParser|Disassembler|Utils)[.]a$")
  endforeach()
endif()
target_link_libraries(kernelbind_static PRIVATE
  ${libraries} "$<LINK_GROUP:RESCAN,${archives}>" "-L${folder}" -l:libz.a -l:libzstd.a ${CMAKE_DL_LIBS})
