add_library(fragkit-test-ops STATIC support.c tuning.c)
target_link_libraries(fragkit-test-ops PUBLIC fragkit-test-support PRIVATE fragkit-glad)

# Each other file tests one family of operators, as test-ops-FAMILY.
file(GLOB families CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(REMOVE_ITEM families support.c tuning.c)
foreach(file IN LISTS families)
  get_filename_component(family "${file}" NAME_WE)
  fragkit_test(ops-${family} ${file})
  target_link_libraries(test-ops-${family} PRIVATE fragkit-test-ops)
endforeach()

set(es2 FRAGKIT_TEST_CONTEXT=es2 MESA_GLES_VERSION_OVERRIDE=2.0
        "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float -GL_OES_texture_half_float")
fragkit_test_variant(ops-faults-es2 ops-faults ENVIRONMENT ${es2})
fragkit_test_variant(ops-integers-es2 ops-integers ENVIRONMENT ${es2})
fragkit_test_variant(ops-network-es2 ops-network ENVIRONMENT ${es2} ARGUMENTS any_mean)
fragkit_test_variant(ops-unary-es2 ops-unary ENVIRONMENT ${es2} ARGUMENTS angles)

# softpipe divides with the processor's own instruction, which traps.
fragkit_test_variant(ops-integers-softpipe ops-integers ARGUMENTS ends_of_the_range wraps
                     ENVIRONMENT LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe)
