add_library(fragkit-test-protos STATIC protos.c ../support/ledger.c)
target_link_libraries(fragkit-test-protos PUBLIC fragkit-test-support fragkit::onnx)

foreach(topic running plans in_graph memory)
  string(REPLACE _ - name ${topic})
  fragkit_test(onnx-${name} ${topic}.c LIBRARIES fragkit-test-protos)
endforeach()
fragkit_test_variant(onnx-running-es2 onnx-running ENVIRONMENT ${bare_es2})
