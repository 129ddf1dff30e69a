# cmake -B build -DCMAKE_PREFIX_PATH=<the unpacked archive> && cmake --build build && build/app
cmake_minimum_required(VERSION 3.24)
project(example LANGUAGES CXX)

find_package(kernelbind 0.1 REQUIRED)
kernelbind_add_library(square SOURCES square.cpp NAMESPACE Acme.Math)

# C and C++ call the library through square.g.h. The C# bindings are beside that header.
add_executable(app main.cpp)
target_link_libraries(app PRIVATE square)
