function(fragkit_embed_test name)
  fragkit_test(embed-${name} ${name}.c ${ARGN} LIBRARIES fragkit-test-shell)
  target_compile_definitions(test-embed-${name} PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
                                                        SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

fragkit_test(embed-templates templates.c in_memory.c LIBRARIES fragkit-embed)
fragkit_test(embed-minify minify.c in_memory.c LIBRARIES fragkit-embed)
fragkit_embed_test(command)
fragkit_embed_test(compilers)
fragkit_embed_test(build LABELS extended)

set(fragkit $<TARGET_FILE:fragkit-command>)
fragkit_python_test(embed-tokens check_tokens.py ${fragkit})
fragkit_python_test(embed-literals check_literals.py ${fragkit})
fragkit_python_test(embed-depfile-make check_depfiles.py ${fragkit} make)
fragkit_python_test(embed-depfile-ninja check_depfiles.py ${fragkit} ninja LABELS extended)

add_test(NAME sample-embed COMMAND sample-embed scale_f16)
set_tests_properties(sample-embed PROPERTIES PASS_REGULAR_EXPRESSION "^enable f16;@group")
