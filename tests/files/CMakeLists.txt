add_executable(copy-tensor copy_tensor.c)
target_link_libraries(copy-tensor PRIVATE fragkit-files)
set_target_properties(copy-tensor PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                             "${PROJECT_BINARY_DIR}/tests/bin")

# Debian's modules belong to Debian's Python, which need not be the first on PATH.
find_program(FILES_PYTHON python3 HINTS /usr/bin)
if(FILES_PYTHON)
  add_test(NAME files COMMAND "${FILES_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/other_writers.py"
                              $<TARGET_FILE:copy-tensor> $<TARGET_FILE:fragkit-command>)
  set_tests_properties(files PROPERTIES SKIP_RETURN_CODE 77)
else()
  include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
  fragkit_skipped_test(files python3-numpy)
endif()
