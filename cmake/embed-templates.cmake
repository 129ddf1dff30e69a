# Writes FOLDER's templates to OUTPUT as the initialisers of a C++ map.
file(GLOB templates "${FOLDER}/*.inja")
set(entries "")
foreach(template IN LISTS templates)
  cmake_path(GET template STEM LAST_ONLY name)
  file(READ "${template}" text)
  string(APPEND entries "{\"${name}\", R\"inja(${text})inja\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
