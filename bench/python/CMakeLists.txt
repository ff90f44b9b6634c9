if(NOT TARGET fragkit-python)
  return()
endif()

add_library(bench-small-runs MODULE EXCLUDE_FROM_ALL small_runs.c)
target_link_libraries(bench-small-runs PRIVATE fragkit::fragkit)

add_custom_target(
  bench-python
  COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python" "${TEST_PYTHON}"
          -B "${CMAKE_CURRENT_SOURCE_DIR}/run_overhead.py" $<TARGET_FILE:bench-small-runs>
  USES_TERMINAL VERBATIM)
add_dependencies(bench-python bench-small-runs fragkit-python)
