add_library(fragkit-test-support STATIC suite.c devices.c run.c shaders.c report.c options.c
                                        snippets.c record.c system.c)
target_include_directories(fragkit-test-support PUBLIC .. "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(fragkit-test-support PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(fragkit-test-support PUBLIC PkgConfig::CMOCKA fragkit::fragkit
                      PRIVATE fragkit-glad)

# glslang holds ES 1.00 to Appendix A only when its configuration denies each of these freedoms.
find_program(GLSLANG_VALIDATOR glslangValidator)
if(GLSLANG_VALIDATOR AND NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND "${GLSLANG_VALIDATOR}" -c OUTPUT_VARIABLE limits)
  string(REGEX REPLACE "(Loops|Indexing) 1" "\\1 0" limits "${limits}")
  file(CONFIGURE OUTPUT appendix-a.conf CONTENT "${limits}")
  target_compile_definitions(
    fragkit-test-support PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}"
                                 APPENDIX_A_LIMITS="${CMAKE_CURRENT_BINARY_DIR}/appendix-a.conf")
endif()

add_library(fragkit-test-handles STATIC handles.c)
target_link_libraries(fragkit-test-handles PUBLIC fragkit-test-support)

add_library(fragkit-test-graphs STATIC operators.c forms.c tuning.c bench.c)
target_link_libraries(fragkit-test-graphs PUBLIC fragkit-test-support PRIVATE fragkit-glad)

add_library(fragkit-test-shell STATIC shell.c)
target_link_libraries(fragkit-test-shell PUBLIC fragkit-test-support fragkit-files)
target_compile_definitions(
  fragkit-test-shell
  PUBLIC _XOPEN_SOURCE=700
  PRIVATE COMMAND_DIR="$<TARGET_FILE_DIR:fragkit-command>" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(fragkit-test-shell fragkit-command)

# For tests that play the host, or a driver that fails.
if(HOST_GL_FOUND)
  add_library(fragkit-test-host STATIC host.c mock.c egl_loss.c ledger.c scene.c storage.c)
  target_link_libraries(fragkit-test-host PUBLIC fragkit-test-handles fragkit-glad
                                                 PkgConfig::HOST_GL)
endif()

# fragkit_test_program(TARGET SOURCE... [LIBRARIES library...])
# Builds a program in tests/bin.
function(fragkit_test_program target)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" LIBRARIES)
  add_executable(${target} ${program_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PRIVATE ${program_LIBRARIES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                             "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

# fragkit_command_test(NAME PROGRAM [ARGUMENT...] [ENVIRONMENT name=value...] [LABELS label...])
# Runs a program as the test NAME. Its exit status 77 is a skip.
function(fragkit_command_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "ENVIRONMENT;LABELS")
  add_test(NAME ${name} COMMAND ${test_UNPARSED_ARGUMENTS} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${test_LABELS}" ENVIRONMENT
                                          "${test_ENVIRONMENT}")
endfunction()

# fragkit_test(NAME SOURCE... [LIBRARIES library...] [LABELS label...])
# Builds the target test-NAME, and runs it as the test NAME.
function(fragkit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "LIBRARIES;LABELS")
  fragkit_test_program(test-${name} ${test_UNPARSED_ARGUMENTS} LIBRARIES ${test_LIBRARIES}
                       fragkit-test-support)
  fragkit_command_test(${name} test-${name} LABELS ${test_LABELS})
endfunction()

# fragkit_test_variant(NAME OF [ARGUMENT...] [ENVIRONMENT name=value...] [LABELS label...])
# Runs the program of the test OF once more, as the test NAME.
function(fragkit_test_variant name of)
  fragkit_command_test(${name} test-${of} ${ARGN})
endfunction()

# fragkit_start_early(NAME...)
# For long tests, which would leave the other cores idle if they came last. Only those that take
# every core come before them, with a higher cost.
function(fragkit_start_early)
  set_tests_properties(${ARGN} PROPERTIES COST 500)
endfunction()

# fragkit_skipped_test(NAME PACKAGES [LABEL...])
# Stands in for a test whose packages are missing, so that it shows as skipped.
function(fragkit_skipped_test name packages)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: needs ${packages}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped" LABELS "${ARGN}")
endfunction()

# fragkit_python_test(NAME SCRIPT [ARGUMENT...] [ENVIRONMENT name=value...] [LABELS label...])
function(fragkit_python_test name script)
  if(TEST_PYTHON)
    fragkit_command_test(${name} "${TEST_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  else()
    fragkit_skipped_test(${name} python3)
  endif()
endfunction()

# fragkit_test_of_folders(NAME SOURCE FOLDER... [LIBRARIES library...])
# As fragkit_test, but of the libraries it links only the objects that these folders of src have. So
# it fails to build if they need any other.
function(fragkit_test_of_folders name source)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" LIBRARIES)
  list(JOIN test_UNPARSED_ARGUMENTS "|" folders)
  set(objects "$<TARGET_OBJECTS:fragkit>$<SEMICOLON>$<TARGET_OBJECTS:fragkit-generator>")
  add_executable(test-${name} ${source})
  add_dependencies(test-${name} fragkit)
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${PROJECT_BINARY_DIR}/tests/bin")
  target_link_libraries(test-${name} PRIVATE "$<FILTER:${objects},INCLUDE,[.]dir/([^/]+/)?(__/)?(${folders})[/.]>"
                                             ${test_LIBRARIES} ${math_library})
  target_include_directories(test-${name} PRIVATE "${PROJECT_SOURCE_DIR}/src"
                                                  "${PROJECT_SOURCE_DIR}/include")
  fragkit_command_test(${name} test-${name})
endfunction()
