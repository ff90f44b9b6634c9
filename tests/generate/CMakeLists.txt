fragkit_test(generate-shader shader.c)
fragkit_test(generate-stalls stalls.c LABELS extended)
fragkit_test_variant(generate-stalls-es2 generate-stalls ENVIRONMENT ${es2})

# It needs only the generator, so that a build for ThreadSanitizer is short.
fragkit_test_program(test-generate-threads threads.c LIBRARIES fragkit::generator PkgConfig::CMOCKA
                     Threads::Threads)
fragkit_test_variant(generate-threads generate-threads)
