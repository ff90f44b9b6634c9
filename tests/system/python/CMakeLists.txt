if(NOT TARGET fragkit-python OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()
add_custom_target(python-package ALL)
add_dependencies(python-package fragkit-python)

set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python" GALLIVM_PERF=nopt)
if(FRAGKIT_SANITIZE)
  # Python is not built with the sanitizer, and leaves much unfreed at its exit.
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so
                  OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment "LD_PRELOAD=${sanitizer}" ASAN_OPTIONS=detect_leaks=0)
endif()
set(settings LABELS extended ENVIRONMENT ${environment})

foreach(suite arrays kernels graphs models lifetimes processes manual)
  fragkit_python_test(python-${suite} test_${suite}.py ${settings})
endforeach()
# The Python of the oracle has NumPy 2, where Debian's has 1.
fragkit_command_test(python-arrays-numpy2 "${PROJECT_SOURCE_DIR}/tests/conformance/onnx/with_oracle.sh"
                     "${CMAKE_CURRENT_SOURCE_DIR}/test_arrays.py" ${settings})
if(NOT FRAGKIT_SANITIZE)
  # With threads, llvmpipe keeps up to 6 MB more of scenes, from whenever they first fall behind.
  fragkit_python_test(python-leaks test_leaks.py ${settings} LP_NUM_THREADS=0)
  fragkit_python_test(python-installed test_installed.py LABELS extended ENVIRONMENT GALLIVM_PERF=nopt)
  fragkit_start_early(python-installed)
endif()
