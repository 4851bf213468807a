add_executable(recipe-tests shipped_recipes_test.cpp)
target_link_libraries(recipe-tests PRIVATE voxlens_compute voxlens_io GTest::gmock_main)
target_compile_definitions(recipe-tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(recipe-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS recipes)
