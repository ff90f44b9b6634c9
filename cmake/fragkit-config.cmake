# What find_package(fragkit) reads. It defines the function fragkit_embed and these targets:
#
#   fragkit::generator  The generator alone
#   fragkit::fragkit    The generator, the runtime and graphs, unless built without FRAGKIT_RUNTIME
#   fragkit::onnx       All that, and ONNX models
#   fragkit::command    The program, unless built without FRAGKIT_COMMAND
include("${CMAKE_CURRENT_LIST_DIR}/fragkit-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FragkitEmbed.cmake")
