file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name "${module}" NAME_WE)
  string(REPLACE "test_" "cli." name "${name}")
  add_test(NAME ${name} COMMAND "${VOXLENS_PYTHON}" -B -m pytest -q -p no:cacheprovider "${module}")
  set_tests_properties(${name} PROPERTIES
    LABELS cli ENVIRONMENT "VOXLENS_CLI=$<TARGET_FILE:voxlens-cli>;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
endforeach()
