include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")

# Debian's modules belong to Debian's Python, which need not be the first on PATH.
find_program(DOCS_PYTHON python3 HINTS /usr/bin)
if(NOT DOCS_PYTHON)
  fragkit_skipped_test(docs python3)
  return()
endif()
set(python "${DOCS_PYTHON}" -B)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_test(NAME docs-references COMMAND ${python} "${here}/references.py")
add_test(NAME docs-commands COMMAND ${python} "${here}/commands.py"
                                    $<TARGET_FILE_DIR:fragkit-command>)
set_tests_properties(docs-commands PROPERTIES SKIP_RETURN_CODE 77)

# The other tests take the examples from files.
set(examples "${CMAKE_CURRENT_BINARY_DIR}/examples")
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(
  OUTPUT examples.stamp
  COMMAND ${python} "${here}/manual.py" "${examples}"
  COMMAND "${CMAKE_COMMAND}" -E touch examples.stamp
  DEPENDS manual.py ${pages}
  VERBATIM)
add_custom_target(docs-examples DEPENDS examples.stamp)

function(docs_test name)
  fragkit_test(docs-${name} ${name}.c)
  add_dependencies(test-docs-${name} docs-examples)
  set_source_files_properties(${name}.c PROPERTIES OBJECT_DEPENDS "${pages}")
  target_include_directories(test-docs-${name} PRIVATE "${examples}")
  target_compile_definitions(test-docs-${name} PRIVATE EXAMPLES="${examples}")
  target_link_libraries(test-docs-${name} PRIVATE ${ARGN})
endfunction()

docs_test(kernels)
docs_test(graphs)
if(HOST_GL_FOUND)
  docs_test(api PkgConfig::HOST_GL)
  target_sources(test-docs-api PRIVATE "${PROJECT_SOURCE_DIR}/samples/host_context.c")
  target_include_directories(test-docs-api PRIVATE "${PROJECT_SOURCE_DIR}/samples")
else()
  fragkit_skipped_test(docs-api "libegl-dev and libgles-dev")
endif()

# What links this build's libraries needs its sanitizers.
get_directory_property(link_options LINK_OPTIONS)
list(JOIN link_options " " link_options)

# docs_script(NAME [ARGUMENT...] [LABELS label...])
function(docs_script name)
  cmake_parse_arguments(PARSE_ARGV 1 script "" "" LABELS)
  add_test(NAME docs-${name} COMMAND "${here}/${name}.sh" $<TARGET_FILE:fragkit-command>
                                     ${script_UNPARSED_ARGUMENTS} COMMAND_EXPAND_LISTS)
  set_tests_properties(
    docs-${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${script_LABELS}" ENVIRONMENT
                            "EXAMPLES=${examples};CC=${CMAKE_C_COMPILER};LDFLAGS=${link_options}")
endfunction()

docs_script(additions $<TARGET_OBJECTS:fragkit-command> $<TARGET_FILE:fragkit-embed>
            $<TARGET_FILE:fragkit-files> $<TARGET_FILE:fragkit> $<TARGET_FILE:fragkit-generator>)
if(FRAGKIT_INSTALL)
  docs_script(installed "${PROJECT_BINARY_DIR}")
else()
  fragkit_skipped_test(docs-installed FRAGKIT_INSTALL)
endif()
docs_script(toolchains LABELS extended)
