add_executable(copy-tensor copy_tensor.c)
target_link_libraries(copy-tensor PRIVATE fragkit-files)
set_target_properties(copy-tensor PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                             "${PROJECT_BINARY_DIR}/tests/bin")

# Debian's modules belong to Debian's Python, which need not be the first on PATH.
find_program(FILES_PYTHON python3 HINTS /usr/bin)
include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
function(fragkit_files_test name script)
  if(FILES_PYTHON)
    add_test(NAME ${name} COMMAND "${FILES_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
                                  $<TARGET_FILE:copy-tensor> $<TARGET_FILE:fragkit-command>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  else()
    fragkit_skipped_test(${name} python3)
  endif()
endfunction()

fragkit_files_test(files other_writers.py)
fragkit_files_test(files-pictures pictures.py)
# Once more on OpenGL ES 2.0 with no float textures, where values pass through bytes.
fragkit_files_test(files-pictures-es2 pictures.py)
set(bare_es20 MESA_GLES_VERSION_OVERRIDE=2.0
              "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float -GL_OES_texture_half_float")
set_tests_properties(files-pictures-es2 PROPERTIES ENVIRONMENT "${bare_es20}")
