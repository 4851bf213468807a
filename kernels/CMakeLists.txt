# The kernel sources, embedded as text.
file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cl")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/kernel_sources.cpp")
add_custom_command(
  OUTPUT "${generated}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DOUTPUT=${generated}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS ${sources} embed.cmake
  VERBATIM)
add_library(voxlens_kernels STATIC "${generated}")
set_target_properties(voxlens_kernels PROPERTIES UNITY_BUILD OFF)
target_include_directories(voxlens_kernels PUBLIC "${PROJECT_SOURCE_DIR}")
