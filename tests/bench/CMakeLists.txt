add_executable(kernel-bench kernel_bench.cpp)
target_link_libraries(kernel-bench PRIVATE voxlens_compute CLI11::CLI11 nlohmann_json::nlohmann_json)
