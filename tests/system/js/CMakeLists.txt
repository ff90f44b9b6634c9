# They share their Emscripten build with the suite `web`. Whichever comes first makes it.
foreach(suite package models)
  add_test(NAME js-${suite} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" ${suite}
                                    "${PROJECT_BINARY_DIR}/web" -DFRAGKIT_WERROR=${FRAGKIT_WERROR})
  set_tests_properties(js-${suite} PROPERTIES LABELS extended SKIP_RETURN_CODE 77 RUN_SERIAL ON
                                              TIMEOUT 1200)
endforeach()
