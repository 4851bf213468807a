cmake_minimum_required(VERSION 3.25)
project(Voxlens VERSION 0.1.0 LANGUAGES C CXX)

option(VOXLENS_COMPUTE_ONLY "Build only the compute library, with its tests and benchmarks" OFF)
option(VOXLENS_WINDOW "Build the window; without it Qt and VTK are not needed" ON)
option(VOXLENS_TESTS "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
endif()

include(GNUInstallDirs)
set(CMAKE_INSTALL_DOCDIR "${CMAKE_INSTALL_DATAROOTDIR}/doc/voxlens")
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)

add_custom_target(layers ALL
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake"
  COMMENT "Checking the direction of dependencies" VERBATIM)

find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

add_subdirectory(kernels)
add_subdirectory(compute)
add_subdirectory(library)
if(NOT VOXLENS_COMPUTE_ONLY)
  add_subdirectory(io)
  add_subdirectory(app/cli)
  if(VOXLENS_WINDOW)
    add_subdirectory(gui)
    add_subdirectory(app/window)
  endif()
  add_subdirectory(packaging)
endif()

if(VOXLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
