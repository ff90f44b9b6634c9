include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
find_package(Threads REQUIRED)

# Mesa reads these once for a process, so each older kind of device needs a run of its own.
set(es30 MESA_GLES_VERSION_OVERRIDE=3.0)
set(es20 MESA_GLES_VERSION_OVERRIDE=2.0)
set(bare_es20 ${es20} "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float -GL_OES_texture_half_float")

fragkit_test(runtime-tensors tensors.c handles.c)
fragkit_test(runtime-kernels kernels.c handles.c)
fragkit_test(runtime-parameters parameters.c handles.c)
fragkit_test(runtime-layouts layouts.c handles.c)
fragkit_test(runtime-lists lists.c handles.c)
fragkit_test(runtime-pictures pictures.c handles.c)
fragkit_test_variant(runtime-pictures-es2 runtime-pictures ENVIRONMENT ${bare_es20}
                     ARGUMENTS without_float_textures)

if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(runtime-host "libegl-dev and libgles-dev")
  return()
endif()

add_library(fragkit-test-host STATIC handles.c host.c mock.c)
target_link_libraries(fragkit-test-host PUBLIC fragkit-test-support fragkit-glad PkgConfig::HOST_GL)
foreach(suite devices faults host_state host_textures simulation)
  string(REPLACE _ - name runtime-${suite})
  fragkit_test(${name} ${suite}.c)
  target_link_libraries(test-${name} PRIVATE fragkit-test-host)
endforeach()
target_link_libraries(test-runtime-devices PRIVATE Threads::Threads)
target_link_libraries(test-runtime-host-textures PRIVATE sample-camera-pipeline)
target_compile_definitions(test-runtime-simulation
                           PRIVATE KERNEL_FOLDER="${PROJECT_SOURCE_DIR}/samples/kernels")

fragkit_test_variant(runtime-host-state-es2 runtime-host-state ENVIRONMENT ${es20})
fragkit_test_variant(runtime-host-textures-es3.0 runtime-host-textures ENVIRONMENT ${es30})
fragkit_test_variant(runtime-host-textures-es2 runtime-host-textures ENVIRONMENT ${bare_es20})
fragkit_test_variant(runtime-simulation-es2 runtime-simulation ENVIRONMENT ${bare_es20})

find_program(XVFB_RUN xvfb-run)
if(XVFB_RUN AND HOST_GLFW_FOUND AND FRAGKIT_GLFW)
  add_executable(test-runtime-glfw glfw.c)
  target_link_libraries(test-runtime-glfw PRIVATE fragkit-test-host PkgConfig::HOST_GLFW)
  set_target_properties(test-runtime-glfw PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                     "${PROJECT_BINARY_DIR}/tests/bin")
  add_test(NAME runtime-glfw COMMAND "${XVFB_RUN}" -a $<TARGET_FILE:test-runtime-glfw>)
  set_tests_properties(runtime-glfw PROPERTIES LABELS extended SKIP_RETURN_CODE 77)
else()
  fragkit_skipped_test(runtime-glfw "xvfb and libglfw3-dev" extended)
endif()
