# Each package links these objects into its own library. A page loads the second set apart.
add_library(fragkit-bridge OBJECT arguments.c call.c device.c doubt.c kernel.c objects.c source.c
                                  tensor.c)
add_library(fragkit-bridge-graphs OBJECT graph.c model.c operator.c)
foreach(part fragkit-bridge fragkit-bridge-graphs)
  target_include_directories(${part} PUBLIC . PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${part} PUBLIC fragkit-onnx PRIVATE fragkit-glad)
endforeach()
