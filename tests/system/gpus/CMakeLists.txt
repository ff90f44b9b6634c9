fragkit_test_program(write-layers layers.c LIBRARIES fragkit::fragkit)
target_include_directories(write-layers PRIVATE "${PROJECT_SOURCE_DIR}/src")

if(NOT HOST_GL_FOUND)
  fragkit_skipped_test(gpus "libegl-dev and libgles-dev" extended)
  return()
endif()
add_library(small-gpu MODULE small_gpu.c)
target_compile_definitions(small-gpu PRIVATE _GNU_SOURCE)
target_link_libraries(small-gpu PRIVATE ${CMAKE_DL_LIBS})

set(in_build "FRAGKIT_BUILD_DIR=${PROJECT_BINARY_DIR}")
foreach(script spills boards)
  fragkit_python_test(gpus-${script} ${script}.py ENVIRONMENT ${in_build} LABELS extended)
endforeach()

foreach(bits 512 256)
  fragkit_python_test(
    gpus-network-in-${bits}-bits ../../conformance/onnx/mobilenet.py LABELS extended
    ENVIRONMENT ${in_build} "LD_PRELOAD=$<TARGET_FILE:small-gpu>" FRAGKIT_MOCK_PIXEL_BITS=${bits}
                GALLIVM_PERF=nopt)
  set_tests_properties(gpus-network-in-${bits}-bits PROPERTIES RESOURCE_LOCK mobilenet)
endforeach()
