find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
# Not VTK's Qt module, which Debian builds against Qt 5.
find_package(VTK 9.1 REQUIRED COMPONENTS ChartsCore FiltersCore RenderingOpenGL2 RenderingVolumeOpenGL2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(voxlens_gui STATIC ${sources})
set_target_properties(voxlens_gui PROPERTIES AUTOMOC ON)
target_link_libraries(voxlens_gui
  PUBLIC voxlens_workflow Qt6::Widgets
  PRIVATE Qt6::Svg nlohmann_json::nlohmann_json ${VTK_LIBRARIES})
# GLEW's header cannot share a translation unit with Qt's for OpenGL.
set_source_files_properties(render/offscreen_window.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(voxlens_gui PRIVATE <QtWidgets> <filesystem> <variant>)
endif()

set(resources "${PROJECT_SOURCE_DIR}/resources")
file(GLOB_RECURSE resource_files CONFIGURE_DEPENDS "${resources}/*.svg" "${resources}/*.qss" "${resources}/*.json")
qt_add_resources(voxlens_gui voxlens_resources PREFIX /voxlens BASE "${resources}" FILES ${resource_files})

file(GLOB_RECURSE manual CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*")
qt_add_resources(voxlens_gui voxlens_manual PREFIX /manual BASE "${PROJECT_SOURCE_DIR}"
  FILES "${PROJECT_SOURCE_DIR}/README.md" ${manual})
