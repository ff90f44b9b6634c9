fragkit_test(codegen-blocks blocks.c LIBRARIES fragkit-test-graphs)
fragkit_test(codegen-catalogue catalogue.c probes.c)
fragkit_test(codegen-corners corners.c)
