add_library(voxlens_flags STATIC flag_values.cpp shared_flags.cpp)
target_link_libraries(voxlens_flags PUBLIC voxlens_workflow CLI11::CLI11)
