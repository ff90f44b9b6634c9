foreach(suite builtins control depth arrays refusals)
  fragkit_test(lower-${suite} ${suite}.c)
endforeach()

find_program(SPIRV_VAL spirv-val)
find_program(SPIRV_CROSS spirv-cross)
fragkit_test(lower-spirv spirv.c)
if(GLSLANG_VALIDATOR AND SPIRV_VAL AND SPIRV_CROSS)
  target_compile_definitions(
    test-lower-spirv PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}" SPIRV_VAL="${SPIRV_VAL}"
                             SPIRV_CROSS="${SPIRV_CROSS}" SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
endif()
