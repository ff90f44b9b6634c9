add_executable(web-checks expect.c contexts.c generator.c graph.c kernels.c model.c transfers.c)
set_target_properties(web-checks PROPERTIES OUTPUT_NAME checks
                                            RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(web-checks PRIVATE fragkit::onnx)
# The second half of the optimisation would double the time to link, and the page has had it.
target_link_options(
  web-checks PRIVATE -O0 --no-entry -sSINGLE_FILE -sMODULARIZE -sEXPORT_NAME=loadChecks
  -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH -sSTACK_OVERFLOW_CHECK=1
  "--embed-file=${PROJECT_SOURCE_DIR}/samples/models/hues.onnx@hues.onnx")
