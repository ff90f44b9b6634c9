fragkit_test(behaviour behaviour.c scenarios.c)
fragkit_test(behaviour-sizes sizes.c)

# The same suite in two more contexts. It checks that it got the one that is named.
fragkit_test_variant(
  behaviour-es2 behaviour
  ENVIRONMENT FRAGKIT_TEST_CONTEXT=es2 MESA_GLES_VERSION_OVERRIDE=2.0
              "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float -GL_OES_texture_half_float")
fragkit_test_variant(
  behaviour-softpipe behaviour
  ENVIRONMENT FRAGKIT_TEST_CONTEXT=softpipe LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe)
