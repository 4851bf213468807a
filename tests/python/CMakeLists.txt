file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name "${module}" NAME_WE)
  string(REPLACE "test_" "python." name "${name}")
  add_test(NAME ${name} COMMAND "${VOXLENS_PYTHON}" -B -m pytest -q -p no:cacheprovider "${module}")
  set_tests_properties(${name} PROPERTIES LABELS python TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;VOXLENS_BUILD=${PROJECT_BINARY_DIR};PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
endforeach()
