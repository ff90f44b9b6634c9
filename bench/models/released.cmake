# Adds time-model to the project of release 0.1.0, whose source stays as it is. scripts/bench names
# this file in CMAKE_PROJECT_fragkit_INCLUDE.
set(bench "${CMAKE_CURRENT_LIST_DIR}/..")
add_executable(time-model "${bench}/models/time_model.c" "${bench}/models/runner_released.c"
                          "${bench}/timing.c")
target_include_directories(time-model PRIVATE "${bench}" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(time-model PRIVATE onnx-session)
set_target_properties(time-model PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
