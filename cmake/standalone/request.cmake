# A request says what to compile, in lines of key=value. `kernelbind build` and the MSBuild targets write it.
#
#   name       the library                  output         where the binaries go
#   generated  the tool's output            directory      what relative paths in the flags start from
#   source     (repeated)                   flag           (repeated) a Clang flag of the sources
#   cuda       auto, required or off        architectures  a list
#   debug      true or false                target         a triple, or nothing
#   link       (repeated) a library's name or path

# Sets request_KEY to the list of each key's values, and request_problem if CMake cannot build with one of them.
function(read_request file)
  file(READ "${file}" text)
  string(REPLACE "\r" "" text "${text}\n")
  if(CMAKE_HOST_WIN32)
    string(REPLACE "\\" "/" text "${text}")
  endif()
  while(text MATCHES "^([a-z]*)=?([^\n]*)\n(.*)$")
    set(key "${CMAKE_MATCH_1}")
    set(value "${CMAKE_MATCH_2}")
    set(text "${CMAKE_MATCH_3}")
    string(REGEX REPLACE "\\[([^][]*)\\]" "\\1" unpaired "${value}")
    if(key STREQUAL "flag" AND value MATCHES "^-D.*([][;#]|\\\\$|\\$<)")
      # Only editors see a macro from here, so one that a CMake list cannot hold is left out.
    elseif(NOT key STREQUAL "architectures" AND NOT value MATCHES "^-D" AND unpaired MATCHES "[][;\"$`|<>\\]")
      set(request_problem "CMake and the compilers cannot take the '${CMAKE_MATCH_0}' in ${value}" PARENT_SCOPE)
      return()
    elseif(NOT value STREQUAL "")
      list(APPEND ${key}_values "${value}")
      set(request_${key} "${${key}_values}" PARENT_SCOPE)
    endif()
  endwhile()
endfunction()
