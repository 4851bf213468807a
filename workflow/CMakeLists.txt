file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxlens_workflow STATIC ${sources})
target_link_libraries(voxlens_workflow PUBLIC voxlens_compute voxlens_io)
