# Voxlens for Windows, cross-built on Debian with MinGW to be run under Wine: the compute library with its tests, and the
# command line. Of the formats' libraries Debian has only zlib for MinGW, so that program is linked without the others
# and crashes on a format that needs one. It is for testing alone.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
project(VoxlensForWine VERSION 0.0.0 LANGUAGES C CXX)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../..")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wa,-mbig-obj)
add_link_options(-static)
set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
add_compile_options(-Wall -Wextra -Werror)

# The libraries' headers, without those of Linux's own C library beside them.
set(headers "${PROJECT_BINARY_DIR}/headers")
set(names CL CLI blosc*.h isa-l* j*.h libexif liblzf/* lz4.h nlohmann openssl png*.h pugi* tiff*.h xxhash.h zstd*.h)
file(MAKE_DIRECTORY "${headers}")
foreach(name IN LISTS names)
  file(GLOB found "/usr/include/${name}" "/usr/include/*-linux-gnu/${name}")
  file(COPY ${found} DESTINATION "${headers}" FOLLOW_SYMLINK_CHAIN)
endforeach()
file(GLOB found /usr/include/libpng16/*.h)
file(COPY ${found} DESTINATION "${headers}")
file(TOUCH "${headers}/features.h")  # HDF5 was configured for glibc.
include_directories(SYSTEM "${headers}" /usr/include/hdf5/serial)
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)

# Wine's opencl.dll passes the calls on to the host's driver.
file(STRINGS /usr/include/CL/cl.h calls REGEX "^cl[A-Za-z0-9]+\\(")
list(TRANSFORM calls REPLACE "\\(.*" "\n")
file(WRITE "${PROJECT_BINARY_DIR}/opencl.def" "LIBRARY opencl.dll\nEXPORTS\n" ${calls})
set(OpenCL_INCLUDE_DIR "${headers}")
set(OpenCL_LIBRARY "${PROJECT_BINARY_DIR}/libopencl.a")
execute_process(COMMAND "${CMAKE_DLLTOOL}" -d "${PROJECT_BINARY_DIR}/opencl.def" -l "${OpenCL_LIBRARY}"
  COMMAND_ERROR_IS_FATAL ANY)

include(GoogleTest)
foreach(folder platform kernels compute tests/compute)
  add_subdirectory("${PROJECT_SOURCE_DIR}/${folder}" ${folder})
endforeach()

file(GLOB_RECURSE sources RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/*.cpp")
list(FILTER sources INCLUDE REGEX "^(io|workflow|app/flags|app/cli)/")
list(FILTER sources EXCLUDE REGEX "/decoder/")
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/")
add_executable(voxlens-cli ${sources})
target_compile_definitions(voxlens-cli PRIVATE VOXLENS_DECODER_FOLDERS="." XXH_INLINE_ALL)
target_link_libraries(voxlens-cli PRIVATE voxlens_compute z)
target_link_options(voxlens-cli PRIVATE -Wl,--noinhibit-exec)

add_library(missing_call OBJECT missing_call.cpp)
target_link_libraries(voxlens-cli PRIVATE missing_call)
target_link_libraries(compute-tests PRIVATE missing_call)
