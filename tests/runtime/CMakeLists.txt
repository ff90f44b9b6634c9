foreach(suite tensors kernels layouts lists bytes)
  fragkit_test(runtime-${suite} ${suite}.c LIBRARIES fragkit-test-handles)
endforeach()
fragkit_test_variant(runtime-bytes-es2 runtime-bytes ENVIRONMENT ${bare_es2})
foreach(suite results programs)
  fragkit_test(runtime-shared-${suite} shared_${suite}.c fresh_devices.c
               LIBRARIES fragkit-test-handles fragkit-test-graphs)
endforeach()
foreach(suite vectors linear primitives scatter parts)
  fragkit_test(runtime-${suite} ${suite}.c LIBRARIES fragkit-test-handles fragkit-test-graphs
               LABELS extended)
  fragkit_test_variant(runtime-${suite}-es2 runtime-${suite} ENVIRONMENT ${es2} LABELS extended)
  fragkit_test_variant(runtime-${suite}-brief runtime-${suite} ENVIRONMENT FRAGKIT_TEST_SCALE=0.2)
  fragkit_test_variant(runtime-${suite}-brief-es2 runtime-${suite}
                       ENVIRONMENT ${bare_es2} FRAGKIT_TEST_SCALE=0.1 FRAGKIT_TEST_SHARE=3)
endforeach()

if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(runtime-host "libegl-dev and libgles-dev")
  return()
endif()

foreach(suite allocations devices faults simulation)
  fragkit_test(runtime-${suite} ${suite}.c LIBRARIES fragkit-test-host Threads::Threads)
endforeach()
foreach(suite pixels readback show)
  fragkit_test(runtime-${suite} ${suite}.c pictures.c LIBRARIES fragkit-test-host)
  fragkit_test_variant(runtime-${suite}-es2 runtime-${suite} everywhere ENVIRONMENT ${bare_es2})
endforeach()
fragkit_test(runtime-endurance endurance.c LIBRARIES fragkit-test-host LABELS extended)
target_compile_definitions(test-runtime-simulation
                           PRIVATE KERNEL_FOLDER="${PROJECT_SOURCE_DIR}/samples/kernels")
fragkit_test_variant(runtime-simulation-es2 runtime-simulation ENVIRONMENT ${bare_es2})
fragkit_start_early(runtime-allocations runtime-endurance)
