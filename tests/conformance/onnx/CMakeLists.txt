set(FRAGKIT_ONNX_DATA /usr/share/libonnx-testdata/data CACHE PATH "ONNX 1.12's backend tests")
fragkit_test_program(list-operators list_operators.c LIBRARIES fragkit::fragkit)

set(settings LABELS extended ENVIRONMENT "FRAGKIT_BUILD_DIR=${PROJECT_BINARY_DIR}"
             "FRAGKIT_ONNX_DATA=${FRAGKIT_ONNX_DATA}")

# oracle_test(NAME SCRIPT [ARGUMENT...]), with the settings that follow.
function(oracle_test name script)
  fragkit_command_test(${name} "${CMAKE_CURRENT_SOURCE_DIR}/with_oracle.sh"
                       "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  fragkit_start_early(${name})
endfunction()

# LLVM's optimiser does much the same in every context, so one has it.
oracle_test(onnx-es300 conformance.py es300 --both ${settings})
foreach(context gl330 es2)
  oracle_test(onnx-${context} conformance.py ${context} --both ${settings} GALLIVM_PERF=nopt)
endforeach()
oracle_test(onnx-random-es300 random_graphs.py es300 --seeds 0 3 ${settings} GALLIVM_PERF=nopt)
oracle_test(onnx-random-es100 random_graphs.py es100 --seeds 3 4 ${settings} GALLIVM_PERF=nopt)
oracle_test(onnx-random-es2 random_graphs.py es2 --seeds 4 5 ${settings} GALLIVM_PERF=nopt)
foreach(context es300 es100 es2)
  oracle_test(onnx-models-${context} models.py ${context} ${settings} GALLIVM_PERF=nopt)
endforeach()
oracle_test(onnx-faces faces.py ${settings} GALLIVM_PERF=nopt)
oracle_test(onnx-table table.py ${settings})
fragkit_python_test(onnx-command command.py ${settings})
fragkit_python_test(onnx-untrusted untrusted.py ${settings})
fragkit_python_test(onnx-mobilenet mobilenet.py ${settings})
fragkit_start_early(onnx-mobilenet)
