fragkit_test(minify-text text.c)
fragkit_test(minify-meaning meaning.c)

# The random kernels and each family of operators once more, against the same expected values.
file(GLOB families CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tests/ops" ../ops/*.c)
list(REMOVE_ITEM families support.c tuning.c)
list(TRANSFORM families REPLACE "(.+)\\.c$" "ops-\\1")
foreach(suite property ${families})
  fragkit_test_variant(${suite}-minified ${suite} ENVIRONMENT FRAGKIT_TEST_MINIFY=1 LABELS extended)
endforeach()
