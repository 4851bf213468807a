option(VOXLENS_MPI "Share work among MPI processes, if an MPI library is found" ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxlens-cli ${sources})
target_link_libraries(voxlens-cli PRIVATE voxlens_flags nlohmann_json::nlohmann_json)
install(TARGETS voxlens-cli)

if(VOXLENS_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(VOXLENS_MPI AND MPI_C_FOUND)
  target_link_libraries(voxlens-cli PRIVATE MPI::MPI_C)
  target_compile_definitions(voxlens-cli PRIVATE VOXLENS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
