add_subdirectory(../files files)
add_subdirectory(../embed embed)
add_subdirectory(../selftest selftest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(fragkit-command ${sources})
set_target_properties(fragkit-command PROPERTIES OUTPUT_NAME fragkit)
target_include_directories(fragkit-command PRIVATE ..)
target_link_libraries(fragkit-command PRIVATE fragkit-embed fragkit-selftest fragkit-files fragkit-onnx)
