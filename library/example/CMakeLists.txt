cmake_minimum_required(VERSION 3.25)
project(VoxlensExample LANGUAGES CXX)

find_package(Voxlens 0.1 REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE Voxlens::compute)

if(TARGET Voxlens::io)
  add_executable(count count.cpp)
  target_link_libraries(count PRIVATE Voxlens::io)
endif()
