find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET libxxhash)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

add_library(voxlens_io STATIC
  axis_roles.cpp image_hash.cpp image_reader.cpp image_writer.cpp kernel_text.cpp open_file.cpp samples.cpp
  formats/format_table.cpp formats/header_text.cpp formats/nifti.cpp formats/npy.cpp formats/png.cpp
  samples/cells.cpp samples/foam.cpp samples/phantom.cpp
  storage/array_reader.cpp storage/array_shape.cpp storage/array_writer.cpp storage/blocks.cpp storage/byte_sink.cpp
  storage/byte_source.cpp storage/conversion.cpp storage/encoding.cpp storage/file_error.cpp storage/note.cpp
  storage/placement.cpp storage/staging_folder.cpp storage/stored_image.cpp)
target_include_directories(voxlens_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
target_link_libraries(voxlens_io
  PUBLIC voxlens_image
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::IO_LIBRARIES PNG::PNG ZLIB::ZLIB "${NIFTI_LIBRARY}")
