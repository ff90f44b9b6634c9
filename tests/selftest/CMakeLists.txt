if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(selftest "libegl-dev and libgles-dev")
  return()
endif()

fragkit_test(selftest-wrong wrong.c sitting.c LIBRARIES fragkit-selftest fragkit-test-host)

fragkit_test_program(test-selftest-sound sound.c sitting.c LIBRARIES fragkit-selftest
                                                                     fragkit-test-host)
fragkit_test_variant(selftest-es300 selftest-sound es300)
fragkit_test_variant(selftest-bare-es2 selftest-sound es100 ENVIRONMENT ${bare_es2})
fragkit_test_variant(selftest-es100 selftest-sound es100 lowered LABELS extended)
fragkit_test_variant(selftest-gl330 selftest-sound gl330 LABELS extended)
