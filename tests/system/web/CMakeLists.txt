# It makes a build of its own, with Emscripten, and uses every core for that.
add_test(NAME web COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}/web"
                          -DFRAGKIT_WERROR=${FRAGKIT_WERROR})
set_tests_properties(web PROPERTIES LABELS extended SKIP_RETURN_CODE 77 RUN_SERIAL ON TIMEOUT 1200
                                    COST 1000)
