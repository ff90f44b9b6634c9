# The test PHASE-NAME is the file PHASE/NAME.c.
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.c)
foreach(file IN LISTS files)
  string(REGEX REPLACE "\\.c$" "" name "${file}")
  string(REGEX REPLACE "[/_]" - name "${name}")
  fragkit_test(${name} ${file} LIBRARIES fragkit-test-graphs)
endforeach()

fragkit_test_variant(simplify-zero-es2 simplify-zero filling filled ENVIRONMENT ${es2})
foreach(context es2 softpipe)
  foreach(suite arrays floats powers)
    fragkit_test_variant(lower-${suite}-${context} lower-${suite} ENVIRONMENT ${${context}})
  endforeach()
  fragkit_test_variant(lower-builtins-${context} lower-builtins hyperbolic least_int
                       ENVIRONMENT ${${context}})
endforeach()

# Its expected values are computed by the same text as C.
target_compile_options(test-lower-floats PRIVATE -ffp-contract=off)

find_program(SPIRV_VAL spirv-val)
find_program(SPIRV_CROSS spirv-cross)
if(GLSLANG_VALIDATOR AND SPIRV_VAL AND SPIRV_CROSS)
  target_compile_definitions(
    test-lower-spirv PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}" SPIRV_VAL="${SPIRV_VAL}"
                             SPIRV_CROSS="${SPIRV_CROSS}" SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
endif()
