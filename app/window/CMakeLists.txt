find_package(Qt6 REQUIRED COMPONENTS Widgets)

add_executable(voxlens main.cpp unattended.cpp)
target_link_libraries(voxlens PRIVATE voxlens_gui voxlens_flags)
install(TARGETS voxlens)
