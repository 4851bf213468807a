file(GLOB image_sources CONFIGURE_DEPENDS image/*.cpp)
add_library(voxlens_image STATIC ${image_sources})
target_link_libraries(voxlens_image PUBLIC voxlens_platform)
target_compile_definitions(voxlens_image PUBLIC VOXLENS_VERSION="${PROJECT_VERSION}")

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS algorithms/*.cpp ops/*.cpp pipeline/*.cpp device/*.cpp)
add_library(voxlens_compute STATIC ${sources})
target_link_libraries(voxlens_compute
  PUBLIC voxlens_image Threads::Threads
  PRIVATE voxlens_kernels OpenCL::OpenCL nlohmann_json::nlohmann_json)
