if(NOT TEST_PYTHON)
  fragkit_skipped_test(docs python3)
  return()
endif()
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

fragkit_python_test(docs-references references.py)
fragkit_python_test(docs-commands commands.py $<TARGET_FILE_DIR:fragkit-command>)
fragkit_python_test(docs-samples commands.py $<TARGET_FILE_DIR:fragkit-command> --samples)

# The other tests take the examples from files.
set(examples "${CMAKE_CURRENT_BINARY_DIR}/examples")
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(
  OUTPUT examples.stamp
  COMMAND "${TEST_PYTHON}" -B "${here}/manual.py" "${examples}"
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
docs_test(models fragkit::onnx)
target_compile_definitions(test-docs-models PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples")
if(HOST_GL_FOUND)
  foreach(page api transfers)
    docs_test(${page} PkgConfig::HOST_GL)
    target_sources(test-docs-${page} PRIVATE "${PROJECT_SOURCE_DIR}/samples/host_context.c")
    target_include_directories(test-docs-${page} PRIVATE "${PROJECT_SOURCE_DIR}/samples")
  endforeach()
else()
  fragkit_skipped_test(docs-api "libegl-dev and libgles-dev")
endif()

# What links this build's libraries needs its sanitizers.
get_directory_property(link_options LINK_OPTIONS)
list(JOIN link_options " " link_options)

# docs_script(NAME [ARGUMENT...] [LABELS label...])
function(docs_script name)
  fragkit_command_test(
    docs-${name} "${here}/${name}.sh" $<TARGET_FILE:fragkit-command> ${ARGN}
    ENVIRONMENT "EXAMPLES=${examples}" "CC=${CMAKE_C_COMPILER}" "LDFLAGS=${link_options}")
endfunction()

docs_script(additions $<TARGET_OBJECTS:fragkit-command> $<TARGET_FILE:fragkit-embed> $<TARGET_FILE:fragkit-selftest>
            $<TARGET_FILE:fragkit-files> $<TARGET_FILE:fragkit-onnx> $<TARGET_FILE:fragkit> $<TARGET_FILE:fragkit-generator>)
if(FRAGKIT_INSTALL)
  docs_script(installed "${PROJECT_BINARY_DIR}")
else()
  fragkit_skipped_test(docs-installed FRAGKIT_INSTALL)
endif()
docs_script(toolchains LABELS extended)
