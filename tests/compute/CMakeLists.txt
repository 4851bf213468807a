file(GLOB sources CONFIGURE_DEPENDS *.cpp)
find_package(OpenCL REQUIRED)
add_executable(compute-tests ${sources})
target_link_libraries(compute-tests PRIVATE voxlens_compute GTest::gmock_main OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(compute-tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
add_executable(echo-child echo_child/main.cpp)
target_link_libraries(echo-child PRIVATE voxlens_platform)
add_dependencies(compute-tests echo-child)
gtest_discover_tests(compute-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS compute)

# Many GPUs take denormal floats for 0.
add_test(NAME compute.without_denormals COMMAND compute-tests --gtest_filter=DeviceChecks.*:On/Voxelwise.Threshold*)
set_tests_properties(compute.without_denormals PROPERTIES
  LABELS compute ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=-cl-denorms-are-zero)

# Oclgrind interprets the kernels and reports what a GPU would let pass. Union-find and reconstruction race by design.
find_program(OCLGRIND oclgrind)
function(add_oclgrind_test name option)
  list(TRANSFORM ARGN REPLACE "(.+)" "On/\\1")
  list(JOIN ARGN ":" filter)
  add_test(NAME oclgrind.${name} COMMAND "${OCLGRIND}" ${option} $<TARGET_FILE:compute-tests> "--gtest_filter=${filter}")
  set_tests_properties(oclgrind.${name} PROPERTIES
    LABELS oclgrind FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence|FATAL;Running 0 tests")
endfunction()
if(OCLGRIND)
  add_oclgrind_test(morphology --data-races Morphology.Shapes* Morphology.Arbitrary* LargeElements.LongBoxes*/Gpu)
  add_oclgrind_test(linear --data-races Linear.Dense* Linear.Laplacian* LinearDetails.LargeDense*/Gpu
                    LinearDetails.LongLines*/Gpu)
  add_oclgrind_test(voxels --data-races Reductions.* Voxelwise.Threshold* Voxelwise.Arithmetic*/Gpu
                    Regridding.Projections* Regridding.Rotation* Distances.Map*)
  # The CPU schedule's median is left out because Oclgrind 21.10 miscomputes the optimiser's arithmetic on the results
  # of vector comparisons: with ushort4, `a < n ? n + 1 : n` adds 255. Unoptimised, it cannot load the kernel.
  add_oclgrind_test(median --data-races Median.*/Gpu*)
  add_oclgrind_test(objects --check-api Connected.Labels* Connected.Remove*/Gpu Connected.Reconstruction*/Gpu
                    Connected.Watershed_Gives*/Gpu Connected.FillHoles*/Gpu PerObject.FillHoles_Fills*/Gpu)
  add_oclgrind_test(meaning --data-races PerObject.Morphology*/Gpu PerObject.Bin*/Gpu Shear.Distances*/Gpu)
  add_oclgrind_test(display --data-races Display.*/Gpu)
  add_oclgrind_test(editing --check-api Editing.AnyStrokes*/Gpu Editing.Grow*/Gpu)
  add_oclgrind_test(classifier --data-races Classifying.Features*/Gpu Classifying.Votes*/Gpu)
  add_oclgrind_test(restoring --data-races Restoring.NonLocalMeans_Weighs* Restoring.Local*/Gpu Restoring.Vesselness*/Gpu
    Restoring.Deconvolve*/Gpu)
  add_oclgrind_test(measuring --data-races ObjectTables.EveryColumn*/Gpu ShapeMaps.Thickness*/Gpu
    ShapeMaps.Skeleton*/Gpu)
endif()
