add_executable(library-tests library_test.cpp)
target_link_libraries(library-tests PRIVATE Voxlens::io voxlens_platform GTest::gmock_main)
add_test(NAME package.library COMMAND library-tests)

add_test(NAME package.install
  COMMAND "${VOXLENS_PYTHON}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/test_install.py")
set_tests_properties(package.install PROPERTIES
  ENVIRONMENT "VOXLENS_BUILD=${PROJECT_BINARY_DIR};CXXFLAGS=${CMAKE_CXX_FLAGS};PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
set_tests_properties(package.library package.install PROPERTIES LABELS package)
