add_executable(kernel-bench kernel_bench.cpp)
target_link_libraries(kernel-bench PRIVATE voxlens_compute CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(cliff-bench awkward_images.cpp cliff_bench.cpp)
target_link_libraries(cliff-bench PRIVATE voxlens_compute CLI11::CLI11)
