fragkit_test_of_folders(gl-alone alone.c gl cache layout base platform LIBRARIES fragkit-glad ${CMAKE_DL_LIBS})

if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(gl "libegl-dev and libgles-dev")
  return()
endif()

foreach(suite binaries boards driver dropped points pool stacks)
  fragkit_test(gl-${suite} ${suite}.c LIBRARIES fragkit-test-host)
endforeach()
fragkit_test(gl-host-state host_state.c blend_and_mask.c LIBRARIES fragkit-test-host)
fragkit_test(gl-host-textures host_textures.c LIBRARIES fragkit-test-host sample-camera-pipeline)

fragkit_test_variant(gl-boards-es2 gl-boards no_run a_skipped skips_long 16_bits thin unrolling open_loop
                     ENVIRONMENT ${bare_es2})
fragkit_test_variant(gl-binaries-gl3.3 gl-binaries gl_needs ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3)
fragkit_test_variant(gl-binaries-es2 gl-binaries checker ENVIRONMENT ${bare_es2})
fragkit_test_variant(gl-loss-es2 gl-driver a_loss ENVIRONMENT ${es2})
fragkit_test_variant(gl-host-state-es2 gl-host-state ENVIRONMENT ${es2})
fragkit_test_variant(gl-host-textures-es3.0 gl-host-textures ENVIRONMENT ${es30})
fragkit_test_variant(gl-host-textures-es2 gl-host-textures ENVIRONMENT ${bare_es2})

if(XVFB_RUN AND HOST_GLFW_FOUND AND FRAGKIT_GLFW)
  fragkit_test_program(test-gl-glfw glfw.c LIBRARIES fragkit-test-host PkgConfig::HOST_GLFW)
  fragkit_command_test(gl-glfw "${XVFB_RUN}" -a $<TARGET_FILE:test-gl-glfw> LABELS extended)
else()
  fragkit_skipped_test(gl-glfw "xvfb and libglfw3-dev" extended)
endif()
