fragkit_test(sizes-text text.c)
fragkit_test(sizes-results results.c devices.c ../runtime/handles.c)
fragkit_test(sizes-programs programs.c devices.c ../runtime/handles.c)
target_link_libraries(test-sizes-results PRIVATE fragkit-test-ops)
target_link_libraries(test-sizes-programs PRIVATE fragkit-test-ops)

# Views, internal layouts and block kernels once more, against the same expected values.
foreach(suite graph-views layout-quads ops-blocks)
  fragkit_test_variant(${suite}-uniform-sizes ${suite} ENVIRONMENT FRAGKIT_TEST_UNIFORM_SIZES=1
                       LABELS extended)
endforeach()
