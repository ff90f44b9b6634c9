fragkit_test(safe safe.c)
fragkit_test(check check.c)
fragkit_test(loop-budget loop_budget.c)
fragkit_test(proofs proofs.c)
fragkit_test(defaults defaults.c)
fragkit_test(watching watching.c)
target_link_libraries(test-watching PRIVATE fragkit-test-bench)

# A true ES 2.0 context has no queries and one attachment, so its reports are read back whole.
foreach(suite defaults watching)
  fragkit_test_variant(${suite}-es2 ${suite} ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=2.0)
endforeach()
