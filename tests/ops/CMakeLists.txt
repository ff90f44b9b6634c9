# Each file tests one family of operators, and then a part of its cases with minified shaders.
set(a_fifth FRAGKIT_TEST_SCALE=0.2)
file(GLOB families CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
foreach(file IN LISTS families)
  get_filename_component(family "${file}" NAME_WE)
  fragkit_test(ops-${family} ${file} LIBRARIES fragkit-test-graphs)
  list(APPEND operator_suites ops-${family}) # for tests/system/drivers
  # Each shader is drawn once, so llvmpipe's last optimiser, LLVM's, would take 40% of the time for
  # nothing. The repeats and ONNX's tests keep it.
  set_tests_properties(ops-${family} PROPERTIES ENVIRONMENT GALLIVM_PERF=nopt)
  fragkit_test_variant(ops-${family}-minified ops-${family} ENVIRONMENT FRAGKIT_TEST_MINIFY=1
                       ${a_fifth} LABELS extended)
endforeach()
set(block_suites ops-product_blocks ops-conv_blocks)
foreach(suite IN LISTS block_suites)
  fragkit_test_variant(${suite}-uniform-sizes ${suite} ENVIRONMENT FRAGKIT_TEST_UNIFORM_SIZES=1
                       ${a_fifth} LABELS extended)
endforeach()
fragkit_test_variant(ops-bytes-uniform-sizes ops-bytes ENVIRONMENT FRAGKIT_TEST_UNIFORM_SIZES=1
                     GALLIVM_PERF=nopt LABELS extended)

set(in_es2 ENVIRONMENT ${bare_es2})
fragkit_test_variant(ops-doubles-es2 ops-doubles ${in_es2})
fragkit_test_variant(ops-faults-es2 ops-faults ${in_es2})
fragkit_test_variant(ops-integers-es2 ops-integers ${in_es2})
fragkit_test_variant(ops-normalization-es2 ops-normalization any_mean ${in_es2})
fragkit_test_variant(ops-unary-es2 ops-unary angles ${in_es2})

# softpipe divides with the processor's own instruction, which traps.
fragkit_test_variant(ops-integers-softpipe ops-integers ends_of_the_range wraps
                     ENVIRONMENT ${softpipe})

# As planned for GPUs, whose kernels are written otherwise.
set(as_mali force_gl_renderer=Mali-G52 GALLIVM_PERF=nopt)
set(as_pi4 "force_gl_renderer=V3D 4.2" GALLIVM_PERF=nopt)
foreach(suite IN LISTS block_suites)
  fragkit_test_variant(${suite}-mali ${suite} ENVIRONMENT ${as_mali} LABELS extended)
  fragkit_test_variant(${suite}-pi4 ${suite} ENVIRONMENT ${as_pi4} FRAGKIT_TEST_SCALE=0.4 LABELS extended)
endforeach()
foreach(family reduction window)
  fragkit_test_variant(ops-${family}-mali ops-${family} ENVIRONMENT ${as_mali} FRAGKIT_TEST_SCALE=0.3
                       LABELS extended)
endforeach()
