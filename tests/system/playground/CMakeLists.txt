# It shares its Emscripten build with the suite `web`. Whichever comes first makes it.
add_test(NAME playground COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}/web"
                                 -DFRAGKIT_WERROR=${FRAGKIT_WERROR})
set_tests_properties(playground PROPERTIES LABELS extended SKIP_RETURN_CODE 77 RUN_SERIAL ON
                                           TIMEOUT 1200)
