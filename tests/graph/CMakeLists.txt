foreach(topic building bytes constants fusion layouts networks random running views)
  fragkit_test(graph-${topic} ${topic}.c LIBRARIES fragkit-test-graphs)
endforeach()
fragkit_test_variant(graph-bytes-es2 graph-bytes ENVIRONMENT ${bare_es2})
fragkit_test_variant(graph-views-uniform-sizes graph-views ENVIRONMENT FRAGKIT_TEST_UNIFORM_SIZES=1
                     LABELS extended)

fragkit_test_of_folders(graph-planning planning.c graph/build graph/plan ops fk_embedded_ops
                        fk_embedded_phases dispatch LIBRARIES fragkit-generator PkgConfig::CMOCKA)

if(HOST_GL_FOUND)
  fragkit_test(graph-embedding embedding.c LIBRARIES fragkit-test-host)
else()
  fragkit_skipped_test(graph-embedding "libegl-dev and libgles-dev")
endif()

add_test(NAME sample-graph COMMAND sample-graph)
set_tests_properties(sample-graph PROPERTIES PASS_REGULAR_EXPRESSION
                                             "1 pass;[^\n]*\n0 4 0 10\n0 40 0 100\n$")

add_test(NAME graph-is-linked-only-if-used
         COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DWITH=$<TARGET_FILE:sample-graph>"
                 "-DWITHOUT=$<TARGET_FILE:sample-first-kernel>"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/Symbols.cmake")
