fragkit_test(exec-parameters parameters.c LIBRARIES fragkit-test-handles)
fragkit_test(exec-defaults defaults.c)
fragkit_test(exec-limited limited.c LIBRARIES fragkit-test-handles)
fragkit_test(exec-watching watching.c LIBRARIES fragkit-test-graphs)

# A true ES 2.0 context has no queries and one attachment, so its reports are read back whole.
foreach(suite exec-defaults exec-watching)
  fragkit_test_variant(${suite}-es2 ${suite} ENVIRONMENT ${es2})
endforeach()

if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(exec-watchdog "libegl-dev and libgles-dev")
  return()
endif()
fragkit_test(exec-watchdog watchdog.c LIBRARIES fragkit-test-host)
fragkit_test_variant(exec-watchdog-es2 exec-watchdog ENVIRONMENT ${bare_es2})
