find_package(PNG REQUIRED)
pkg_check_modules(CJSON QUIET IMPORTED_TARGET libcjson)

add_library(fragkit-test-shell STATIC shell.c)
target_link_libraries(fragkit-test-shell PUBLIC fragkit-test-support fragkit-files)
target_compile_definitions(
  fragkit-test-shell
  PUBLIC _XOPEN_SOURCE=700
  PRIVATE COMMAND_DIR="$<TARGET_FILE_DIR:fragkit-command>" SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(fragkit_cli_test name)
  fragkit_test(cli-${name} ${name}.c)
  target_link_libraries(test-cli-${name} PRIVATE fragkit-test-shell ${ARGN})
  add_dependencies(test-cli-${name} fragkit-command)
endfunction()

fragkit_cli_test(formats PNG::PNG)
fragkit_cli_test(usage)
fragkit_cli_test(results)
fragkit_cli_test(run)
fragkit_cli_test(op)
fragkit_cli_test(saving)
if(CJSON_FOUND)
  fragkit_cli_test(gen PkgConfig::CJSON)
else()
  add_test(NAME cli-gen COMMAND sh -c "echo 'skipped: cJSON was not found'; exit 77")
  set_tests_properties(cli-gen PROPERTIES SKIP_RETURN_CODE 77)
endif()
