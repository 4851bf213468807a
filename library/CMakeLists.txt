# The compute library as others link it: one header, and nothing of the inside exported.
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
install(EXPORT Voxlens NAMESPACE Voxlens:: FILE VoxlensConfig.cmake DESTINATION "${package_folder}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/VoxlensConfigVersion.cmake" DESTINATION "${package_folder}")
