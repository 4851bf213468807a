add_library(voxlens_image STATIC
  image/geometry.cpp image/image.cpp image/text.cpp image/volume.cpp image/voxel_type.cpp)
target_include_directories(voxlens_image PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(voxlens_image PUBLIC VOXLENS_VERSION="${PROJECT_VERSION}")
