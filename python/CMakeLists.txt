# The package is put together in the build's python folder, from which it can be imported.
set(Python_EXECUTABLE "${VOXLENS_PYTHON}")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h REQUIRED)
set(package "${PROJECT_BINARY_DIR}/python/voxlens")

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(voxlens_native MODULE WITH_SOABI ${sources})
set_target_properties(voxlens_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_include_directories(voxlens_native SYSTEM PRIVATE "${PYBIND11_INCLUDE_DIR}")
target_link_libraries(voxlens_native PRIVATE voxlens_workflow)

# The decoders go beside the module, which is where it looks for them.
file(GLOB modules CONFIGURE_DEPENDS voxlens/*.py voxlens/*.pyi voxlens/py.typed)
add_custom_command(
  OUTPUT "${package}/_operations.py" "${package}/_operations.pyi"
  COMMAND "${CMAKE_COMMAND}" -E copy ${modules} $<TARGET_FILE:voxlens-dicom> $<TARGET_FILE:voxlens-jpegxr> "${package}"
  COMMAND "${Python_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/write_operations.py" "${package}"
  DEPENDS ${modules} write_operations.py voxlens_native voxlens-dicom voxlens-jpegxr
  COMMENT "Writing a Python function for each operation" VERBATIM)
add_custom_target(voxlens_python ALL DEPENDS "${package}/_operations.py")

set(VOXLENS_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package is installed")
set(installed "${VOXLENS_INSTALL_PYTHONDIR}/voxlens")
install(TARGETS voxlens_native voxlens-dicom voxlens-jpegxr DESTINATION "${installed}" COMPONENT python)
install(FILES ${modules} "${package}/_operations.py" "${package}/_operations.pyi"
  DESTINATION "${installed}" COMPONENT python)

math(EXPR next_minor "${Python_VERSION_MINOR} + 1")
set(VOXLENS_PYTHON_DEPENDS "python3 (>= 3.${Python_VERSION_MINOR}), python3 (<< 3.${next_minor})" PARENT_SCOPE)
