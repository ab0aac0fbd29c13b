# A project of your own that uses an installed trueshape:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
# To build trueshape along with it, replace find_package by add_subdirectory(path/to/trueshape trueshape).

cmake_minimum_required(VERSION 3.25)
project(custom_operator LANGUAGES CXX)

find_package(trueshape 0.1 REQUIRED)

add_executable(custom_operator custom_operator.cpp)
target_link_libraries(custom_operator PRIVATE trueshape::trueshape)
