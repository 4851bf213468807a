include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET
  blosc libcrypto libexif libisal libjpeg liblz4 liblzf libpng "libtiff-4>=4.5" libxxhash libzstd pugixml zlib)
# Not CMake's own search, whose result VTK would share: it wants the HDF5 that is built with MPI.
find_path(IO_HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(IO_HDF5_LIBRARY NAMES hdf5_serial hdf5 NAMES_PER_DIR REQUIRED)

# GDCM's own CMake package also asks for its tools and language bindings.
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.1 gdcm-3.2 REQUIRED)
file(GLOB dicom_sources CONFIGURE_DEPENDS formats/dicom/decoder/*.cpp)
add_executable(voxlens-dicom ${dicom_sources})
target_include_directories(voxlens-dicom SYSTEM PRIVATE "${GDCM_INCLUDE_DIR}")
target_link_libraries(voxlens-dicom PRIVATE voxlens_image)
foreach(part gdcmMSFF gdcmDSED gdcmCommon)
  find_library(${part}_LIBRARY ${part} REQUIRED)
  target_link_libraries(voxlens-dicom PRIVATE "${${part}_LIBRARY}")
endforeach()

# Only Debian gives jxrlib a pkg-config file.
find_path(JXR_INCLUDE_DIR JXRGlue.h PATH_SUFFIXES jxrlib REQUIRED)
find_library(JXR_GLUE_LIBRARY jxrglue REQUIRED)
find_library(JXR_LIBRARY jpegxr REQUIRED)
add_executable(voxlens-jpegxr formats/czi/decoder/jpeg_xr_main.cpp)
target_include_directories(voxlens-jpegxr SYSTEM PRIVATE "${JXR_INCLUDE_DIR}")
target_compile_definitions(voxlens-jpegxr PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:__ANSI__> DISABLE_PERF_MEASUREMENT)
target_link_libraries(voxlens-jpegxr PRIVATE voxlens_platform "${JXR_GLUE_LIBRARY}" "${JXR_LIBRARY}")

install(TARGETS voxlens-dicom voxlens-jpegxr DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/voxlens")
file(RELATIVE_PATH from_programs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/voxlens")
file(RELATIVE_PATH from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/voxlens")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/formats/[^/]+/decoder/")
add_library(voxlens_io STATIC ${sources})
target_compile_definitions(voxlens_io PRIVATE VOXLENS_DECODER_FOLDERS="${from_programs}:${from_libraries}")
target_include_directories(voxlens_io SYSTEM PRIVATE "${IO_HDF5_INCLUDE_DIR}")
target_link_libraries(voxlens_io
  PUBLIC voxlens_image
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::IO_LIBRARIES "${IO_HDF5_LIBRARY}" )
add_dependencies(voxlens_io voxlens-dicom voxlens-jpegxr)
