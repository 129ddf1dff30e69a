# The headers and libraries that the built-in compiler carries, taken from the packages of carried.yml.
# A tool that is built without them takes the system's compiler for everything.
set(KERNELBIND_CARRIED "${PROJECT_SOURCE_DIR}/.deps/carried" CACHE PATH "Where the packages of carried.yml are")
set(kernelbind_sysroot "${KERNELBIND_CARRIED}/x86_64-conda-linux-gnu/sysroot")

set(KERNELBIND_HAS_CARRIED OFF)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND EXISTS "${kernelbind_sysroot}")
  set(KERNELBIND_HAS_CARRIED ON)
  # The tool and the runtime then need no newer glibc than built libraries do. Only conda's GCC can take another glibc:
  # the C++ library of a system's own compiler needs that system's.
  if(CMAKE_CXX_COMPILER MATCHES "-conda-linux-gnu-")
    add_compile_options("--sysroot=${kernelbind_sysroot}")
    # GCC does not pass it on to the linker once it is given other specs, as kernelbind-link.cmake does.
    add_link_options("--sysroot=${kernelbind_sysroot}" "LINKER:--sysroot=${kernelbind_sysroot}")
    add_link_options(-pthread) # FindThreads tries the compiler's own glibc, which needs no library for threads.
  endif()
endif()

# Fills linux-x64/ and cuda/ in `destination`, unless they were filled from these packages by this script.
function(kernelbind_lay_out_carried destination)
  file(GLOB packages "${KERNELBIND_CARRIED}/conda-meta/*.json")
  file(SHA1 "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" script)
  set(target "${destination}/linux-x64")
  if(_KERNELBIND_LAID_OUT STREQUAL "${script};${packages}" AND EXISTS "${target}")
    return()
  endif()
  file(REMOVE_RECURSE "${target}" "${destination}/cuda")
  file(GLOB gcc "${KERNELBIND_CARRIED}/lib/gcc/x86_64-conda-linux-gnu/*")

  # Of Linux's headers, those of devices and protocols stay behind. Some differ only in case, which NuGet cannot hold.
  file(COPY "${kernelbind_sysroot}/usr/include/" DESTINATION "${target}/include/c"
    REGEX "/usr/include/(drm|finclude|misc|mtd|perf|rdma|scsi|sound|video|xen|linux/[^/.]+)$" EXCLUDE)
  file(COPY "${kernelbind_sysroot}/usr/include/linux/byteorder" DESTINATION "${target}/include/c/linux")
  file(COPY "${gcc}/include/c++/" DESTINATION "${target}/include/cxx" PATTERN x86_64-conda-linux-gnu EXCLUDE)
  file(COPY "${gcc}/include/c++/x86_64-conda-linux-gnu/" DESTINATION "${target}/include/cxx")

  set(libraries libc.so.6 libm.so.6 libmvec.so.1 libpthread.so.0 libdl.so.2 librt.so.1 ld-linux-x86-64.so.2)
  list(TRANSFORM libraries PREPEND "${kernelbind_sysroot}/lib64/")
  foreach(file IN ITEMS crti.o crtn.o libc_nonshared.a)
    list(APPEND libraries "${kernelbind_sysroot}/usr/lib64/${file}")
  endforeach()
  foreach(file IN ITEMS crtbeginS.o crtendS.o libstdc++.a libgcc.a libgcc_eh.a)
    list(APPEND libraries "${gcc}/${file}")
  endforeach()
  file(MAKE_DIRECTORY "${target}/lib")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    execute_process(COMMAND "${CMAKE_OBJCOPY}" --strip-debug "${library}" "${target}/lib/${name}"
      COMMAND_ERROR_IS_FATAL ANY)
  endforeach()

  # CUDA's licence lets this file be distributed unmodified.
  file(COPY "${KERNELBIND_CARRIED}/nvvm/libdevice/libdevice.10.bc" DESTINATION "${destination}/cuda")
  set(_KERNELBIND_LAID_OUT "${script};${packages}" CACHE INTERNAL "")
endfunction()
