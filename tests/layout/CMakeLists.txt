fragkit_test(layout-resolve resolve.c)
fragkit_test(layout-pack pack.c)
fragkit_test(layout-quads quads.c)
