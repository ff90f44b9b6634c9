include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")

function(fragkit_embed_test name)
  fragkit_test(embed-${name} ${name}.c ${ARGN})
  target_link_libraries(test-embed-${name} PRIVATE fragkit-embed fragkit-test-shell)
  target_compile_definitions(test-embed-${name} PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
                                                        SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_dependencies(test-embed-${name} fragkit-command)
endfunction()

fragkit_embed_test(templates in_memory.c)
fragkit_embed_test(minify in_memory.c)
fragkit_embed_test(command)
fragkit_embed_test(compilers)
fragkit_embed_test(build LABELS extended)

find_program(EMBED_PYTHON python3 HINTS /usr/bin)
function(fragkit_embed_script name script)
  if(EMBED_PYTHON)
    add_test(NAME embed-${name} COMMAND "${EMBED_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
                                        $<TARGET_FILE:fragkit-command> ${ARGN})
    set_tests_properties(embed-${name} PROPERTIES SKIP_RETURN_CODE 77)
  else()
    fragkit_skipped_test(embed-${name} python3)
  endif()
endfunction()

fragkit_embed_script(tokens check_tokens.py)
fragkit_embed_script(literals check_literals.py)
fragkit_embed_script(depfile-make check_depfiles.py make)
fragkit_embed_script(depfile-ninja check_depfiles.py ninja)
set_tests_properties(embed-depfile-ninja PROPERTIES LABELS extended)

add_test(NAME sample-embed COMMAND sample-embed scale_f16)
set_tests_properties(sample-embed PROPERTIES PASS_REGULAR_EXPRESSION "^enable f16;@group")
