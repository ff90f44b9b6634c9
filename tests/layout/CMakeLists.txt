fragkit_test(layout-resolve resolve.c)
fragkit_test(layout-traits traits.c)
fragkit_test(layout-pack pack.c)
fragkit_test(layout-quads quads.c)
fragkit_test_variant(layout-quads-uniform-sizes layout-quads ENVIRONMENT FRAGKIT_TEST_UNIFORM_SIZES=1
                     LABELS extended)
