find_package(Qt6 REQUIRED COMPONENTS Widgets Test)
find_program(XVFB_RUN xvfb-run)

add_library(window_driver STATIC window_driver.cpp)
target_link_libraries(window_driver PUBLIC voxlens_gui Qt6::Test)

foreach(name opening table preview)
  add_executable(${name}-bench ${name}_bench.cpp)
  target_link_libraries(${name}-bench PRIVATE window_driver nlohmann_json::nlohmann_json)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(window-tests main.cpp window_fixture.cpp ${sources})
target_link_libraries(window-tests PRIVATE window_driver GTest::gmock)
target_compile_options(window-tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)  # Halves the time to compile them.
target_compile_definitions(window-tests PRIVATE
  GUI_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
  VOXLENS_CLI="$<TARGET_FILE:voxlens-cli>"
  VOXLENS_WINDOW="$<TARGET_FILE:voxlens>")
add_dependencies(window-tests voxlens voxlens-cli)
if(VOXLENS_PYTHON_PACKAGE)
  target_compile_definitions(window-tests PRIVATE
    VOXLENS_PYTHON="${VOXLENS_PYTHON}" VOXLENS_PYTHON_PATH="${PROJECT_BINARY_DIR}/python")
endif()
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(window-tests PRIVATE <QtWidgets> <QTest> <gmock/gmock.h>)
endif()

# One process and one private display for all: starting them takes longer than most of the tests.
add_test(NAME window
  COMMAND "${XVFB_RUN}" --auto-servernum "--server-args=-screen 0 1600x1000x24" $<TARGET_FILE:window-tests>)
# No session bus: D-Bus would fork to start one, and a forked child can wait for ever on AddressSanitizer's allocator.
set_tests_properties(window PROPERTIES LABELS window TIMEOUT 1200
  ENVIRONMENT "QT_QPA_PLATFORM=xcb;QT_SCALE_FACTOR=1;DBUS_SESSION_BUS_ADDRESS=disabled:")
