add_library(fragkit-test-support STATIC suite.c devices.c run.c shaders.c report.c options.c)
target_include_directories(fragkit-test-support PUBLIC .. "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(fragkit-test-support PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(fragkit-test-support PUBLIC PkgConfig::CMOCKA fragkit::fragkit
                      PRIVATE fragkit-glad)

# glslang holds ES 1.00 to Appendix A only when its configuration denies each of these freedoms.
find_program(GLSLANG_VALIDATOR glslangValidator)
if(GLSLANG_VALIDATOR)
  execute_process(COMMAND "${GLSLANG_VALIDATOR}" -c OUTPUT_VARIABLE limits)
  string(REGEX REPLACE "(Loops|Indexing) 1" "\\1 0" limits "${limits}")
  file(CONFIGURE OUTPUT appendix-a.conf CONTENT "${limits}")
  target_compile_definitions(
    fragkit-test-support PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}"
                                 APPENDIX_A_LIMITS="${CMAKE_CURRENT_BINARY_DIR}/appendix-a.conf")
endif()

# fragkit_test(NAME SOURCE... [LABELS label...])
# Builds the target test-NAME as tests/bin/test-NAME, and runs it as the test NAME.
function(fragkit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LABELS")
  add_executable(test-${name} ${test_UNPARSED_ARGUMENTS} ${test_SOURCES})
  target_link_libraries(test-${name} PRIVATE fragkit-test-support)
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${PROJECT_BINARY_DIR}/tests/bin")
  fragkit_test_variant(${name} ${name} LABELS ${test_LABELS})
endfunction()

# fragkit_test_variant(NAME OF [ENVIRONMENT name=value...] [ARGUMENTS argument...] [LABELS label...])
# Runs the program of the test OF once more, as the test NAME.
function(fragkit_test_variant name of)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "ENVIRONMENT;ARGUMENTS;LABELS")
  add_test(NAME ${name} COMMAND test-${of} ${test_ARGUMENTS})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${test_LABELS}" ENVIRONMENT
                                          "${test_ENVIRONMENT}")
endfunction()
