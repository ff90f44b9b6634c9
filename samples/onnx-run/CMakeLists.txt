# onnx-run reads ONNX files with the code that protoc-c generates from ONNX's own onnx.proto.
find_program(PROTOC_C protoc-c)
find_library(PROTOBUF_C_LIBRARY protobuf-c)
find_path(PROTOBUF_C_INCLUDE protobuf-c/protobuf-c.h)
find_file(ONNX_PROTO onnx/onnx.proto)
if(NOT PROTOC_C OR NOT PROTOBUF_C_LIBRARY OR NOT PROTOBUF_C_INCLUDE OR NOT ONNX_PROTO)
  message(NOTICE "onnx-run is not built: it needs protobuf-c and onnx.proto "
                 "(Debian: libprotobuf-c-dev protobuf-c-compiler libonnx-dev)")
  return()
endif()

set(generated "${PROJECT_BINARY_DIR}/onnx-proto")
get_filename_component(proto_folder "${ONNX_PROTO}" DIRECTORY)
add_custom_command(
  OUTPUT "${generated}/onnx.pb-c.c" "${generated}/onnx.pb-c.h"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${generated}"
  COMMAND "${PROTOC_C}" "--c_out=${generated}" "--proto_path=${proto_folder}" "${ONNX_PROTO}"
  DEPENDS "${ONNX_PROTO}"
  COMMENT "Generating the reader of ONNX files"
  VERBATIM)
add_library(onnx-proto STATIC "${generated}/onnx.pb-c.c")
target_include_directories(onnx-proto SYSTEM PUBLIC "${generated}" "${PROTOBUF_C_INCLUDE}")
target_link_libraries(onnx-proto PUBLIC "${PROTOBUF_C_LIBRARY}")

# Loads and runs a model, for the benchmark too.
add_library(onnx-session STATIC session.c model.c tensor.c message.c common.c)
target_include_directories(onnx-session PUBLIC .)
target_compile_definitions(onnx-session PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(onnx-session PUBLIC fragkit::fragkit fragkit-files onnx-proto m)

add_executable(onnx-run main.c conformance.c)
target_link_libraries(onnx-run PRIVATE onnx-session)
