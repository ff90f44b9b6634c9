set(FRAGKIT_ONNX_DATA /usr/share/libonnx-testdata/data CACHE PATH "ONNX's backend tests")
fragkit_test_program(list-operators list_operators.c LIBRARIES fragkit::fragkit)

set(settings LABELS extended ENVIRONMENT "FRAGKIT_BUILD_DIR=${PROJECT_BINARY_DIR}"
             "FRAGKIT_ONNX_DATA=${FRAGKIT_ONNX_DATA}")
# LLVM's optimiser does much the same in every context, so one has it.
fragkit_python_test(onnx-es300 conformance.py es300 ${settings})
foreach(context gl330 es2)
  fragkit_python_test(onnx-${context} conformance.py ${context} ${settings} GALLIVM_PERF=nopt)
endforeach()
fragkit_python_test(onnx-table table.py ${settings})
fragkit_python_test(onnx-run command.py ${settings})
fragkit_python_test(onnx-mobilenet mobilenet.py ${settings})
fragkit_start_early(onnx-es300 onnx-gl330 onnx-es2 onnx-table onnx-mobilenet)
