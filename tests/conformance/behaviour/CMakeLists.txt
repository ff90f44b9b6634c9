fragkit_test(behaviour behaviour.c scenarios.c LABELS extended)
fragkit_test(behaviour-sizes sizes.c)

# The same suite in two more contexts. It checks that it got the one that is named.
fragkit_test_variant(behaviour-es2 behaviour ENVIRONMENT FRAGKIT_TEST_CONTEXT=es2 ${bare_es2})
fragkit_test_variant(behaviour-softpipe behaviour ENVIRONMENT FRAGKIT_TEST_CONTEXT=softpipe
                     ${softpipe})
fragkit_start_early(behaviour behaviour-es2 behaviour-softpipe)

# With positions from gl_FragCoord, and on ES 1.00 thick viewports.
fragkit_test_variant(behaviour-sizes-mali behaviour-sizes ENVIRONMENT force_gl_renderer=Mali-G52
                     GALLIVM_PERF=nopt LABELS extended)
