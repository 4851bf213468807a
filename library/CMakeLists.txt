# The libraries as others link them: one header each, and nothing of the inside exported.
include(CMakePackageConfigHelpers)
include(GenerateExportHeader)

add_library(voxlens_library SHARED compute.cpp)
add_library(Voxlens::compute ALIAS voxlens_library)
set_target_properties(voxlens_library PROPERTIES
  EXPORT_NAME compute OUTPUT_NAME voxlens-compute VERSION ${PROJECT_VERSION} SOVERSION 0)
generate_export_header(voxlens_library BASE_NAME VOXLENS EXPORT_FILE_NAME voxlens/export.h)
target_sources(voxlens_library PUBLIC FILE_SET HEADERS
  BASE_DIRS . "${CMAKE_CURRENT_BINARY_DIR}" FILES voxlens/compute.h "${CMAKE_CURRENT_BINARY_DIR}/voxlens/export.h")
target_compile_features(voxlens_library PUBLIC cxx_std_20)
target_link_libraries(voxlens_library PRIVATE voxlens_compute)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Voxlens")
write_basic_package_version_file(VoxlensConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS voxlens_library EXPORT Voxlens FILE_SET HEADERS)

if(NOT VOXLENS_COMPUTE_ONLY)
  add_library(voxlens_io_library SHARED io.cpp)
  add_library(Voxlens::io ALIAS voxlens_io_library)
  set_target_properties(voxlens_io_library PROPERTIES
    EXPORT_NAME io OUTPUT_NAME voxlens-io VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH "$ORIGIN"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")  # Beside the DICOM decoder.
  generate_export_header(voxlens_io_library BASE_NAME VOXLENS_IO EXPORT_FILE_NAME voxlens/io_export.h)
  target_sources(voxlens_io_library PUBLIC FILE_SET HEADERS
    BASE_DIRS . "${CMAKE_CURRENT_BINARY_DIR}" FILES voxlens/io.h "${CMAKE_CURRENT_BINARY_DIR}/voxlens/io_export.h")
  target_link_libraries(voxlens_io_library PUBLIC voxlens_library PRIVATE voxlens_io)
  install(TARGETS voxlens_io_library EXPORT Voxlens FILE_SET HEADERS)
endif()

install(EXPORT Voxlens NAMESPACE Voxlens:: FILE VoxlensConfig.cmake DESTINATION "${package_folder}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/VoxlensConfigVersion.cmake" DESTINATION "${package_folder}")
