if(HOST_GL_FOUND)
  find_path(GLES_HEADERS GLES3/gl32.h HINTS ${HOST_GL_INCLUDE_DIRS} REQUIRED)
  fragkit_test(drivers-loading loading.c LIBRARIES fragkit-test-host)
  target_compile_definitions(test-drivers-loading PRIVATE GLES_HEADERS="${GLES_HEADERS}")
  foreach(version 2.0 3.0 3.1)
    fragkit_test_variant(drivers-loading-es${version} drivers-loading
                         ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=${version})
  endforeach()
else()
  fragkit_skipped_test(drivers-loading "libegl-dev and libgles-dev")
endif()

# The suites on other drivers. Each driver takes another share of the cases, so that together they
# reach more of them.
set(scripts "${PROJECT_SOURCE_DIR}/scripts/drivers")
set(drivers mesa25 zink angle)

# driver_test(DRIVER NAME SCALE COMMAND...)
function(driver_test driver name scale)
  list(FIND drivers ${driver} share)
  fragkit_command_test(
    ${driver}-${name} "${CMAKE_CURRENT_SOURCE_DIR}/scaled.sh" ${scale} "${scripts}/run" ${driver} ${ARGN}
    ENVIRONMENT FRAGKIT_TEST_SHARE=${share} "FRAGKIT_BUILD_DIR=${PROJECT_BINARY_DIR}"
                "FRAGKIT_ONNX_DATA=${FRAGKIT_ONNX_DATA}" GALLIVM_PERF=nopt
    LABELS extended drivers)
  set_tests_properties(${driver}-${name} PROPERTIES FIXTURES_REQUIRED ${driver} TIMEOUT 600)
endfunction()

# driver_suites(DRIVER SCALE SUITE...)
function(driver_suites driver scale)
  foreach(suite IN LISTS ARGN)
    driver_test(${driver} ${suite} ${scale} $<TARGET_FILE:test-${suite}>)
  endforeach()
endfunction()

# driver_onnx(DRIVER SCALE CONTEXT [OPTION])
function(driver_onnx driver scale context)
  if(TEST_PYTHON)
    driver_test(${driver} onnx-${context} ${scale} "${TEST_PYTHON}" -B
                "${PROJECT_SOURCE_DIR}/tests/conformance/onnx/conformance.py" ${context} ${ARGN})
  else()
    fragkit_skipped_test(${driver}-onnx-${context} python3 extended drivers)
  endif()
endfunction()

foreach(driver IN LISTS drivers)
  fragkit_command_test(${driver}-setup "${scripts}/setup" ${driver} LABELS extended drivers)
  set_tests_properties(${driver}-setup PROPERTIES FIXTURES_SETUP ${driver})
endforeach()

get_directory_property(operators DIRECTORY "${PROJECT_SOURCE_DIR}/tests/ops" DEFINITION operator_suites)
list(APPEND operators graph-networks)

driver_suites(mesa25 0.1 behaviour ${operators})
driver_onnx(mesa25 0.06 es300)
driver_onnx(mesa25 0.06 es2)

driver_suites(zink 0.05 behaviour ${operators})
driver_onnx(zink 0.05 es300)
driver_onnx(zink 0.05 gl330)

# ANGLE differs most, and compiles fastest. It has no desktop GL, and so no gl330.
driver_suites(angle 0.2 behaviour ${operators})
driver_suites(angle 1 exec-defaults guard-check lower-builtins lower-choices
              floats-fast-math lower-floats)
driver_onnx(angle 0.2 es300)
driver_onnx(angle 0.2 es2 --only-target)
if(HOST_GL_FOUND)
  driver_suites(angle 1 drivers-loading gl-host-state gl-stacks)
  foreach(driver IN LISTS drivers)
    driver_test(${driver} gl-binaries 1 $<TARGET_FILE:test-gl-binaries> a_later checker does_not_work)
  endforeach()
endif()
