fragkit_test_program(api-list-built-ins list_built_ins.c LIBRARIES fragkit::generator)
target_include_directories(api-list-built-ins PRIVATE "${PROJECT_SOURCE_DIR}/src")

set(fragkit $<TARGET_FILE:fragkit-command>)
get_directory_property(link_options LINK_OPTIONS)
fragkit_python_test(api-headers headers.py $<TARGET_FILE:fragkit-generator> $<TARGET_FILE:fragkit>
                    $<TARGET_FILE:fragkit-onnx> "${CMAKE_C_COMPILER}" ${link_options})
fragkit_python_test(api-kernels kernels.py ${fragkit} $<TARGET_FILE:api-list-built-ins>)
fragkit_python_test(api-reflection reflection.py ${fragkit})
fragkit_python_test(api-command command_line.py ${fragkit})
fragkit_python_test(api-build build_system.py ${fragkit} "${CMAKE_COMMAND}" "-G${CMAKE_GENERATOR}"
                    "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}")
