foreach(suite builtins control depth arrays refusals floats powers)
  fragkit_test(lower-${suite} ${suite}.c)
endforeach()
# Its expected values are computed by the same text as C.
target_compile_options(test-lower-floats PRIVATE -ffp-contract=off)

set(es2 MESA_GLES_VERSION_OVERRIDE=2.0)
set(softpipe LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe)
foreach(context es2 softpipe)
  foreach(suite arrays floats powers)
    fragkit_test_variant(lower-${suite}-${context} lower-${suite} ENVIRONMENT ${${context}})
  endforeach()
  fragkit_test_variant(lower-builtins-${context} lower-builtins ENVIRONMENT ${${context}}
                       ARGUMENTS hyperbolic)
endforeach()

find_program(SPIRV_VAL spirv-val)
find_program(SPIRV_CROSS spirv-cross)
fragkit_test(lower-spirv spirv.c)
if(GLSLANG_VALIDATOR AND SPIRV_VAL AND SPIRV_CROSS)
  target_compile_definitions(
    test-lower-spirv PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}" SPIRV_VAL="${SPIRV_VAL}"
                             SPIRV_CROSS="${SPIRV_CROSS}" SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
endif()
