include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
find_package(Threads REQUIRED)

# It needs only the generator, so that a build for ThreadSanitizer is short.
add_executable(test-faults-threads threads.c)
target_link_libraries(test-faults-threads PRIVATE fragkit::generator PkgConfig::CMOCKA
                                                  Threads::Threads)
set_target_properties(test-faults-threads PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                     "${PROJECT_BINARY_DIR}/tests/bin")
fragkit_test_variant(faults-threads faults-threads)

if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(faults-host "libegl-dev and libgles-dev")
  return()
endif()

add_library(fragkit-test-faults STATIC egl_loss.c ledger.c scene.c)
target_link_libraries(fragkit-test-faults PUBLIC fragkit-test-host)
foreach(suite allocations driver dropped pool watchdog)
  fragkit_test(faults-${suite} ${suite}.c)
  target_link_libraries(test-faults-${suite} PRIVATE fragkit-test-faults)
endforeach()
fragkit_test(faults-endurance endurance.c LABELS extended)
target_link_libraries(test-faults-endurance PRIVATE fragkit-test-faults)

fragkit_test_variant(faults-loss-es2 faults-driver ARGUMENTS a_loss
                     ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=2.0)
fragkit_test_variant(
  faults-watchdog-es2 faults-watchdog
  ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=2.0
              "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float -GL_OES_texture_half_float")
