fragkit_test(bench-checks checks.c)
target_link_libraries(test-bench-checks PRIVATE fragkit-workloads)

# The benchmark checks every element of its results, so a short run is a test at full size.
add_test(NAME bench-workloads
         COMMAND "${CMAKE_COMMAND}" -DBENCH=$<TARGET_FILE:fragkit-bench>
                 "-DWORKLOADS=${PROJECT_SOURCE_DIR}/bench/peers/workloads.json" -P
                 "${CMAKE_CURRENT_SOURCE_DIR}/workloads.cmake")
add_test(NAME bench-odd-sizes COMMAND fragkit-bench --budget 1 --only odd,kernels,checks)
set_tests_properties(bench-odd-sizes PROPERTIES LABELS extended)

if(TARGET replay-peer)
  foreach(part pictures fluid deposit primitives)
    add_test(NAME bench-${part} COMMAND fragkit-bench --quick --only ${part})
  endforeach()
endif()

find_program(TEST_NODE node)
if(TEST_NODE)
  fragkit_command_test(bench-report "${TEST_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/report.mjs" LABELS extended)
else()
  fragkit_skipped_test(bench-report nodejs extended)
endif()
