add_test(NAME sample-first-kernel COMMAND sample-first-kernel)
add_test(NAME sample-custom-routines COMMAND sample-custom-routines)
set_tests_properties(sample-first-kernel PROPERTIES PASS_REGULAR_EXPRESSION
                                                    "^12 24 36\n18 30 42\n$")
set_tests_properties(sample-custom-routines PROPERTIES PASS_REGULAR_EXPRESSION "^21 38 77\n$")

fragkit_test(sample-pictures pictures.c)
target_link_libraries(test-sample-pictures PRIVATE fragkit-files)
target_compile_definitions(
  test-sample-pictures PRIVATE SAMPLE_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                               PICTURE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
fragkit_test_variant(sample-pictures-es2 sample-pictures ENVIRONMENT ${es2})

fragkit_python_test(sample-results results.py $<TARGET_FILE_DIR:fragkit-command>)

if(HOST_GL_FOUND)
  add_test(NAME sample-generator-only-symbols
           COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}"
                   "-DPROGRAM=$<TARGET_FILE:sample-generator-only>"
                   "-DFILES=$<TARGET_FILE:fragkit-files>"
                   "-DRUNTIME=$<TARGET_FILE:fragkit>" -P "${CMAKE_CURRENT_SOURCE_DIR}/Symbols.cmake")
else()
  fragkit_skipped_test(sample-generator-only-symbols "libegl-dev and libgles-dev")
endif()

if(XVFB_RUN AND HOST_GL_FOUND AND HOST_GLFW_FOUND)
  fragkit_test_program(test-sample-window window.c LIBRARIES fragkit-test-support fragkit-files)
  get_target_property(folders test-sample-pictures COMPILE_DEFINITIONS)
  target_compile_definitions(test-sample-window PRIVATE ${folders})
  # glfwTerminate unloads the driver, whose globals then look like leaks.
  fragkit_command_test(sample-window "${XVFB_RUN}" -a $<TARGET_FILE:test-sample-window>
                       ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 LABELS extended)
else()
  fragkit_skipped_test(sample-window "xvfb, libglfw3-dev and libgles-dev" extended)
endif()
