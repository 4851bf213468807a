# What is installed beside the programs, and the Debian package of it all.
set(share "${CMAKE_INSTALL_DATADIR}")
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC RENAME copyright)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/resources/recipes" DESTINATION "${share}/voxlens")
install(FILES completion.bash DESTINATION "${share}/bash-completion/completions" RENAME voxlens-cli)
if(VOXLENS_WINDOW)
  configure_file(desktop/org.voxlens.Voxlens.metainfo.xml . @ONLY)
  install(FILES completion.bash DESTINATION "${share}/bash-completion/completions" RENAME voxlens)
  install(FILES desktop/voxlens.desktop DESTINATION "${share}/applications")
  install(FILES desktop/voxlens-mime.xml DESTINATION "${share}/mime/packages" RENAME voxlens.xml)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/org.voxlens.Voxlens.metainfo.xml" DESTINATION "${share}/metainfo")
  install(FILES "${PROJECT_SOURCE_DIR}/resources/icons/voxlens.svg" DESTINATION "${share}/icons/hicolor/scalable/apps")
endif()

# The man pages are pages of the manual.
find_program(LOWDOWN lowdown REQUIRED)
function(add_man_page name section page summary)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.${section}.gz")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DLOWDOWN=${LOWDOWN}" "-DNAME=${name}" "-DSECTION=${section}" "-DSUMMARY=${summary}"
            "-DVERSION=${PROJECT_VERSION}" "-DPAGE=${PROJECT_SOURCE_DIR}/docs/${page}.md"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake"
    DEPENDS "${PROJECT_SOURCE_DIR}/docs/${page}.md" man_page.cmake
    VERBATIM)
  add_custom_target(man-${name} ALL DEPENDS "${output}")
  install(FILES "${output}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man${section}")
endfunction()
add_man_page(voxlens-cli 1 command-line "filter, measure and convert 2D images and 3D volumes")
add_man_page(voxlens-operations 7 operations "the steps of Voxlens and their parameters")
if(VOXLENS_WINDOW)
  add_man_page(voxlens 1 window "view and filter 2D images and 3D volumes")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Voxlens authors" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer for 2D images and 3D volumes with live, exact filters")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL programs)
set(CPACK_COMPONENTS_GROUPING IGNORE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME voxlens)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "Morphology, convolution, thresholds, labelling and statistics follow the
slider, on a GPU or on the CPU. Results are exported with their geometry
intact. voxlens-cli runs the same steps without a display, also on volumes
that are larger than memory.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so is not among the linked libraries.
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS "fonts-inter, libgl1-mesa-dri, pocl-opencl-icd, qt6-qpa-plugins, qt6-wayland")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SUGGESTS "bash-completion, ffmpeg, openmpi-bin, xvfb")
if(VOXLENS_PYTHON_PACKAGE)
  install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${share}/doc/python3-voxlens" RENAME copyright
    COMPONENT python)
  list(APPEND CPACK_COMPONENTS_ALL python)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-voxlens)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_SECTION python)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS "${VOXLENS_PYTHON_DEPENDS}, python3-numpy, pocl-opencl-icd")
  set(CPACK_DEBIAN_PYTHON_PACKAGE_RECOMMENDS voxlens)
  set(CPACK_DEBIAN_PYTHON_DESCRIPTION "The Python package: every operation and file format of Voxlens, on NumPy
arrays and on lazy images that Dask and napari take as they are.")
endif()
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
