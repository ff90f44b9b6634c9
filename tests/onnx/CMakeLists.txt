# Debian's modules belong to Debian's Python, which need not be the first on PATH.
find_program(ONNX_PYTHON python3 HINTS /usr/bin)
set(FRAGKIT_ONNX_DATA /usr/share/libonnx-testdata/data CACHE PATH "ONNX's backend tests")

add_executable(list-operators list_operators.c)
target_link_libraries(list-operators PRIVATE fragkit::fragkit)
set_target_properties(list-operators PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${PROJECT_BINARY_DIR}/tests/bin")

# onnx_test(NAME SCRIPT [ARGUMENT...])
function(onnx_test name script)
  if(ONNX_PYTHON)
    add_test(NAME onnx-${name} COMMAND "${ONNX_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
                                       ${ARGN})
  else()
    add_test(NAME onnx-${name} COMMAND sh -c "echo 'skipped: python3 was not found'; exit 77")
  endif()
  set_tests_properties(
    onnx-${name}
    PROPERTIES SKIP_RETURN_CODE 77 LABELS extended ENVIRONMENT
               "FRAGKIT_BUILD_DIR=${PROJECT_BINARY_DIR};FRAGKIT_ONNX_DATA=${FRAGKIT_ONNX_DATA}")
endfunction()

foreach(context es300 gl330 es2)
  onnx_test(${context} conformance.py ${context})
endforeach()
onnx_test(table table.py)
onnx_test(run command.py)
onnx_test(mobilenet mobilenet.py)
