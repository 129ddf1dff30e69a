# Finds Clang's libraries, as the target kernelbind_llvm.
find_package(Clang REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "kernelbind needs Clang 22, but found ${LLVM_PACKAGE_VERSION}")
endif()

add_library(kernelbind_llvm INTERFACE)
target_include_directories(kernelbind_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
# cmake/static-tool.cmake links the archives instead.
target_link_libraries(kernelbind_llvm INTERFACE "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:STATIC_CLANG>>>:clang-cpp;LLVM>")
