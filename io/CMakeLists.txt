include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET
  blosc libexif libisal libjpeg libpng "libtiff-4>=4.5" libxxhash libzstd pugixml stb zlib)
pkg_search_module(IO_HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

# GDCM's own CMake package also asks for its tools and language bindings.
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.1 gdcm-3.2 REQUIRED)
add_executable(voxlens-dicom
  formats/dicom/decoder/main.cpp formats/dicom/decoder/parsing.cpp formats/dicom/decoder/pixels.cpp
  formats/dicom/decoder/tags.cpp)
target_include_directories(voxlens-dicom SYSTEM PRIVATE "${GDCM_INCLUDE_DIR}")
target_link_libraries(voxlens-dicom PRIVATE voxlens_image)
foreach(part gdcmMSFF gdcmDSED gdcmCommon)
  find_library(${part}_LIBRARY ${part} REQUIRED)
  target_link_libraries(voxlens-dicom PRIVATE "${${part}_LIBRARY}")
endforeach()
install(TARGETS voxlens-dicom DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/voxlens")
file(RELATIVE_PATH from_programs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/voxlens")
file(RELATIVE_PATH from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/voxlens")

add_library(voxlens_io STATIC
  axis_roles.cpp file_stack.cpp image_hash.cpp image_reader.cpp image_writer.cpp kernel_text.cpp
  open_file.cpp samples.cpp samples/cells.cpp samples/foam.cpp samples/phantom.cpp text_writer.cpp
  formats/bmp.cpp formats/format_table.cpp formats/hdf5.cpp formats/header_text.cpp formats/jpeg.cpp
  formats/meta_image.cpp formats/mrc.cpp formats/nifti.cpp formats/npy.cpp formats/nrrd.cpp formats/png.cpp
  formats/companion_file.cpp formats/raw.cpp formats/vtk_legacy.cpp formats/vtk_xml.cpp
  formats/dicom/decoder_process.cpp formats/dicom/dicom_series.cpp formats/dicom/slice_order.cpp
  formats/tiff/imagej_channels.cpp formats/tiff/imagej_tiff.cpp
  formats/tiff/ome_tiff.cpp formats/tiff/tiff_file.cpp formats/tiff/tiff_reader.cpp
  formats/tiff/tiff_writer.cpp
  storage/array_reader.cpp storage/array_shape.cpp storage/array_writer.cpp storage/blocks.cpp storage/byte_sink.cpp
  storage/block_pump.cpp
  storage/byte_source.cpp storage/conversion.cpp storage/encoding.cpp storage/file_error.cpp storage/placement.cpp
  storage/staging_folder.cpp storage/stored_image.cpp formats/zarr/pyramid.cpp formats/zarr/zarr_array.cpp
  formats/zarr/zarr_codecs.cpp formats/zarr/ome_zarr_details.cpp formats/zarr/ome_zarr_reader.cpp
  formats/zarr/ome_zarr_writer.cpp storage/note.cpp)
target_compile_definitions(voxlens_io PRIVATE VOXLENS_DECODER_FOLDERS="${from_programs}:${from_libraries}")
target_include_directories(voxlens_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
target_link_libraries(voxlens_io
  PUBLIC voxlens_image
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::IO_LIBRARIES PkgConfig::IO_HDF5 "${NIFTI_LIBRARY}" ${CMAKE_DL_LIBS})
add_dependencies(voxlens_io voxlens-dicom)
